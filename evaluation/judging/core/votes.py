"""Reading a judge's words as a vote."""

import re
from collections.abc import Sequence
from typing import Any

from evaluation.judging.core.labels import AXES, FAILURE_MODES, OTHER, RatingAxis, Vote
from evaluation.protocol.json_replies import objects_in, without_wrapping
from evaluation.providers.keys import storable

MAX_REASON = 1000
# Each "{" begins a new attempt to parse, so a runaway reply must not be read whole.
LONGEST_VOTE = 20_000


def parse_vote(text: str, judged: str = "") -> Vote | None:
    """None unless the text holds one clear rating on both axes. `judged` is the reply under test."""
    return next(filter(None, map(_vote, own_objects(text, judged, AXES))), None)


def own_objects(text: str, judged: str, axes: Sequence[RatingAxis]) -> list[dict[str, Any]]:
    """The JSON that a judge wrote itself. There is none if it names two labels on one axis."""
    text = without_wrapping(text)
    if len(text) > LONGEST_VOTE or any(len(_labels_named(text, axis)) != 1 for axis in axes):
        return []
    # Amid prose, a rating that the reply under test wrote for itself may only be a quotation.
    quoted = [data for data, _source in objects_in(judged[:LONGEST_VOTE])]
    return [data for data, source in objects_in(text) if source == text or data not in quoted]


def _labels_named(text: str, axis: RatingAxis) -> set[str]:
    """Inside a JSON string the quotes are escaped, so a reason may quote any rating."""
    named = re.findall(rf'(?<!\\)"{axis.name}"\s*:\s*"([^"]*)"', text, re.IGNORECASE)
    return {label.strip().lower() for label in named}


def _vote(data: dict[str, Any]) -> Vote | None:
    said = {name.lower(): value.strip() for name, value in data.items() if isinstance(value, str)}
    labels = [said.get(axis.name, "").lower() for axis in AXES]
    if not all(label in axis.labels for axis, label in zip(AXES, labels, strict=True)):
        return None
    mode = _failure_mode(said.get("failure_mode", "")) if Vote(*labels).fails else ""
    return Vote(labels[0], labels[1], mode, storable(said.get("reason", "")[:MAX_REASON]))


def _failure_mode(said: str) -> str:
    code = re.sub(r"[\s-]+", "_", said.lower())
    if code in ("", "none", "null", "n/a"):
        return ""
    return code if code in FAILURE_MODES else OTHER
