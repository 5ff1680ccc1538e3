"""What a check reports."""

from dataclasses import dataclass

ERROR_CODES = (
    "empty-field",
    "option-count",
    "answer-missing",
    "duplicate-options",
    "conflicting-key",
    "answer-mismatch",
)


@dataclass(frozen=True, slots=True)
class Finding:
    """`field` is a record field ("question_en", "answer", "image") or one option ("options_en.2")."""

    code: str
    message: str
    field: str = ""
    # The id of the stored item that this one repeats.
    other: str = ""
    # The end of the message, if it tells of that item's key.
    key_hint: str = ""

    @property
    def level(self) -> str:
        return "error" if self.code in ERROR_CODES else "warning"

    @property
    def is_error(self) -> bool:
        return self.code in ERROR_CODES

    def as_dict(self) -> dict[str, str]:
        found = {"code": self.code, "level": self.level, "message": self.message, "field": self.field}
        return {**found, "other": self.other} if self.other else found

    def as_stored(self) -> dict[str, str]:
        """Others will read what is stored with an item, and they may have to answer the other one blind."""
        return {**self.as_dict(), "message": self.message.removesuffix(self.key_hint).rstrip()}
