"""Warnings that only an open prompt can earn."""

from collections.abc import Iterator

from annotation.checks.fields import Prepared
from annotation.checks.findings import Finding


def no_picture(item: Prepared) -> Iterator[Finding]:
    if item.versions and not item.record.image:
        yield Finding("no-picture", "image")


def half_translated(item: Prepared) -> Iterator[Finding]:
    for notes in zip(*(version.notes for version in item.versions), strict=True):
        if any(note.tidy for note in notes):
            yield from (
                Finding("untranslated", note.field, "half-translated") for note in notes if not note.tidy
            )
