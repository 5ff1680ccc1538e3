"""Warnings that only an open prompt can earn."""

from collections.abc import Iterator

from annotation.checks.fields import Prepared
from annotation.checks.findings import Finding
from annotation.checks.translation import gettext as _


def no_picture(item: Prepared) -> Iterator[Finding]:
    if item.versions and not item.record.image:
        message = _("A prompt pairs its text with a picture, and this has none. Add one.")
        yield Finding("no-picture", message, "image")


def half_translated(item: Prepared) -> Iterator[Finding]:
    for notes in zip(*(version.notes for version in item.versions), strict=True):
        if any(note.tidy for note in notes):
            message = _("This is written only in the other language. Translate it.")
            yield from (Finding("untranslated", message, note.field) for note in notes if not note.tidy)
