"""A row's key, from all the columns that give one."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from annotation.checks import Finding, fold, phrase
from annotation.checks.translation import gettext as _
from annotation.core.records import LETTERS
from annotation.files.errors import Refusal, excerpt
from annotation.files.layout.keys import Key, KeyStyle, bare_label, key_fit, key_style
from annotation.files.layout.options import RowOptions, leading_label
from annotation.files.layout.roles import KEY_ROLES, Layout
from annotation.files.tables import Line, Mark, Table, column_letter, column_of

SAMPLE_ROWS = 200
# Translated on its own, an answer often differs a little from the same words among the options.
ALIKE = 60
_BASES = {"answer_index": 0, "answer_number": 1}
_UNWRITTEN = RowOptions([""] * len(LETTERS))


class KeyColumn(NamedTuple):
    column: int
    style: KeyStyle
    options: Sequence[RowOptions]


class Keys:
    """`sides` holds each language's options, row by row. `doubt` is what the user must settle first."""

    def __init__(
        self,
        table: Table,
        layout: Layout,
        lines: Sequence[Line],
        sides: Sequence[Sequence[RowOptions]],
        base: int | None,
    ) -> None:
        self._lines = lines
        self._sides = [side for side in sides if any(row.texts for row in side)] or sides
        columns = [] if layout.columns("wrong_option") else layout.columns(*KEY_ROLES)
        # A key that a formula translated is the more likely one to be wrong, so it comes last.
        translated = {
            at for marks in table.marks.values() for at, mark in marks.items() if mark is Mark.TRANSLATED
        }
        columns.sort(key=lambda column: column in translated)
        found = [self._key_column(column, layout.roles[column], base) for column in columns]
        self._columns = [key for key in found if not key.style.doubt]
        self.doubt = _doubt(table, lines, found[0]) if found and not self._columns else None

    def _key_column(self, column: int, role: str, base: int | None) -> KeyColumn:
        cells = column_of(self._lines, column)
        base = _BASES.get(role, base)
        options = max(self._sides, key=lambda side: _kinship(cells[:SAMPLE_ROWS], side[:SAMPLE_ROWS], base))
        options = [row if any(row.texts) else self._longest(at) for at, row in enumerate(options)]
        return KeyColumn(
            column, KeyStyle(True) if role == "answer_text" else key_style(cells, options, base), options
        )

    def _longest(self, at: int) -> RowOptions:
        return max((side[at] for side in self._sides), key=lambda row: (any(row.texts), len(row.texts)))

    def read(self, at: int, keep_without_options: bool) -> tuple[int | None, list[Finding]]:
        """The key of the row at this position. An exported draft may have a key before it has options."""
        flagged = next((side[at].flagged for side in self._sides if side[at].flagged), ())
        # A key that is marked by its formatting has no cell.
        named = [(position, "") for position in flagged if position < len(LETTERS)]
        if len(named) > 1:
            return None, [_names_several(", ".join(LETTERS[position] for position, _cell in named))]
        strays = []
        for key_column in self._columns:
            if (cell := self._lines[at].cells[key_column.column]).strip():
                key = self._read_cell(cell, key_column, at, keep_without_options)
                if key.several and not named:
                    return None, [_names_several(cell)]
                positions = (key.position, key.text_position)
                named += [(index, cell) for index in positions if index is not None and index < len(LETTERS)]
                if key.position is None or _quotes_a_neighbour(cell, key_column.options, at):
                    strays.append(cell)
        if not named:
            return None, [_names_no_option("answer-missing", cell) for cell in strays[:1]]
        index = named[0][0]
        findings = [_mismatch(named[0], other) for other in named if other[0] != index]
        findings += [
            _names_no_option("answer-mismatch", cell)
            for cell in strays
            if not self._resembles(cell, at, index)
        ]
        return index, findings[:1]

    def _read_cell(self, cell: str, column: KeyColumn, at: int, keep_without_options: bool) -> Key:
        own = column.options[at]
        if keep_without_options and not any(own.texts):
            own = _UNWRITTEN
        for options in (own, *(side[at] for side in self._sides if side[at] is not own)):
            if (key := column.style.read(cell, options)) != Key():
                return key
        return Key()

    def _resembles(self, cell: str, at: int, index: int) -> bool:
        """Whether words that name no option are at least more like the right one than like any other."""
        text = fold(_without_label(cell)[:500])
        for side in self._sides if not bare_label(cell) else ():
            scores = [partial_ratio(text, fold(option[:500])) for option in side[at].texts]
            if index < len(scores) and ALIKE <= scores[index] == max(scores):
                return True
        return False


def _without_label(cell: str) -> str:
    return (leading_label(cell) or ("", cell))[1].strip()


def _kinship(cells: Sequence[str], options: Sequence[RowOptions], base: int | None) -> tuple[int, float]:
    """How well a key column goes with one language. Labels fit both, so shared words count first."""
    quoted = sum(_without_label(cell) in row.texts for cell, row in zip(cells, options, strict=True) if cell)
    return quoted, key_fit(cells, options, base)


def _quotes_a_neighbour(cell: str, options: Sequence[RowOptions], at: int) -> bool:
    """A formula that points one row off gives a label that fits, before another row's option."""
    if (
        len(cell) < 4
        or (text := _without_label(cell)) in options[at].texts
        or not text
        or text == cell.strip()
    ):
        return False
    return any(text in row.texts for row in options[max(at - 1, 0) : at + 2])


def _names_no_option(code: str, cell: str) -> Finding:
    return Finding(code, "answer", "names-no-option", {"answer": excerpt(cell)})


def _names_several(cell: str) -> Finding:
    return Finding("answer-missing", "answer", "names-several", {"answer": excerpt(cell)})


def _mismatch(first: tuple[int, str], second: tuple[int, str]) -> Finding:
    message_id = "names-two-options" if first[1] == second[1] else "columns-differ"
    values = {
        "first": excerpt(first[1]) or phrase("marked"),
        "second": excerpt(second[1]) or phrase("marked"),
        "one": LETTERS[first[0]],
        "other": LETTERS[second[0]],
    }
    return Finding("answer-mismatch", "answer", message_id, values)


def _doubt(table: Table, lines: Sequence[Line], key: KeyColumn) -> Refusal:
    line = next(line for line in lines if bare_label(line.cells[key.column]).isdecimal())
    if key.style.doubt == "text":
        cause = _(
            "The answer “%(answer)s” in column %(column)s could be an option's text or its position, "
            "and no row shows which. Use letters, head the column “answer text”, "
            "or say whether answers count from 0 or from 1 (--key-base)."
        )
    else:
        cause = _(
            "The answer “%(answer)s” in column %(column)s could count from 0 or from 1, and the other "
            "rows do not settle it. Use letters, or say which it is (--key-base)."
        )
    values = {"answer": excerpt(line.cells[key.column]), "column": column_letter(key.column)}
    return Refusal(table.place(line.number), cause % values)
