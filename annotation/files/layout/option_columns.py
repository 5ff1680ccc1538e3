"""One language's options for every row of a sheet."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from annotation.files.layout import labels
from annotation.files.layout.headings import Heading
from annotation.files.layout.list_cells import LABEL_NAME, as_labels, parse_cell, parse_list, usual_separator
from annotation.files.layout.options import RowOptions, leading_label, with_misplaced_labels, without_labels
from annotation.files.layout.roles import Layout
from annotation.files.tables import Line, column_of, filled

ENOUGH_ROWS = 3
SLIPS = 0.05
_OPERAND = re.compile(r"\(\w+\)[/*×^+=]")


def option_columns(layout: Layout, headings: Sequence[Heading], suffix: str) -> tuple[list[int], list[str]]:
    """The columns and their labels, in the labels' order if every column has its own."""
    columns = layout.columns("option" + suffix)
    given = [headings[column].label for column in columns]
    order = ("0", *labels.DIGITS) if "0" in given else labels.alphabet_of(given)
    if len(set(given)) < len(given) or not set(given).issubset(order):
        return columns, []
    return sorted(columns, key=lambda column: order.index(headings[column].label)), sorted(
        given, key=order.index
    )


def read_options(
    lines: Sequence[Line],
    layout: Layout,
    headers: Sequence[str],
    headings: Sequence[Heading],
    suffix: str,
    exact: bool,
    fewest: int | None = None,
) -> list[RowOptions]:
    """With `fewest`, a row that has so many options may leave the last columns empty."""
    columns, given = option_columns(layout, headings, suffix)
    rows = [RowOptions([line.cells[column] for column in columns], given) for line in lines]
    if columns and not exact:
        _drop_spare_columns(rows)
    # An export that has a column of formats leaves empty only those cells that are no options.
    fewest = 0 if exact and layout.columns("format") else fewest
    for row in rows if fewest is not None else ():
        if (count := _used(row, exact)) >= (fewest or 0):
            del row.texts[count:]
    for column in layout.columns("options" + suffix):
        cells = column_of(lines, column)
        separator = usual_separator(filled(cells[:200]))
        rows = [
            parse_cell(cell, separator) if cell.strip() else row
            for cell, row in zip(cells, rows, strict=True)
        ]
        rows = _with_listed_labels(rows, lines, headers)
    questions = (" ".join(line.cells[column] for column in layout.asking()) for line in lines)
    return rows if exact else _without_prefixes(rows, questions)


def _with_listed_labels(
    rows: list[RowOptions], lines: Sequence[Line], headers: Sequence[str]
) -> list[RowOptions]:
    """A flattened table has the options' labels as a list of their own, such as "choices.label"."""
    for column in (
        at for at, header in enumerate(headers) if LABEL_NAME.fullmatch(header.removeprefix("question."))
    ):
        labelled = []
        for row, line in zip(rows, lines, strict=True):
            given = as_labels((parse_list(line.cells[column]) or RowOptions([])).texts)
            if row.labels or len(given) != len(row.texts):
                break
            labelled.append(row._replace(labels=given))
        else:
            return labelled
    return rows


def answer_and_wrong_options(lines: Sequence[Line], layout: Layout, answer: int) -> list[RowOptions]:
    columns = layout.columns("wrong_option")
    # A comma is as likely to be part of one wrong answer.
    separator = usual_separator(filled(column_of(lines[:200], columns[0])))
    separator = separator if len(columns) == 1 and separator in "|;；؛" else "\0"
    rows = []
    for line in lines:
        cells = filled(line.cells[column] for column in columns)
        listed = (parse_list(cell) or RowOptions([*map(str.strip, cell.split(separator))]) for cell in cells)
        wrong = filled(text for options in listed for text in options.texts)
        rows.append(RowOptions([line.cells[answer], *wrong], flagged=[0]))
    return rows


def _used(row: RowOptions, exact: bool = False) -> int:
    return max((at for at, text in enumerate(row.texts, 1) if (text if exact else text.strip())), default=0)


def _drop_spare_columns(rows: list[RowOptions]) -> None:
    """Empty last options are a fault only as a rare slip, in a column that most rows fill."""
    used = list(map(_used, rows))
    counts = Counter(filter(None, used))
    if counts.total() >= ENOUGH_ROWS:
        usual = max(counts, key=lambda count: (counts[count], count))
        short = sum(1 < count < usual for count in used)
        varies = short > max(1, SLIPS * counts.total())
        for row, count in zip(rows, used, strict=True):
            is_whole = count > 1 and (varies or count < usual - 1)
            del row.texts[count if is_whole else max(usual, count) :]


def _without_prefixes(rows: list[RowOptions], questions: Iterable[str]) -> list[RowOptions]:
    """A prefix that could be text goes only if most rows have that label.

    Such are “A. Smith, B. Jones”, “1. Mai, 2. Juni”, and “(1) only, (2) only” where the question has a (1).
    """
    stripped: dict[int, RowOptions] = {}
    for at, row in enumerate(rows):
        if row.texts and leading_label(row.texts[0] or "A)"):
            if plain := without_labels(row):
                stripped[at] = plain
            else:
                rows[at] = with_misplaced_labels(row)
    if not stripped:
        return rows
    cited = {at for at, question in enumerate(questions) if at in stripped and _cites(question, stripped[at])}
    firsts = [plain.removed[0] for at, plain in stripped.items() if at not in cited]
    usual = set(firsts) if len(firsts) * 2 > sum(any(row.texts) for row in rows) - len(cited) else set()
    for at, plain in stripped.items():
        if plain.removed[0] in usual or (at not in cited and _plainly_labelled(rows[at], plain)):
            rows[at] = plain
    return rows


def _cites(question: str, options: RowOptions) -> bool:
    """Whether the question uses these labels for something else than the options themselves."""
    pairs = list(zip(options.removed[:2], options.texts, strict=False))
    return all(label in question and not label.endswith(".") for label, _text in pairs) and not all(
        re.search(rf"{re.escape(label)}\s*{re.escape(text)}", question) for label, text in pairs
    )


def _plainly_labelled(typed: RowOptions, plain: RowOptions) -> bool:
    """Not so “(1)/2, (2)/3”, nor “(A) is true, (B) is true”, whose prefixes are what tells them apart."""
    bracketed = all(any(bracket in label for bracket in ")）]】") for label in filled(plain.removed))
    runs_on = any(_OPERAND.match(text) for text in typed.texts)
    return bracketed and not runs_on and len(set(plain.texts)) == len(plain.texts)
