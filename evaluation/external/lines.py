"""One answer as a file gives it, and our own format for it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from annotation.checks.translation import gettext as _
from annotation.core.records import nfc
from annotation.files import Refusal
from annotation.files.errors import excerpt
from evaluation.protocol import PLAIN, Outcome
from evaluation.providers.keys import storable

FIELDS = (
    *("id", "external_id", "language", "model", "choice", "reply"),
    *("follow_up", "outcome", "variant", "prompt", "release"),
)
_LETTER = re.compile(r"\(?([A-Za-z])[).]?")
_FAILURES = {
    **{outcome.value: outcome for outcome in (Outcome.REFUSED, Outcome.CUT_OFF, Outcome.MISSING)},
    # An error here is left out of the score. In a file, that would let anyone drop the hard questions.
    Outcome.ERROR.value: Outcome.MISSING,
}


@dataclass(slots=True)
class Line:
    place: str
    # What to call its model if nothing names it.
    source: str
    id: str = ""
    external_id: str = ""
    language: str = ""
    model: str = ""
    choice: str = ""
    reply: str = ""
    follow_up: str = ""
    # Why there is no answer to read, if the file says so.
    failure: Outcome | None = None
    is_control: bool = False
    tied: bool = False
    # What the model was shown, as far as the file tells.
    prompt: str = ""
    options: tuple[str, ...] = ()
    release: str = ""


def own_line(data: Mapping[str, Any], place: str, source: str) -> Line:
    """A row of a table, or a line of JSON such as those of a run's own predictions.jsonl."""
    text: dict[str, Any] = {name: _text(data, name, place) for name in FIELDS}
    if "choice" not in data and "reply" not in data:
        cause = _("An answer needs a “choice” or a “reply”. This has: %(names)s.")
        raise Refusal(place, cause % {"names": excerpt(", ".join(data), 200)})
    if not (text["id"] or text["external_id"]):
        raise Refusal(place, _("This answer has no “id” or “external_id”. Add the one of its item."))
    if text["choice"]:
        if not (letter := _LETTER.fullmatch(text["choice"])):
            cause = _("The choice “%(choice)s” is not a letter. Write A, B, C and so on, or call it “reply”.")
            raise Refusal(place, cause % {"choice": excerpt(text["choice"])})
        text["choice"] = letter[1].upper()
    failure, variant = _FAILURES.get(text.pop("outcome")), text.pop("variant")
    return Line(place, source, failure=failure, is_control=variant not in ("", PLAIN), **text)


def clean(text: str) -> str:
    return nfc(storable(text)).strip()


def _text(data: Mapping[str, Any], name: str, place: str) -> str:
    if (value := data.get(name)) is None:
        return ""
    if not isinstance(value, str):
        raise Refusal(place, _("“%(name)s” must be text.") % {"name": name})
    return clean(value)
