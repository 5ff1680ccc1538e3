"""Rows that translate another row, or a stored item."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from annotation.checks import Finding, phrase
from annotation.core.answer_formats import KEY_TEXTS, Format
from annotation.core.countries import language_name
from annotation.core.language_tags import base_language
from annotation.core.records import Record, Wording
from annotation.files.layout.truth_values import put_true_first
from annotation.files.rows import Row


def gather_families(rows: Sequence[Row]) -> list[Row]:
    """An export gives a translation a row of its own. Here it joins its original's, if that is among them."""
    originals = {row.record.id: row for row in reversed(rows) if not row.record.original_id}
    found: dict[int, list[Row]] = defaultdict(list)
    rest = []
    for row in rows:
        if row.record.original_id and (original := originals.get(row.record.original_id)):
            found[id(original)].append(row)
        else:
            rest.append(row)
    return [
        replace(row, translations=row.translations + found[id(row)]) if id(row) in found else row
        for row in rest
    ]


def lead_with(row: Row, language: str) -> None:
    """Makes this language the row's own. The one that it had becomes a translation."""
    record, base = row.record, base_language(language)
    wanted = next((each for each in row.translations if base_language(each.record.language) == base), None)
    is_unnamed = record.native and not record.language
    if base_language(record.language) == base or not (wanted or (record.english and not is_unnamed)):
        return
    row.translations = [each for each in row.translations if each is not wanted]
    if record.native:
        fields = {"options", *(text.name for text in record.texts)}
        own = [found for found in row.findings if found.field.partition(".")[0] in fields]
        row.findings = [found for found in row.findings if found not in own]
        row.translations.insert(0, row.in_language(record.language, record.native, own))
    record.language, record.native = language, wanted.record.native if wanted else Wording()
    row.findings += wanted.findings if wanted else []


def follow(row: Row, original: Record) -> list[Finding]:
    """Gives a translation all that is its original's. Returns the findings that only its file shows."""
    own = row.record
    take_format(own, original.format)
    findings = [found for found in row.findings if found.code != "image-missing"]
    if own.answer and original.answer and own.answer != original.answer:
        keys = {"one": own.answer, "other": original.answer}
        findings.append(Finding("answer-mismatch", "answer", "key-differs", keys))
    for name in ("answer_index", "country", "continent", "tags", "image", "source"):
        setattr(own, name, getattr(original, name))
    return findings


def take_format(record: Record, format: Format) -> None:
    """For a row about a known item. Its cells alone cannot tell a short answer from a long one."""
    for wording in (record.native, record.english):
        if format is not record.format:
            answer = wording.reference or wording.accepted_text
            for text in KEY_TEXTS:
                setattr(wording, text.attribute, answer if text in format.key_texts[:1] else "")
        if not format.shuffles:
            wording.options = [text for text in wording.options if text.strip() and format.has_options]
    record.format = format
    if format.supplies_options:
        put_true_first(record)


def with_language(findings: Sequence[Finding], language: str) -> list[Finding]:
    """Where one row holds several languages, a finding says which it is about."""
    return [
        Finding(
            found.code,
            found.field,
            "in-other-sheet",
            {"place": language_name(language), "finding": phrase(found.message_id, **found.params)},
        )
        for found in findings
    ]
