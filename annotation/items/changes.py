"""Applying a person's changes, given as record fields, to a record."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.core.kinds import KINDS, Kind
from annotation.core.records import (
    HUMAN_TRANSLATION,
    LETTERS,
    ORIGINAL,
    Record,
    Wording,
    is_english,
    nfc,
    normal_form,
)
from annotation.files import limits
from annotation.projects.terms import Vocabulary

Changes = Mapping[str, Any]
MAX_NOTE = 4000


def clean_text(field: str, text: str | None, limit: int) -> str:
    text = nfc(text or "")
    if len(text) > limit:
        message = _("This is too long: %(length)d characters, where %(limit)d is the most.")
        raise ValidationError({field: message % {"length": len(text), "limit": limit}})
    if limits.unstorable(text):
        raise ValidationError(
            {field: _("This holds an invisible character that is not text. Type it again.")}
        )
    return text


def changed_record(old: Record, changes: Changes, vocabulary: Vocabulary) -> Record:
    """Fields that `changes` does not name stay as they are."""
    record, kind = old.copy(), old.kind
    _refuse_other_kinds(kind, changes)
    # An English-speaking locale has one side, whichever names the caller uses for it.
    only_english = is_english(old.language) and not old.original_id
    _change_wording(record.english if only_english else record.native, changes, "", kind)
    _change_wording(record.english, changes, "_en", kind)
    _change_key(record, changes)
    _change_tags(record, changes, vocabulary)
    _settle_origins(old, record, changes)
    return record


def _refuse_other_kinds(kind: Kind, changes: Changes) -> None:
    """Dropping such a field in silence would lose what someone wrote."""
    foreign = {name for other in KINDS.values() for name in other.written} - set(kind.written)
    if given := [name for name in changes if name in foreign and changes[name] not in (None, "", [])]:
        message = _("This project's items have no such field. They have: %(known)s.")
        raise ValidationError(dict.fromkeys(given, message % {"known": ", ".join(kind.written)}))


def _change_wording(wording: Wording, changes: Changes, suffix: str, kind: Kind) -> None:
    for text in kind.texts:
        if (field := text.name + suffix) in changes:
            limit = limits.MAX_QUESTION_LENGTH if text is kind.asked else limits.MAX_EXPLANATION_LENGTH
            typed = clean_text(field, changes[field], limit)
            setattr(wording, text.attribute, _as_stored(typed, [getattr(wording, text.attribute)]))
    if (field := f"options{suffix}") in changes:
        options = changes[field] or []
        if len(options) > len(LETTERS):
            raise ValidationError({field: _("There are more options than letters to name them.")})
        wording.options = [
            _as_stored(clean_text(f"{field}.{n}", text, limits.MAX_OPTION_LENGTH), wording.options)
            for n, text in enumerate(options)
        ]
    if not wording and not any(wording.options):
        wording.options = []
    wording.origin = changes.get(f"origin{suffix}") or wording.origin


def _as_stored(typed: str, stored: list[str]) -> str:
    """Text that comes back unchanged keeps its stored form, so that nothing takes it for an edit."""
    if typed in stored:
        return typed
    return next((text for text in stored if normal_form(text) == normal_form(typed)), typed)


def _change_key(record: Record, changes: Changes) -> None:
    given = {}
    if "answer" in changes:
        letter = (changes["answer"] or "").strip().upper()
        if letter and letter not in list(LETTERS):
            raise ValidationError({"answer": _("Give the letter of the right option, such as B.")})
        given["answer"] = LETTERS.index(letter) if letter else None
    if "answer_index" in changes:
        given["answer_index"] = changes["answer_index"]
    # A client that sends a whole record back has usually changed only one of the two.
    new = {index for index in given.values() if index != record.answer_index}
    if len(new - {None}) > 1:
        raise ValidationError({"answer": _("answer and answer_index name different options.")})
    if new:
        record.answer_index = next(iter(new - {None}), None)


def _change_tags(record: Record, changes: Changes, vocabulary: Vocabulary) -> None:
    named = {axis: changes[axis] for kind in KINDS.values() for axis in kind.axes if axis in changes}
    for axis, text in {**(changes.get("tags") or {}), **named}.items():
        if not (text or "").strip():
            record.tags.pop(axis, None)
        elif text != record.tags.get(axis):
            record.tags[axis] = vocabulary.resolve(axis, clean_text(axis, text, limits.MAX_FIELD_LENGTH))


def _settle_origins(old: Record, record: Record, changes: Changes) -> None:
    """Unless told otherwise, the language written first is the original."""
    sides = (
        ("_en", record.english, old.english, record.native),
        ("", record.native, old.native, record.english),
    )
    for suffix, wording, was, other in sides:
        if not wording:
            wording.origin = ""
        elif not was and not changes.get(f"origin{suffix}"):
            second = other.origin == ORIGINAL or (bool(other) and not other.origin and len(old.sides()) == 1)
            wording.origin = HUMAN_TRANSLATION if second or record.original_id else ORIGINAL
