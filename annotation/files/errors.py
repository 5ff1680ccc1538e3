"""Why a file cannot be used."""

from annotation.checks.messages import Phrase, phrase
from annotation.checks.translation import gettext as _


class Refusal(Exception):
    """The message names the file, the place, the cause and the fix."""

    def __init__(self, place: str, cause: str = "") -> None:
        super().__init__(f"{place}: {cause}" if cause else place)
        self.place = place
        self.cause = cause


class NoQuestions(Refusal):
    """Nothing in the file looks like a question. Among many files, that is worth only a note."""


def place(file: str, sheet: str = "", row: int | None = None) -> str:
    parts = (file, sheet, _("row %(number)d") % {"number": row} if row else "")
    return ", ".join(part for part in parts if part)


def row_phrase(file: str, sheet: str, row: int) -> Phrase:
    """`place`, as a parameter of a finding."""
    table = place(file, sheet)
    return phrase("row-in", table=table, number=row) if table else phrase("row", number=row)


def excerpt(text: str, length: int = 60) -> str:
    """A cell, on one short printable line, for a message."""
    line = " ".join(text[: length * 4].split())
    line = line if len(line) <= length else line[: length - 1] + "…"
    return line.encode(errors="replace").decode().replace("\0", "?")
