"""Noticing that one language was edited after the other was written.

The state is {"last": suffix} while the two agree, with "before" added (that side's text when they last
agreed) while the other language needs a look. Typing on in one language marks nothing, so writing a
first translation raises no alarm: it takes a return to the other side.
"""

from dataclasses import replace
from typing import Any

from annotation.records import Record, Wording

Alignment = dict[str, Any]


def after_edit(state: Alignment, old: Record, new: Record) -> Alignment:
    pairs = {"": (old.native, new.native), "_en": (old.english, new.english)}
    changed = [suffix for suffix, (was, now) in pairs.items() if was.lines != now.lines]
    if not (new.native and new.english):
        return {"last": changed[0]} if len(changed) == 1 else {}
    # Moving options in both languages at once keeps them as aligned as they were.
    if len(changed) != 1 and all(sorted(was.lines) == sorted(now.lines) for was, now in pairs.values()):
        return state
    if len(changed) == 2:
        return {}
    side = changed[0]
    was, now = pairs[side]
    if state.get("last") == side:
        return {} if state.get("before") == now.lines else state
    if "before" in state or not _complete(old):
        return {"last": side}
    return {"last": side, "before": was.lines}


def stale_suffix(state: Alignment) -> str | None:
    """The side that needs a look."""
    if "before" not in state:
        return None
    return "" if state["last"] == "_en" else "_en"


def edited_side(state: Alignment, record: Record) -> tuple[Wording, Wording]:
    """The side that was edited: as it was when the two last agreed, and as it is."""
    now = record.english if state["last"] else record.native
    question, *rest = state["before"]
    notes = [note.attribute for note in record.kind.notes if note.required]
    options, prose = rest[: len(rest) - len(notes)], rest[len(rest) - len(notes) :]
    return replace(now, question=question, options=options, **dict(zip(notes, prose, strict=True))), now


def _complete(record: Record) -> bool:
    sides = (record.native, record.english)
    return all(len(side.lines) > 1 and all(text.strip() for text in side.lines) for side in sides)
