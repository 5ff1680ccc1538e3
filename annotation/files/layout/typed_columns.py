"""Finding the columns of questions that have no options."""

from collections.abc import Sequence

from annotation.files.layout.format_names import TYPED, format_named, typed_heading
from annotation.files.layout.header_row import ANSWER_FIELDS
from annotation.files.layout.headings import Heading
from annotation.files.layout.inference import SampledRows
from annotation.files.layout.keys import bare_label
from annotation.files.layout.labels import positions
from annotation.files.layout.list_cells import parse_list
from annotation.files.layout.option_groups import most
from annotation.files.layout.sides import fields
from annotation.files.layout.truth_values import truth_of
from annotation.files.tables import Line, column_of, filled

SAMPLE_ROWS = 2000
# A key is seldom past the sixth option.
USUAL_OPTIONS = 6


def with_typed(headings: list[Heading], headers: Sequence[str], lines: Sequence[Line]) -> list[Heading]:
    """Where every row has options, a column such as "rubric" is the team's own."""
    headings = _with_format(headings, headers, lines)
    offered = fields(headings, "option", "options", "wrong_option")
    if offered and all(any(line.cells[at].strip() for at in offered) for line in lines):
        return headings
    for column, header in enumerate(headers):
        if (found := typed_heading(header)).field in TYPED:
            cells = filled(column_of(lines[:SAMPLE_ROWS], column))
            # "points" may be marks, and "accepted" a reviewer's yes.
            is_marks = found.field == "points" and most(map(_is_mark, cells))
            is_verdict = offered and header.casefold() == "accepted" and most(map(_is_truth, cells))
            headings[column] = headings[column] if is_marks or is_verdict else found
    if fields(headings, "points") or "format" in headers:
        for column, header in enumerate(headers):
            if (found := typed_heading(header, bare_reference=True)).field == "reference":
                headings[column] = found
    return headings


def _is_mark(cell: str) -> bool:
    return not any(map(str.isalpha, cell))


def _is_truth(cell: str) -> bool:
    return truth_of(cell) is not None


def _with_format(headings: list[Heading], headers: Sequence[str], lines: Sequence[Line]) -> list[Heading]:
    """A column of types that says "MCQ" throughout stays a tag."""
    for column in sorted(range(len(headers)), key=lambda at: headers[at] != "format"):
        if typed_heading(headers[column]).field == "format":
            named = [format_named(cell) for cell in filled(column_of(lines, column))]
            if most(named) and (headers[column] == "format" or any(at and not at.shuffles for at in named)):
                return [*headings[:column], Heading("format"), *headings[column + 1 :]]
    return list(headings)


def with_listed_answers(
    headings: list[Heading], headers: Sequence[str], sample: SampledRows
) -> list[Heading]:
    """With no key beside them, lists of "answers" are options unless some hold just one, or one twice."""
    # SQuAD and its translations say where in the passage each answer starts.
    are_spans = any(header.endswith("answer_start") for header in headers)
    for column in fields(headings, "options") if not fields(headings, *ANSWER_FIELDS) else ():
        lists = list(filter(None, map(parse_list, sample.filled[column])))
        is_keyed = any(each.flagged or each.labels for each in lists)
        are_answers = are_spans or any(len(set(each.texts)) < 2 for each in lists)
        if headings[column].loose and not is_keyed and are_answers:
            headings[column] = Heading("accepted", language=headings[column].language)
    return headings


def needs_no_options(headings: Sequence[Heading], sample: SampledRows) -> bool:
    """Then a list under an unknown header, such as "evidence", is not taken for options."""
    keys = (sample.filled[column] for column in fields(headings, *ANSWER_FIELDS))
    return any(sample.filled[column] for column in fields(headings, "accepted", "reference")) or any(
        most(len(cell) > 1 and _is_truth(cell) for cell in cells) for cells in keys
    )


def are_labels(cells: Sequence[str]) -> bool:
    """Such answers name options that were not found. As short answers, they would all be wrong."""
    written = filled(cells[:SAMPLE_ROWS])
    if most(map(_is_truth, written)):
        return False
    labels = map(bare_label, written)
    return most(
        label == "0" or min(positions(label), default=USUAL_OPTIONS) < USUAL_OPTIONS for label in labels
    )
