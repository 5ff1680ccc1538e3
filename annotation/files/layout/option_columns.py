"""One language's options for every row of a sheet."""

from collections import Counter
from collections.abc import Sequence

from annotation.files.layout import labels
from annotation.files.layout.headings import Heading
from annotation.files.layout.list_cells import parse_cell, parse_list, usual_separator
from annotation.files.layout.options import RowOptions, leading_label, with_misplaced_labels, without_labels
from annotation.files.layout.roles import Layout
from annotation.files.tables import Line, column_of, filled

ENOUGH_ROWS = 3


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
    lines: Sequence[Line], layout: Layout, headings: Sequence[Heading], suffix: str, exact: bool
) -> list[RowOptions]:
    columns, given = option_columns(layout, headings, suffix)
    rows = [RowOptions([line.cells[column] for column in columns], given) for line in lines]
    if columns and not exact:
        _drop_spare_columns(rows)
    for column in layout.columns("options" + suffix):
        cells = column_of(lines, column)
        separator = usual_separator(filled(cells[:200]))
        rows = [
            parse_cell(cell, separator) if cell.strip() else row
            for cell, row in zip(cells, rows, strict=True)
        ]
    return rows if exact else _without_prefixes(rows)


def answer_and_wrong_options(lines: Sequence[Line], layout: Layout, answer: int) -> list[RowOptions]:
    rows = []
    for line in lines:
        cells = filled(line.cells[column] for column in layout.columns("wrong_option"))
        wrong = [text for cell in cells for text in (parse_list(cell) or RowOptions([cell])).texts]
        rows.append(RowOptions([line.cells[answer], *wrong], flagged=[0]))
    return rows


def _drop_spare_columns(rows: list[RowOptions]) -> None:
    """An empty last option is a fault where most rows fill that column, and no option where they do not."""
    used = [max((at for at, text in enumerate(row.texts, 1) if text.strip()), default=0) for row in rows]
    counts = Counter(filter(None, used))
    if counts.total() >= ENOUGH_ROWS:
        usual = max(counts, key=lambda count: (counts[count], count))
        for row, count in zip(rows, used, strict=True):
            del row.texts[max(usual, count) :]


def _without_prefixes(rows: list[RowOptions]) -> list[RowOptions]:
    """“A. Smith, B. Jones” and “1. Mai, 2. Juni” lose their first part only where most rows have labels."""
    stripped: list[RowOptions | None] = [None] * len(rows)
    for at, row in enumerate(rows):
        if row.texts and leading_label(row.texts[0] or "A)"):
            stripped[at] = without_labels(row)
            rows[at] = row if stripped[at] else with_misplaced_labels(row)
    mostly = (len(rows) - stripped.count(None)) * 2 > sum(any(row.texts) for row in rows)
    return [
        plain if plain and (mostly or all(_is_bracketed(text) for text in filled(row.texts))) else row
        for row, plain in zip(rows, stripped, strict=True)
    ]


def _is_bracketed(text: str) -> bool:
    return any(bracket in text[:6] for bracket in ")）]】")
