"""Options inside the question's own cell: "Which drum? A) Dhol B) Tabla"."""

from collections.abc import Sequence
from itertools import islice

from annotation.files.layout.options import RowOptions, first_markers, split_labelled
from annotation.files.tables import Line, filled

MOST_STARTS = 8
SAMPLE_CELLS = 20


def is_lettered(options: RowOptions) -> bool:
    """Statements within a question are mostly numbered 1, 2 or i, ii."""
    return not options.labels[0].isdecimal() and options.labels[0] != "i"


def split_question(cell: str) -> tuple[str, RowOptions] | None:
    """Of several labelled runs, the options are the lettered one, then the bracketed, longest and last."""
    runs = []
    for marker in islice(first_markers(cell), MOST_STARTS):
        question, options = cell[: marker.start()].rstrip(), split_labelled(cell[marker.start() :])
        # A run that ends by asking is part of the question.
        if question and options and not options.texts[-1].endswith(("?", "？", "؟")):
            rank = (is_lettered(options), ")" in marker[0], len(options.texts), marker.start())
            runs.append((rank, question, options))
    return max(runs)[1:] if runs else None


def hold_options(cells: Sequence[str], lettered: bool = False) -> bool:
    sample = filled(cells)[:SAMPLE_CELLS]
    found = [split[1] for split in map(split_question, sample) if split]
    return sum(not lettered or is_lettered(options) for options in found) * 2 > len(sample)


def take_options(lines: list[Line], column: int) -> list[RowOptions]:
    """Each line's options. The line is replaced by one whose cell holds only the question."""
    rows = []
    for at, (number, cells) in enumerate(lines):
        question, options = split_question(cells[column]) or (cells[column], RowOptions([]))
        lines[at] = Line(number, [*cells[:column], question, *cells[column + 1 :]])
        rows.append(options)
    return rows
