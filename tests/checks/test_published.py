"""The checks against files whose right values were worked out elsewhere."""

import json

from annotation.checks import DuplicateIndex, check_record, signature
from annotation.core.records import LETTERS, Record
from annotation.files import ReadOptions, read_file
from tests.checks.items import codes
from tests.needs import data_file


def manifest():
    return {
        entry["file"]: entry for entry in json.loads(data_file("public/manifest.json").read_bytes())["files"]
    }


def records(entry):
    table = read_file(data_file(f"public/{entry['file']}"), ReadOptions(language=entry["language"]))
    return [row.record for row in table.rows]


def repeats(items):
    index, pairs = DuplicateIndex(), {}
    for number, record in enumerate(items, 1):
        signed = signature(record)
        if (match := index.find(signed)) and match[0] != "near-duplicate":
            pairs[number] = match[1]
        index.add(signed, number)
    return pairs


def test_translation_cases_give_their_expected_codes():
    expected = json.loads(data_file("cases/expected.json").read_bytes())["translation_checks.jsonl"]["items"]
    lines = data_file("cases/translation_checks.jsonl").read_text("utf-8").splitlines()
    for data, wanted in zip(map(json.loads, lines), expected, strict=True):
        record = Record.from_dict({**data, "answer_index": LETTERS.index(data["answer"])})
        assert set(codes(record)) == set(wanted.get("codes", []))


def test_public_files_have_exactly_their_listed_defects():
    for name, entry in manifest().items():
        truth, items = entry["ground_truth"], records(entry)
        found = [codes(record) for record in items]
        for code, listed in {
            "duplicate-options": truth["defects"]["duplicate_options"],
            "answer-missing": truth["defects"]["answer_missing_or_out_of_range"],
            "empty-field": truth["defects"]["empty_fields"],
            "spreadsheet-damage": truth["date_like_option"],
        }.items():
            assert [number for number, ours in enumerate(found, 1) if code in ours] == listed, (name, code)
        pairs = repeats(items)
        reordered = truth["defects"].get("duplicate_with_reordered_options", [])
        assert list(pairs) == sorted(truth["defects"]["exact_duplicate_of_earlier"] + reordered), name
        assert all(pairs[later] == first for later, first in truth["duplicate_pairs_later_first"]), name


def test_amharic_numbers_that_are_one_too_high_are_found():
    entries = manifest()
    amharic, english = records(entries["afrimmlu_amh.tsv"]), records(entries["afrimmlu_eng.tsv"])
    flagged = set()
    for number, (record, original) in enumerate(zip(amharic[:100], english[400:], strict=True), 1):
        record.english = original.english
        if any(f.code == "number-mismatch" and f.field.startswith("options") for f in check_record(record)):
            flagged.add(number)
    listed = entries["afrimmlu_amh.tsv"]["records_1_to_100_with_an_option_number_one_higher_than_english"]
    # Two more are wrong in other ways: 32 has an option of another question, and 67 has 5 for 50.
    assert flagged == {*listed, 32, 67}
