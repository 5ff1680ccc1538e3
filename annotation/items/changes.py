"""Applying a person's changes, given as record fields, to a record."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.core.answer_formats import FORMATS, KEY_FIELDS, KEY_TEXTS, Format
from annotation.core.kinds import KINDS
from annotation.core.records import (
    ENGLISH,
    HUMAN_TRANSLATION,
    LETTERS,
    ORIGINAL,
    Record,
    Wording,
    entries,
    is_english,
    nfc,
    normal_form,
)
from annotation.core.truth_words import truth_words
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
    record = old.copy()
    _change_format(record, changes)
    _refuse_other_fields(record, changes)
    if record.format.supplies_options:
        _refuse_own_options(record, changes)
    # An English-speaking locale has one side, whichever names the caller uses for it.
    only_english = is_english(old.language) and not old.original_id
    _change_wording(record.english if only_english else record.native, changes, "", record)
    _change_wording(record.english, changes, "_en", record)
    _change_key(record, changes)
    _change_tags(record, changes, vocabulary)
    _settle_origins(old, record, changes)
    return record


def named_format(code: str) -> Format:
    if code not in FORMATS:
        raise ValidationError({"format": _("Choose one of: %(known)s.") % {"known": ", ".join(FORMATS)}})
    return FORMATS[code]


def _change_format(record: Record, changes: Changes) -> None:
    """The question stays, and the key of the old format goes."""
    if not changes.get("format") or (format := named_format(changes["format"])) is record.format:
        return
    if not record.kind.has_key:
        raise ValidationError({"format": _("This project's items have no right answer, and so no format.")})
    record.format, record.answer_index = format, None
    for wording in (record.native, record.english):
        wording.options = []
        for text in KEY_TEXTS:
            setattr(wording, text.attribute, "")


def _refuse_other_fields(record: Record, changes: Changes) -> None:
    """Dropping such a field in silence would lose what someone wrote."""
    foreign = {*KEY_FIELDS, *(name for other in KINDS.values() for name in other.written)} - set(
        record.written
    )
    if given := [name for name in changes if name in foreign and changes[name] not in (None, "", [])]:
        message = _("This project's items have no such field. They have: %(known)s.")
        if record.kind.has_key and set(given) <= {*KEY_FIELDS, *record.kind.written}:
            message = _("A question in this format has no such field. It has: %(known)s.")
        raise ValidationError(dict.fromkeys(given, message % {"known": ", ".join(record.written)}))


def _change_wording(wording: Wording, changes: Changes, suffix: str, of: Record) -> None:
    for text in of.texts:
        if (field := text.name + suffix) in changes:
            limit = limits.MAX_QUESTION_LENGTH if text is of.kind.asked else limits.MAX_EXPLANATION_LENGTH
            given = _as_lines(field, changes[field]) if text.listed else changes[field]
            typed = clean_text(field, given, limit)
            setattr(wording, text.attribute, _as_stored(typed, [getattr(wording, text.attribute)]))
    if (field := f"options{suffix}") in changes and not of.format.supplies_options:
        options = changes[field] or []
        if len(options) > len(LETTERS):
            raise ValidationError({field: _("There are more options than letters to name them.")})
        wording.options = [
            _as_stored(clean_text(f"{field}.{n}", text, limits.MAX_OPTION_LENGTH), wording.options)
            for n, text in enumerate(options)
        ]
    if of.format.supplies_options and not wording.question.strip():
        wording.options = []
    if not wording and not any(wording.options):
        wording.options = []
    wording.origin = changes.get(f"origin{suffix}") or wording.origin


def _as_lines(field: str, given: str | list[str] | None) -> str:
    """A list comes as such from the API, and as lines from a form."""
    listed = entries(given) if isinstance(given, str) else [" ".join(entries(each)) for each in given or ()]
    if len(listed) > limits.MAX_ENTRIES:
        message = _("Give at most %(limit)d, one on each line.")
        raise ValidationError({field: message % {"limit": limits.MAX_ENTRIES}})
    return "\n".join(dict.fromkeys(listed))


def _refuse_own_options(record: Record, changes: Changes) -> None:
    """In another order they would turn the key round. A whole record may come back, though."""
    known = [record.native.options, record.english.options, *map(truth_words, (record.language, ENGLISH))]
    for field in ("options", "options_en"):
        if changes.get(field) and changes[field] not in known:
            message = _("The words for true and false are supplied, with true first. Leave this out.")
            raise ValidationError({field: message})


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
