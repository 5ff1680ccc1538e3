"""Noticing, line by line, that one language was edited and the other was not.

A line is the question, one option or one note, as a pair of texts: native, then English. The state maps a
line's name to {"agreed": its pair before the edit}. While just one of its texts differs from that pair, the
other is marked. A line that is being typed in also has "caret". Typing on in that box is the same edit, so
writing a translation, or following a change, does not mark the language that it follows.
"""

from collections.abc import Sequence
from itertools import product, zip_longest
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from annotation.core.records import LETTERS, Record

Alignment = dict[str, Any]
SUFFIXES = ("", "_en")


class Caret(NamedTuple):
    """A tab of the editor, and the field that was last typed in there."""

    tab: str
    field: str


class Misalignment(NamedTuple):
    """`field` needs a look, because its other language, `suffix`, went from `before` to `now`."""

    field: str
    label: str
    suffix: str
    before: str
    now: str


class FieldPair(NamedTuple):
    name: str
    label: str
    texts: tuple[str, str]

    def field(self, side: int) -> str:
        name, dot, position = self.name.partition(".")
        return name + SUFFIXES[side] + dot + position


def after_edit(state: Alignment, old: Record, new: Record, caret: Caret | None) -> Alignment:
    after: Alignment = {}
    for was, now in _matched(old, new):
        entry = state.get(was.name, {})
        edited = [side for side in (0, 1) if was.texts[side] != now.texts[side]]
        typed_in = {side: [caret.tab, side] for side in (0, 1) if caret and caret.field == now.field(side)}
        typing_on = caret and any(entry.get("caret") == [caret.tab, side] for side in edited)
        unanswered = entry and _lone_edit(entry["agreed"], was.texts) is not None
        agreed = entry["agreed"] if entry and (typing_on or unanswered or not edited) else list(was.texts)
        if held := [at for side, at in typed_in.items() if side in edited or entry.get("caret") == at]:
            after[now.name] = {"agreed": agreed, "caret": held[0]}
        elif len(new.sides()) == 2 and _lone_edit(agreed, now.texts) is not None:
            after[now.name] = {"agreed": agreed}
    return after


def marks(state: Alignment, record: Record) -> list[Misalignment]:
    """An emptied box marks nothing until it is filled again."""
    found = []
    for line in (*_texts(record), *_options(record)) if state else ():
        agreed = state.get(line.name, {}).get("agreed", line.texts)
        side = _lone_edit(agreed, line.texts)
        if side is not None and line.texts[side].strip():
            found.append(
                Misalignment(line.field(1 - side), line.label, SUFFIXES[side], agreed[side], line.texts[side])
            )
    return found


def after_look(state: Alignment, record: Record, field: str | None) -> Alignment:
    """Someone says that this marked field, or with None every one, still matches its other language."""
    seen = {mark.field.replace("_en", "") for mark in marks(state, record) if field in (None, mark.field)}
    return {name: entry for name, entry in state.items() if name not in seen}


def _lone_edit(agreed: Sequence[str], texts: Sequence[str]) -> int | None:
    """The side whose words have changed, if the other's have not and both had been written."""
    changed = [side for side in (0, 1) if agreed[side].split() != texts[side].split()]
    return changed[0] if len(changed) == 1 and all(text.strip() for text in agreed) else None


def _texts(record: Record) -> list[FieldPair]:
    native, english = record.native, record.english
    return [
        FieldPair(
            text.name, _(text.label), (getattr(native, text.attribute), getattr(english, text.attribute))
        )
        for text in record.texts
    ]


def _options(record: Record) -> list[FieldPair]:
    pairs = zip_longest(record.native.options, record.english.options, fillvalue="")
    return [FieldPair(f"options.{at}", _("Option %s") % LETTERS[at], pair) for at, pair in enumerate(pairs)]


def _matched(old: Record, new: Record) -> list[tuple[FieldPair, FieldPair]]:
    """Each line as it was and as it is. An option is known by its texts, and only then by its place."""

    def likeness(pair: tuple[FieldPair, FieldPair]) -> tuple[int, bool]:
        was, now = pair
        return sum(
            bool(a) and a == b for a, b in zip(was.texts, now.texts, strict=True)
        ), was.name == now.name

    unused, options = _options(old), _options(new)
    earlier: dict[FieldPair, FieldPair] = {}
    for was, now in sorted(product(unused, options), key=likeness, reverse=True):
        if was in unused and now not in earlier:
            unused.remove(was)
            earlier[now] = was
    unwritten = FieldPair("", "", ("", ""))
    texts = {line.name: line for line in _texts(old)}
    return [
        *((texts.get(now.name, unwritten), now) for now in _texts(new)),
        *((earlier.get(now, unwritten), now) for now in options),
    ]
