"""A workbook stores 10² as "102", with the 2 raised. Plain text must say the same, or the cell is marked."""

from collections.abc import Sequence

from annotation.files.tables import Mark, Table

# A piece of a cell's text, and "superscript", "subscript", "strike" or anything else for plain.
Run = Sequence[str]

_SIGNS = "0123456789+-−=() "
_WRITTEN = {
    "superscript": dict(zip(_SIGNS + "n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ ⁿ", strict=True)),
    "subscript": dict(zip(_SIGNS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ ", strict=True)),
    "strike": {" ": " "},
}
# "19th" says the same on the line.
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "er", "re", "e", "ème")


def show_runs(table: Table, number: int, cells: list[str], column: int, runs: Sequence[Run]) -> None:
    if column >= len(cells) or not any(style in _WRITTEN for _text, style in runs):
        return
    parts = [_written(text, style) for text, style in runs]
    if None in parts or "".join(text for text, _style in runs).split() != cells[column].split():
        table.marks.setdefault(number, {}).setdefault(column, Mark.STYLED)
    else:
        cells[column] = "".join(filter(None, parts))


def _written(text: str, style: str) -> str | None:
    if style not in _WRITTEN or (style == "superscript" and text.strip() in _ORDINAL_ENDINGS):
        return text
    letters = _WRITTEN[style]
    return "".join(letters[char] for char in text) if set(text) <= letters.keys() else None
