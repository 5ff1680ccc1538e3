"""Which cells of a stored item a row of an update would change, and whether it may."""

import re
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.core.answer_formats import CHOICE
from annotation.core.cells import EXTRA_PREFIX, TAG_PREFIX, Cells, cells_of, fingerprint
from annotation.core.errors import Conflict
from annotation.core.language_tags import base_language
from annotation.core.records import ENGLISH, LETTERS, Record, Wording, is_english, normal_form
from annotation.files import Row
from annotation.files.translations import take_format
from annotation.importing.staleness import is_out_of_date
from annotation.models import Item
from annotation.projects.terms import Vocabulary

_OPTION = re.compile(r"option_([a-z])(_en)?")
_FIXED = ("country", "language", "image", "source_")
_DOUBTS = ("answer-missing", "answer-mismatch", "spreadsheet-damage")


def is_as_exported(row: Row) -> bool:
    if not row.record.fingerprint or row.rivals or any(finding.code in _DOUBTS for finding in row.findings):
        return False
    return row.record.fingerprint == fingerprint(cells_of(row.record))


def edited_cells(
    row: Row, item: Item, stored: Record, vocabulary: Vocabulary, uploaded_at: datetime
) -> Cells:
    """The cells that someone has edited in the file. Raises Conflict if the item has changed meanwhile."""
    was = cells_of(stored)
    given = _given(row, stored, was)
    edited = {
        name: text
        for name, text in given.items()
        if text != (old := was.get(name, "")) and not _is_same(name, old, text, vocabulary)
    }
    exported = row.record.fingerprint
    # With columns deleted, it takes the item's own cells to see that a row is as it was exported.
    if edited and exported == fingerprint(was | given):
        return {}
    _require_clear(row, stored, edited)
    if edited and exported and exported != fingerprint(was):
        raise Conflict(
            _("This item has changed since the export. Export it again, and repeat your edit there.")
        )
    if edited and not exported and is_out_of_date(_sided(row.record, stored), item, was, edited, uploaded_at):
        raise Conflict(_("This item has been changed here, and the row would undo that. Edit a new export."))
    if "format" in edited:
        raise ValidationError(_("An update cannot change a question's format. Import it as a new question."))
    if fixed := [name for name in edited if name.startswith(_FIXED)]:
        message = _("An update cannot change %(columns)s. Correct a source on its own page.")
        raise ValidationError(message % {"columns": ", ".join(fixed)})
    return edited


def as_changes(stored: Record, edited: Cells) -> dict[str, Any]:
    """The record fields that the rules of editing take. An item's id and extra columns are not among them."""
    changes: dict[str, Any] = {"tags": {}}
    for name, text in edited.items():
        if option := _OPTION.fullmatch(name):
            wording, place = stored.english if option[2] else stored.native, LETTERS.index(option[1].upper())
            options = changes.setdefault(f"options{option[2] or ''}", list(wording.options))
            options += [""] * (place + 1 - len(options))
            options[place] = text
        elif name.startswith(TAG_PREFIX):
            changes["tags"][name.removeprefix(TAG_PREFIX)] = text
        elif name != "external_id" and not name.startswith(EXTRA_PREFIX):
            changes[name] = text
    for options in (changes.get("options"), changes.get("options_en")):
        while options and not options[-1]:
            options.pop()
    return changes


def _given(row: Row, stored: Record, was: Cells) -> Cells:
    """An empty cell clears its field only in an export. Elsewhere it says nothing."""
    if not row.clearable:
        return _in_another_layout(row.record, stored, was)
    given = {name: "" for name in was if not row.clearable.isdisjoint(_columns_for(name))}
    given |= cells_of(row.record)
    # Where a file says one thing in two columns, people edit one of them.
    rivals = dict(row.rivals)
    for finding in row.findings:
        if finding.message_id == "columns-differ":
            rivals["answer"] = (finding.params["one"], finding.params["other"])
    return given | {name: other if one == was.get(name, "") else one for name, (one, other) in rivals.items()}


def _columns_for(name: str) -> tuple[str, ...]:
    if option := _OPTION.fullmatch(name):
        return (f"option{option[2] or ''}", f"options{option[2] or ''}")
    return (name, "tags") if name.startswith(TAG_PREFIX) else (name,)


def _in_another_layout(record: Record, stored: Record, was: Cells) -> Cells:
    """The import reshaped such a row's picture and source, so of those only the passage can be compared."""
    record = _sided(record, stored).copy()
    # Outside an export, a row's format is only guessed from its cells.
    both = (record.format, stored.format)
    is_other = record.format not in (CHOICE, stored.format) and any(each.has_options for each in both)
    if is_other and (
        record.answer or any(each.accepted or each.reference for *_rest, each in record.sides())
    ):
        message = _("This row's answer does not fit its item, whose format is “%(format)s”.")
        raise ValidationError(message % {"format": _(stored.format.label)})
    take_format(record, stored.format)
    given = cells_of(record)
    for name in ("image", "source_id", "source_kind", "source_url", "source_credit", "source_licence"):
        given.pop(name, None)
    if base_language(record.language) in (ENGLISH, base_language(stored.language)):
        given.pop("language", None)
    if record.external_id == stored.id:
        given.pop("external_id")
    # A side's options are given whole, so those that the row lacks are gone.
    sides = {_columns_for(name) for name in given if _OPTION.fullmatch(name)}
    return {name: "" for name in was if _columns_for(name) in sides} | given


def _sided(record: Record, stored: Record) -> Record:
    """Text in no stated language is in the only one that its item has."""
    if stored.original_id:
        is_moved = is_english(stored.language) and not record.native
        return replace(record, native=record.english if is_moved else record.native, english=Wording())
    only_english = is_english(stored.language) or not (stored.native or record.language)
    if only_english and record.english == Wording():
        return replace(record, native=Wording(), english=record.native)
    return record


def _is_same(name: str, old: str, text: str, vocabulary: Vocabulary) -> bool:
    term = vocabulary.find(name.removeprefix(TAG_PREFIX), text)
    return normal_form(old) == normal_form(text) or (term is not None and term.code == old)


def _require_clear(row: Row, stored: Record, edited: Cells) -> None:
    """A cell that the reader could not make sense of must not replace a sound one."""
    for finding in (finding for finding in row.findings if finding.code in _DOUBTS):
        if finding.code == "spreadsheet-damage":
            matters = bool(edited)
        elif row.clearable and finding.message_id == "columns-differ":
            matters = stored.answer not in (finding.params["one"], finding.params["other"])
        elif stored.answer is None:
            # It was imported with this very doubt.
            matters = False
            edited.pop("answer", None)
        else:
            matters = True
        if matters:
            raise ValidationError(finding.message)
    if any(len(side.options) == 1 for side in (row.record.native, row.record.english)) and not row.clearable:
        raise ValidationError(_("This row has only one option. Give all of the item's options, or none."))
