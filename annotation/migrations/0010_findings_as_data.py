"""Findings were stored as English sentences. This reads each one back into a message's id and parameters."""

import re
from typing import Any

from django.db import migrations

# How each sentence began, up to its last parameter and far enough beyond to tell it from the others.
OPENINGS = {
    "no-question": "Nothing is written yet. Write a question",
    "empty-question": "The question is empty.",
    "empty-option": "Option {letter} is empty.",
    "no-prompt": "Nothing is written yet. Write a prompt",
    "empty-prompt": "The prompt is empty.",
    "empty-norm": "Say which custom",
    "empty-reply": "Say what a good reply",
    "option-count": "There (?:is|are) {count} options?. Give exactly {wanted}[.]",
    "few-options": "Give at least {wanted} options",
    "unequal-options": "The other language has {wanted} options, and this has {count}. Add",
    "answer-missing": "No option is marked",
    "answer-beyond": "The answer is not one of the options.",
    "duplicate-options": "Options {first} and {second} are the same.",
    "answer-mismatch": "The right answer is option {english} in English but option {native} in",
    "no-picture": "A prompt pairs",
    "number-mismatch": "This has {native} where the English has {english}. Make the numbers agree.",
    "number-lost": "The number {number} is in only one",
    "untranslated": "This is the same in both",
    "half-translated": "This is written only in the other",
    "wrong-script": "This is not in your language's script.",
    "not-english": "This does not look like English.",
    "glossary": "The glossary translates “{term}” as “{agreed}”. Use that here",
    "formula-left": "A spreadsheet left a formula",
    "became-date": "A spreadsheet may have turned",
    "number-retyped": "A spreadsheet may have rounded",
    "mojibake": "Some letters here were garbled",
    "hidden-character": "A hidden character [(]{character}[)] was pasted",
    "similar-options": "Options {first} and {second} differ only",
    "answer-in-question": "The question contains the right answer.",
    "longest-option": "The right option is much longer",
    "position-dependent": "Options are shuffled",
    "needs-passage": "Whoever answers will not see",
    "needs-picture": "The question speaks of a picture",
    "duplicate-item": "This repeats {other}. Ask something new.",
    "other-passage": "This repeats {other}, though the two do not share",
    "conflicting-key": "This repeats {other} with a different right answer.",
    "near-duplicate": "This is very like {other}. Make sure that",
    "left-out": "This repeats {other}, so it is left out.",
    "key-not-taken": "This row has the answer",
    "language-not-taken": "This row has a language",
    "date-cell": "The spreadsheet holds {cell} as a date or time [(]{text}[)]. Format it",
    "failed-formula": "The formula in {cell} has failed.",
    "unsaved-formula": "The formula in {cell} has no saved result.",
    "extra-cells": "This row has more cells",
    "swallowed-rows": "A cell seems to hold",
    "names-no-option": "The answer “{answer}” names none of the options.",
    "names-two-options": "The answer “{first}” names both option {one} and option {other}. Keep",
    "columns-differ": "The answers differ: “{first}” is option {one}, but “{second}” is option {other}. Check",
    "sheets-differ": "The answer is {one} here, but {other} in {place}. Check which one is right.",
    "unknown-term": "“{text}” is not one of the terms for {axis}. Choose a term",
    "address-refused": "The source's address was left out",
    "image-missing": "The picture “{name}” is missing. Upload it on",
    "image-unusable": "The picture “{name}” is missing. {cause} You can upload it later.",
    "image-not-found": "The picture “{name}” was not found.",
    "image-ambiguous": "Several pictures could be “{name}”. Write its folder",
    "in-other-sheet": "{place}(?<=[0-9]): {finding}$",
}
PATTERNS = {
    message_id: re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>.+?)", opening), re.DOTALL)
    for message_id, opening in OPENINGS.items()
}
KEY_HINTS = {
    "keys-differ": "The right answers differ: check both.",
    "keys-agree": "The right answer is the same.",
}
CHUNK = 500


def phrase(message_id: str, **params: Any) -> dict[str, Any]:
    return {"message_id": message_id, "params": params}


def parameter(name: str, text: str) -> Any:
    if name == "finding":
        return parsed(text)
    if name in ("other", "place"):
        if item := re.fullmatch(r"(the rejected )?(?:question|prompt|item) (\S+)", text):
            return phrase("rejected-item" if item[1] else "item", id=item[2])
        if row := re.fullmatch("(.+), row ([0-9]+)", text):
            return phrase("row-in", table=row[1], number=int(row[2]))
    return text


def parsed(message: str) -> dict[str, Any]:
    for message_id, pattern in PATTERNS.items():
        if match := pattern.match(message):
            params = {name: parameter(name, text) for name, text in match.groupdict().items()}
            return {"message_id": message_id, "params": params}
    return phrase("verbatim", text=message)


def as_data(finding: dict[str, Any]) -> dict[str, Any]:
    if "message" not in finding:
        return finding
    kept = {name: value for name, value in finding.items() if name not in ("message", "level", "about")}
    if finding["code"] == "needs-a-look":
        name, _dot, position = finding["field"].partition(".")
        letter = {"letter": chr(ord("A") + int(position))} if position else {}
        return kept | phrase("needs-a-look", part=phrase(f"{name.removesuffix('_en')}-label", **letter))
    for hint, text in KEY_HINTS.items():
        if finding["message"].endswith(text):
            kept["key_hint"] = hint
    return kept | parsed(finding["message"])


def findings_as_data(apps: Any, schema_editor: Any) -> None:
    for model, columns in (("Draft", ["findings", "file_findings"]), ("BatchLine", ["findings"])):
        rows = apps.get_model("annotation", model).objects
        ids = list(rows.exclude(**{column: [] for column in columns}).values_list("pk", flat=True))
        for start in range(0, len(ids), CHUNK):
            chunk = list(rows.filter(pk__in=ids[start : start + CHUNK]).only(*columns))
            for row in chunk:
                for column in columns:
                    setattr(row, column, list(map(as_data, getattr(row, column))))
            rows.bulk_update(chunk, columns)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0009_marks_by_line")]

    operations = [migrations.RunPython(findings_as_data, migrations.RunPython.noop)]
