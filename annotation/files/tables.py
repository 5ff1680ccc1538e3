"""A table of text: what every format is turned into before its layout is read."""

import enum
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.files import limits
from annotation.files.errors import Refusal, place
from annotation.files.pictures import Picture

KEYS_ROW = 0


class Mark(enum.Enum):
    """What a cell's text does not show."""

    DATE = enum.auto()
    ERROR = enum.auto()
    UNCALCULATED = enum.auto()
    TRANSLATED = enum.auto()
    ROUNDED = enum.auto()
    UNFORMATTED = enum.auto()
    STYLED = enum.auto()


class Line(NamedTuple):
    number: int
    cells: list[str]


@dataclass(slots=True)
class Table:
    """`lines` are the rows that are not blank, all of one width. JSON keys are line `KEYS_ROW`."""

    file: str
    sheet: str = ""
    member: str = ""
    separator: str = ""
    lines: list[Line] = field(default_factory=list)
    marks: dict[int, dict[int, Mark]] = field(default_factory=dict)
    # By row and column, the bare number of a cell that shows it in another way.
    numbers: dict[tuple[int, int], str] = field(default_factory=dict)
    pictures: dict[int, list[Picture]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # What only the user can settle, by a header or a mapping.
    doubt: str = ""

    @property
    def key(self) -> str:
        return "/".join(part for part in (self.member, self.sheet) if part) or "table"

    @property
    def width(self) -> int:
        return len(self.lines[0].cells) if self.lines else 0

    @property
    def keyed(self) -> bool:
        return bool(self.lines) and self.lines[0].number == KEYS_ROW

    def place(self, row: int | None = None) -> str:
        return place(self.file, self.sheet, row)

    def below(self, row: int | None) -> list[Line]:
        return self.lines if row is None else [line for line in self.lines if line.number > row]

    def fill(self, rows: Iterable[tuple[int, list[str]]]) -> "Table":
        width = 0
        for number, cells in rows:
            text = "".join(cells)
            if not text.strip():
                continue
            if cause := limits.unstorable(text):
                raise Refusal(self.place(number), cause)
            while not cells[-1]:
                cells.pop()
            self.lines.append(Line(number, cells))
            if len(cells) > width or len(self.lines) > limits.MAX_ROWS:
                width = max(width, len(cells))
                self._require_room(width)
        self._require_room(width)
        for line in self.lines:
            line.cells.extend([""] * (width - len(line.cells)))
        return self

    def _require_room(self, width: int) -> None:
        limits.require_at_most(len(self.lines) - 1, limits.MAX_ROWS, "rows", self.place())
        limits.require_at_most(width, limits.MAX_COLUMNS, "columns", self.place())
        limits.require_at_most(width * len(self.lines), limits.MAX_CELLS, "cells", self.place())


def filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def column_of(lines: Sequence[Line], column: int) -> list[str]:
    return [line.cells[column] for line in lines]


def column_letter(column: int) -> str:
    """As a spreadsheet shows it: 0 is A, 26 is AA."""
    higher, last = divmod(column, 26)
    return (column_letter(higher - 1) if higher else "") + string.ascii_uppercase[last]
