"""Every finding about a set of rows, and what can be said of the set as a whole."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from annotation.checks import (
    HANDFUL,
    DuplicateIndex,
    Finding,
    Phrase,
    Rules,
    Signature,
    check_record,
    check_translation,
    duplicate_finding,
    sign_all,
)
from annotation.core.answer_formats import FALSE, TRUE
from annotation.core.records import ENGLISH, LETTERS, Record
from annotation.core.truth_words import supply_options, truth_words
from annotation.files.errors import row_phrase
from annotation.files.rows import Row
from annotation.files.translations import follow, gather_families, with_language


class LintedRow(NamedTuple):
    """`repeats` is the earlier row that this one duplicates, or nearly does. It translates `original`."""

    row: Row
    findings: list[Finding]
    repeats: Row | None = None
    original: Row | None = None


@dataclass
class Report:
    items: list[LintedRow]
    notes: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)

    @property
    def has_errors(self) -> bool:
        return any(finding.is_error for item in self.items for finding in item.findings)

    @cached_property
    def summary(self) -> dict[str, Any]:
        findings = [finding for item in self.items for finding in item.findings]
        originals = [item.row.record for item in self.items if not item.original]
        statements = Counter(each.answer_index for each in originals if each.format.supplies_options)
        records = [record for record in originals if _is_choice(record)]
        counts = Counter(map(_option_count, records))
        keys = Counter(record.answer for record in records)
        letters = sorted({*LETTERS[: max(counts, key=counts.__getitem__, default=0)], *filter(None, keys)})
        repeats = [(item.row, item.repeats) for item in self.items if item.repeats]
        return {
            "errors": sum(finding.is_error for finding in findings),
            "warnings": sum(not finding.is_error for finding in findings),
            "rows_with_errors": sum(
                any(finding.is_error for finding in item.findings) for item in self.items
            ),
            "codes": dict(Counter(finding.code for finding in findings).most_common()),
            "formats": dict(Counter(each.format.code for each in originals if each.kind.has_key)),
            "statements": {"true": statements[TRUE], "false": statements[FALSE]},
            "option_counts": {str(count): counts[count] for count in sorted(counts)},
            "key_positions": {letter: keys[letter] for letter in letters},
            "longest_option": _longest_option(records),
            "duplicates": len(repeats),
            "duplicates_across_files": [
                {"place": row.place, "repeats": first.place}
                for row, first in repeats
                if row.file != first.file
            ],
            "notes": self.notes,
            "refused": self.refusals,
        }


def lint_rows(rows: Sequence[Row], rules: Rules | None = None, *, notes: Iterable[str] = ()) -> Report:
    """Without an option count in `rules`, each row is held to the usual count of its file."""
    rules = rules or Rules(option_count=None)
    rows = gather_families(rows)
    usual = _usual_counts(rows) if rules.option_count is None else {}
    index: DuplicateIndex[Row] = DuplicateIndex(rules.passage_in_question)
    items = []
    for row, findings, mark in _examined(rows, rules):
        if usual and _is_choice(row.record):
            findings += _odd_count(row.record, usual[row.file], findings)
        code, first = index.find(mark) or ("", None)
        if first:
            findings.append(duplicate_finding(code, _reference(first, row), row.record.kind))
        index.add(mark, row)
        items.append(LintedRow(row, findings, first))
        items += (_translation(each, row, rules) for each in row.translations)
    return Report(items, list(notes))


def _translation(row: Row, original: Row, rules: Rules) -> LintedRow:
    row = replace(row, record=replace(row.record, original_id=original.record.id))
    from_file, asks_passage = follow(row, original.record), rules.passage_in_question
    findings = _checked(
        row.record, from_file, lambda: check_translation(row.record, original.record, (), asks_passage)
    )
    if row.place == original.place:
        findings = with_language(findings, row.record.language)
    return LintedRow(row, findings, original=original)


def _examined(rows: Sequence[Row], rules: Rules) -> Iterator[tuple[Row, list[Finding], Signature]]:
    for start in range(0, len(rows), HANDFUL):
        some = rows[start : start + HANDFUL]
        findings = [
            _checked(row.record, row.findings, partial(check_record, row.record, rules)) for row in some
        ]
        yield from zip(some, findings, sign_all([row.record for row in some]), strict=True)


def _checked(
    record: Record, from_file: Sequence[Finding], check: Callable[[], list[Finding]]
) -> list[Finding]:
    """A project may have words for true and false in a language that has none here."""
    if not record.format.supplies_options:
        return merge_findings(from_file, check())
    is_unworded = not record.native.options
    supply_options(record, truth_words(record.language) or truth_words(ENGLISH))
    found = (each for each in check() if not (is_unworded and each.field.partition(".")[0] == "options"))
    return merge_findings(from_file, found)


def _is_choice(record: Record) -> bool:
    return record.kind.has_key and record.format.shuffles


def merge_findings(from_reader: Sequence[Finding], from_checks: Iterable[Finding]) -> list[Finding]:
    """Where both report one fault, the reader's finding stays: it saw the cell."""
    if not from_reader:
        return list(from_checks)
    seen = {(finding.code, finding.field) for finding in from_reader}
    return [*from_reader, *(finding for finding in from_checks if (finding.code, finding.field) not in seen)]


def _reference(first: Row, row: Row) -> Phrase:
    if (first.file, first.sheet) == (row.file, row.sheet):
        return row_phrase("", "", first.number)
    return row_phrase(first.file, first.sheet, first.number)


def _options(record: Record) -> list[str]:
    return record.native.options or record.english.options


def _option_count(record: Record) -> int:
    return len(_options(record))


def _usual_counts(rows: Sequence[Row]) -> dict[str, int]:
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for row in rows:
        if _is_choice(row.record):
            counts[row.file][_option_count(row.record)] += 1
    return {file: max(seen, key=lambda count: (count > 1, seen[count])) for file, seen in counts.items()}


def _odd_count(record: Record, usual: int, findings: Sequence[Finding]) -> list[Finding]:
    count = _option_count(record)
    if count == usual or any(finding.code == "option-count" for finding in findings):
        return []
    field = "options" if record.native else "options_en"
    return [Finding("option-count", field, "odd-count", {"count": count, "usual": usual})]


def _longest_option(records: Iterable[Record]) -> dict[str, Any]:
    """How a reader would do who always picks the longest option, where there is one longest."""
    right = items = 0
    by_chance = 0.0
    for record in records:
        lengths = [len(" ".join(option.split())) for option in _options(record)]
        if record.answer_index is not None and lengths and lengths.count(max(lengths)) == 1:
            items += 1
            right += lengths.index(max(lengths)) == record.answer_index
            by_chance += 1 / len(lengths)
    rate, chance = (round(right / items, 3), round(by_chance / items, 3)) if items else (None, None)
    return {"correct": right, "items": items, "rate": rate, "chance": chance}
