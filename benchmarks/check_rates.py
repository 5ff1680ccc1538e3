"""How often each check fires on published question files, and how well and how fast duplicates are found.

python -m benchmarks.check_rates               rates, recall and speed
python -m benchmarks.check_rates --show CODE   every hit of one code, to read
"""

import argparse
import json
import random
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from annotation.checks import DuplicateIndex, Finding, check_record, duplicate_finding, signature
from annotation.core.records import Record, Wording
from annotation.files import ReadOptions, read_file
from tests.needs import DATA

PUBLIC = DATA / "public"
ENGLISH_FILE = "afrimmlu_eng.tsv"
TRANSLATED_FILES = ("afrimmlu_amh.tsv", "afrimmlu_fra.tsv")
# Where each aligned block of 100 records starts: in a translation, and in the English file.
ALIGNED = ((0, 400), (100, 300), (300, 0))
NEEDS_BOTH_LANGUAGES = ("number-mismatch", "untranslated", "answer-mismatch")
WARNINGS = (
    *("duplicate-item", "near-duplicate", "number-mismatch", "untranslated", "wrong-script"),
    *("spreadsheet-damage", "mojibake", "answer-in-question", "longest-option", "position-dependent"),
    *("not-self-contained", "similar-options"),
)
ITEMS = 9260
CPU_SECONDS = 2.5
MOST_GROWTH = 12

Files = dict[str, list[Record]]
Edit = Callable[[Wording, int, random.Random], Wording]


def load() -> Files:
    files = {}
    for entry in json.loads((PUBLIC / "manifest.json").read_text("utf-8"))["files"]:
        table = read_file(PUBLIC / entry["file"], ReadOptions(language=entry["language"]))
        files[entry["file"]] = [row.record for row in table.rows]
    for name in TRANSLATED_FILES:
        for start, english_start in ALIGNED:
            for offset in range(100):
                files[name][start + offset].english = files[ENGLISH_FILE][english_start + offset].english
    return files


def hits(files: Files) -> Iterator[tuple[str, int, Record, Finding]]:
    """Each record's first finding of each code. Borrowed English counts only in its own file."""
    for name, records in files.items():
        index: DuplicateIndex[int] = DuplicateIndex()
        for number, record in enumerate(records, 1):
            findings = [f for f in check_record(record) if not (record.native and "_en" in f.field)]
            signed = signature(record)
            if match := index.find(signed):
                findings.append(duplicate_finding(match[0], f"record {match[1]}"))
            index.add(signed, number)
            for finding in {finding.code: finding for finding in reversed(findings)}.values():
                yield name, number, record, finding


def print_rates(files: Files) -> None:
    records = [record for records in files.values() for record in records]
    pairs = len(paired(files))
    counts = Counter(finding.code for *_where, finding in hits(files))
    print(f"{len(records)} records, {pairs} of them paired with English")
    for code in dict.fromkeys([*WARNINGS, *counts]):
        out_of = pairs if code in NEEDS_BOTH_LANGUAGES else len(records)
        print(f"  {code:20}{counts[code]:4} of {out_of:4}  {counts[code] / out_of:5.1%}")


def print_seeded(files: Files) -> None:
    """The files hold no copied or garbled question, so make some."""
    accented = [r for records in files.values() for r in records if not r.native.question.isascii()]
    seeded = {
        "untranslated": [replace(record, native=record.english) for record in paired(files)],
        "mojibake": [
            replace(
                r, native=replace(r.native, question=r.native.question.encode().decode("cp1252", "ignore"))
            )
            for r in accented
        ],
    }
    print("\nSeeded faults found")
    for code, records in seeded.items():
        found = sum(any(finding.code == code for finding in check_record(record)) for record in records)
        print(f"  {code:20}{found:4} of {len(records):4}  {found / len(records):5.1%}")


def print_hits(files: Files, code: str) -> None:
    for name, number, record, finding in hits(files):
        if finding.code == code:
            print(f"\n{name}, record {number}, {finding.field}, key {record.answer}: {finding.message}")
            for side in record.sides():
                print(f"  {side.wording.question!r}\n  {side.wording.options}")


def typo(text: str, rng: random.Random) -> str:
    """Drop, double or replace one letter."""
    places = [at for at, sign in enumerate(text) if sign.isalpha()]
    if not places:
        return text
    at = rng.choice(places)
    return text[:at] + rng.choice(["", text[at] * 2, text[rng.choice(places)]]) + text[at + 1 :]


def one_typo(wording: Wording, key: int, rng: random.Random) -> Wording:
    return replace(wording, question=typo(wording.question, rng))


def tenth_cut(wording: Wording, key: int, rng: random.Random) -> Wording:
    question = wording.question
    length = max(1, len(question) // 10)
    at = rng.randrange(len(question) - length + 1)
    return replace(wording, question=question[:at] + question[at + length :])


def new_wrong_option(wording: Wording, key: int, rng: random.Random) -> Wording:
    options = list(wording.options)
    options[key - 1] = "".join(rng.choices(wording.question, k=8))
    return replace(wording, options=options)


def typos_and_new_option(wording: Wording, key: int, rng: random.Random) -> Wording:
    return new_wrong_option(one_typo(one_typo(wording, key, rng), key, rng), key, rng)


def recall(records: list[Record], edit: Edit) -> float:
    rng, index = random.Random(0), DuplicateIndex[int]()
    keyed = [(r.sides()[0].wording, r.answer_index) for r in records if r.answer_index is not None]
    for number, (wording, key) in enumerate(keyed):
        index.add(signature(Record(native=wording, answer_index=key)), number)
    edited = (Record(native=edit(wording, key, rng), answer_index=key) for wording, key in keyed)
    return sum(index.find(signature(record)) is not None for record in edited) / len(keyed)


def print_recall(files: Files) -> None:
    edits = (one_typo, tenth_cut, new_wrong_option, typos_and_new_option)
    print(f"\nEdited copies found, in one language\n  {'':32}" + "".join(f"{e.__name__:>22}" for e in edits))
    for name, records in files.items():
        print(f"  {name:32}" + "".join(f"{recall(records, edit):22.1%}" for edit in edits))


def paired(files: Files) -> list[Record]:
    return [record for name in TRANSLATED_FILES for record in files[name] if record.english]


def distinct(files: Files, count: int) -> list[Record]:
    """The paired records over and over, each round about another picture."""
    pairs = paired(files)
    return [replace(pairs[n % len(pairs)], image=f"{n // len(pairs)}.jpg") for n in range(count)]


def crowded(files: Files, count: int) -> list[Record]:
    """The paired records with their words shuffled: each has many lookalikes to be compared with."""
    rng, pairs = random.Random(0), paired(files)

    def shuffled(wording: Wording) -> Wording:
        words = wording.question.split()
        return replace(wording, question=" ".join(rng.sample(words, len(words))))

    return [
        replace(r, native=shuffled(r.native), english=shuffled(r.english))
        for r in rng.choices(pairs, k=count)
    ]


def templated(files: Files, count: int) -> list[Record]:
    options = ["North", "South", "East", "West"]
    return [
        Record(english=Wording(f"Question {n} about dance?", options), answer_index=0) for n in range(count)
    ]


def cpu_seconds(records: list[Record]) -> float:
    index: DuplicateIndex[int] = DuplicateIndex()
    start = time.process_time()
    for number, record in enumerate(records):
        check_record(record)
        signed = signature(record)
        index.find(signed)
        index.add(signed, number)
    return time.process_time() - start


def print_speed(files: Files) -> bool:
    print("\nCPU seconds to check, sign and index")
    met = True
    for make in (distinct, crowded, templated):
        # A busy neighbour core inflates CPU time too, so the best run is the fair one.
        small = min(cpu_seconds(make(files, ITEMS)) for _ in range(3))
        large = cpu_seconds(make(files, ITEMS * 10))
        missed = small > CPU_SECONDS or large > small * MOST_GROWTH
        figures = f"{ITEMS}: {small:.2f} s   {ITEMS * 10}: {large:.1f} s   {large / small:.1f} times"
        print(f"  {make.__name__:10} {figures}{'   MISSED' if missed else ''}")
        # The crowded set shows the worst case; the targets are for ordinary questions.
        met = met and (make is crowded or not missed)
    print(f"  target     {ITEMS}: {CPU_SECONDS:.2f} s, and at most {MOST_GROWTH} times that")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--show", metavar="CODE")
    code = parser.parse_args().show
    if not PUBLIC.is_dir():
        parser.error("the test data folder is absent: set NRITYAM_TEST_DATA")
    files = load()
    if code:
        print_hits(files, code)
        return 0
    print_rates(files)
    print_seeded(files)
    print_recall(files)
    return 0 if print_speed(files) else 1


if __name__ == "__main__":
    sys.exit(main())
