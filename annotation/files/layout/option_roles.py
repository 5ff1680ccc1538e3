"""Where each option has a row: which columns hold the options, their labels and the right one's mark."""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from annotation.files.layout import labels
from annotation.files.layout.header_row import ANSWER_FIELDS
from annotation.files.layout.headings import Heading
from annotation.files.layout.keys import bare_label
from annotation.files.layout.list_cells import is_list, parse_cell, usual_separator
from annotation.files.layout.option_groups import Group, LabelOf, alphabet_in, most
from annotation.files.layout.options import leading_label
from annotation.files.layout.sides import fields
from annotation.files.layout.vocabulary import MARKED, UNMARKED
from annotation.files.tables import Line, column_of, filled

Marks = frozenset[str]
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0+")


class Columns(NamedTuple):
    asked: list[int]
    offered: list[int]
    # By column: the cells that mark a row as the right one.
    flags: dict[int, Marks]
    keys: list[int]
    # The options' letters or numbers.
    labelled: list[int]


def asked_columns(headings: Sequence[Heading]) -> list[int]:
    """Beside "question", a column named "text" is something else."""
    asked = fields(headings, "question")
    return [at for at in asked if not headings[at].loose] or asked


def find_columns(groups: list[Group], headings: Sequence[Heading]) -> Columns | None:
    asked, named = asked_columns(headings), fields(headings, "options")
    answers = fields(headings, *ANSWER_FIELDS)
    unknown = [at for at in fields(headings, "", "question") if at not in asked]
    flags = {at: marks for at in answers if (marks := marks_in(groups, at))}
    labelled = [
        at
        for at in range(len(headings))
        if alphabet_in(groups, partial(_label_in, at)) or (at in named and _counts_rows(groups, at))
    ]
    # Beside "correct", a column headed "answer" holds the options.
    worded = [at for at in answers if at not in (*flags, *labelled) and _varies(groups, at)]
    keys = [at for at in answers if at not in (*flags, *labelled, *worded)]
    if not flags and not keys:
        flags = {at: marks_in(groups, at) for at in unknown if marks_one_row(groups, at)}
    offered = [at for at in named if at not in labelled] or (worded[-len(asked) :] if flags else [])
    if not offered and (flags or keys):
        offered = [at for at in unknown if at not in (*flags, *labelled) and _varies(groups, at)]
        offered = offered if len(offered) == 1 else []
    offered = offered or named
    columns = Columns(asked, offered, flags, keys, [at for at in labelled if at not in (*offered, *flags)])
    return columns if offered and _holds_single_options(groups, columns) else None


def _label_in(column: int, line: Line) -> str:
    return bare_label(line.cells[column])


def _prefix_in(column: int, line: Line) -> str:
    return (leading_label(line.cells[column]) or ("", ""))[0]


def _counts_rows(groups: list[Group], column: int) -> bool:
    cells = filled(line.cells[column] for group in groups for line in group)
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    return all(int(above) + 1 == int(cell) for above, cell in pairwise(cells))


def _varies(groups: list[Group], column: int) -> bool:
    """Whether a question's rows each have words of their own."""
    texts = (filled(column_of(group, column)) for group in groups if len(group) > 1)
    return most(len(set(own)) == len(own) > 1 and not all(map(bare_label, own)) for own in texts)


def _holds_single_options(groups: list[Group], columns: Columns) -> bool:
    """A question may also be repeated with a whole new set of options, and then has keys of its own."""
    later = [line for group in groups[:100] for line in group[1:]]
    cells = filled(column_of(later, columns.offered[0]))
    if len(cells) * 2 <= len(later) or most(map(is_list, cells)):
        return False
    if not filled(column_of(later, columns.asked[0])) or _has_one_key_each(groups, columns):
        return True
    separator = usual_separator(cells)
    return most(len(parse_cell(cell, separator).texts) == 1 for cell in cells)


def _has_one_key_each(groups: list[Group], columns: Columns) -> bool:
    long = [group for group in groups if len(group) > 2]
    return len(long) > 1 and (
        any(marks_one_row(long, at) for at in columns.flags)
        or any(all(len(set(filled(column_of(group, at)))) == 1 for group in long) for at in columns.keys)
    )


def mark_of(cell: str) -> str:
    """A data frame writes 1 as "1.0", and a Japanese keyboard as "１"."""
    mark = unicodedata.normalize("NFKC", cell).strip().casefold()
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(mark)) else mark


def marks_in(groups: list[Group], column: int) -> Marks:
    """The cells that mark a row. There are none if the column holds keys, or anything else."""
    cells = [[mark_of(cell) for cell in column_of(group, column)] for group in groups]
    every = {cell for own in cells for cell in own}
    if every <= MARKED | UNMARKED:
        # A 0 or a 1 that is the same on all of a question's rows is its key, and marks no row.
        varies = any(len(set(filled(own))) > 1 for own in cells)
        is_later = any(not own[0] and not MARKED.isdisjoint(own) for own in cells)
        return MARKED if varies or is_later or not every <= {"", "0", "1"} else frozenset()
    # A total or a remark does not turn marks into keys, and a score of 2 or 100 marks a row as 1 does.
    scores = [frozenset([cell]) for cell in every if cell.isdecimal()]
    candidates = [MARKED, *(scores if len(scores) < 4 else [])]
    return next((marks for marks in candidates if _wander(cells, marks)), frozenset())


def _wander(cells: list[list[str]], marks: Marks) -> bool:
    """A key keeps to a question's first row or its last. A mark is on one row, now here and now there."""
    places = []
    for own in cells:
        written = [at for at, cell in enumerate(own) if cell not in UNMARKED]
        if len(own) > 1 and len(written) == 1 and own[written[0]] in marks:
            places.append((written[0], len(own) - written[0]))
    return len(places) * 2 > len(cells) and all(len(set(side)) > 1 for side in zip(*places, strict=True))


def marks_one_row(groups: list[Group], column: int) -> bool:
    marks = marks_in(groups, column)
    counts = (sum(mark_of(cell) in marks for cell in column_of(own, column)) for own in groups)
    return most(count == 1 < len(own) for count, own in zip(counts, groups, strict=True))


def find_labels(groups: list[Group], columns: Columns) -> tuple[LabelOf, labels.Alphabet] | None:
    """What keys refer to. Numbers could as well be ranks, so they count only where the keys are those."""
    keys = [bare_label(cell) for at in columns.keys for own in groups for cell in column_of(own, at)]
    sources = [partial(_label_in, at) for at in columns.labelled] + [partial(_prefix_in, columns.offered[0])]
    for label_of in sources:
        alphabet = alphabet_in(groups, label_of)
        if alphabet and (not alphabet[0].isdecimal() or most(key in alphabet for key in keys if key)):
            return label_of, alphabet
    return None
