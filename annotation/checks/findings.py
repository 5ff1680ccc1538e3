"""What a check reports."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any

from annotation.checks.messages import render

ERROR_CODES = (
    "empty-field",
    "format-not-allowed",
    "option-count",
    "answer-missing",
    "duplicate-options",
    "conflicting-key",
    "answer-mismatch",
    "unmatched",
)


@dataclasses.dataclass(slots=True)
class Finding:
    """`field` is a record field ("question_en", "answer", "image") or one option ("options_en.2")."""

    code: str
    field: str = ""
    # Its entry in `MESSAGES`. Left out, that is the code.
    message_id: str = ""
    params: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    # The id of the stored item that this one repeats.
    other: str = ""
    # The id of a second message, which tells of that item's key.
    key_hint: str = ""

    def __post_init__(self) -> None:
        self.message_id = self.message_id or self.code

    @property
    def level(self) -> str:
        return "error" if self.code in ERROR_CODES else "warning"

    @property
    def is_error(self) -> bool:
        return self.code in ERROR_CODES

    @property
    def message(self) -> str:
        """In the active language, or in English where Django is not set up."""
        message = render(self.message_id, self.params)
        return f"{message} {render(self.key_hint, {})}" if self.key_hint else message

    def as_dict(self) -> dict[str, str]:
        found = {"code": self.code, "level": self.level, "message": self.message, "field": self.field}
        return {**found, "other": self.other} if self.other else found

    def as_stored(self) -> dict[str, Any]:
        """With no key hint: others will read it, and they may have to answer the other item blind."""
        found = {"code": self.code, "field": self.field, "message_id": self.message_id, "params": self.params}
        return {**found, "other": self.other} if self.other else found

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Finding":
        return cls(
            stored["code"],
            stored["field"],
            stored.get("message_id", "verbatim"),
            stored["params"] if "params" in stored else {"text": stored["message"]},
            stored.get("other", ""),
            stored.get("key_hint", ""),
        )


def rendered(findings: Iterable[Finding | Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Findings, stored or not, as pages and the API show them: with a level and a message."""
    stored = (each.as_stored() if isinstance(each, Finding) else each for each in findings)
    return [
        Finding.from_stored(each).as_dict()
        | {name: each[name] for name in ("reason", "reason_by") if name in each}
        for each in stored
    ]
