"""What a file looks like to the reader, for the user to confirm or correct before an import."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from annotation.checks.translation import gettext as _
from annotation.files.errors import Refusal, excerpt
from annotation.files.formats.opening import Opened
from annotation.files.layout.header_row import header_texts
from annotation.files.layout.roles import Layout
from annotation.files.layout.sheet import Sheet
from annotation.files.reading import defaults_of, join_sheets, layout_of, open_items, rows_of
from annotation.files.rows import ReadOptions, Row
from annotation.files.tables import Table, column_letter, column_of, filled

PREVIEW_ROWS = 5
SAMPLE_CELLS = 3


class Column(NamedTuple):
    letter: str
    header: str
    samples: list[str]
    role: str


@dataclass(slots=True)
class SheetView:
    """`read_file` succeeds when no sheet has a `problem`."""

    key: str
    place: str
    columns: list[Column]
    mapping: dict[str, Any]
    defaults: dict[str, str]
    row_count: int
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problem: str = ""
    # How many of its rows have a passage.
    passages: int = 0


def inspect_file(path: Path, options: ReadOptions | None = None, *, name: str = "") -> list[SheetView]:
    options = options or ReadOptions()
    with closing(open_items(path, options, name)) as opened:
        read: dict[Sheet, list[Row]] = {}
        views = [_view(table, opened, options, read) for table in opened.tables]
        join_sheets(read)
        by_table = {id(table): view for table, view in zip(opened.tables, views, strict=True)}
        for sheet, rows in read.items():
            view = by_table[id(sheet.table)]
            view.rows, view.row_count = rows[:PREVIEW_ROWS], len(rows)
            view.notes += sheet.notes
            view.passages = sum(bool(row.record.passage) for row in rows)
        if not any(view.rows or view.problem for view in views):
            # Nothing would be imported, so the largest sheet is offered for the user to map.
            view, table = max(zip(views, opened.tables, strict=True), key=lambda pair: pair[0].row_count)
            view.mapping["skip"] = False
            view.problem = layout_of(table, options).problem() or _(
                "No sheet that is read has an item in it."
            )
        return views


def _view(table: Table, opened: Opened, options: ReadOptions, read: dict[Sheet, list[Row]]) -> SheetView:
    try:
        layout = layout_of(table, options)
    except Refusal as refusal:
        layout = layout_of(table, ReadOptions(options.language, kind=options.kind, tags=options.tags))
        layout.doubt, layout.skip = refusal.cause, False
    lines = table.below(layout.header_row)
    headers = header_texts(table, layout.header_row)
    columns = [
        Column(column_letter(at), excerpt(headers[at]), _samples(column_of(lines[:100], at)), role)
        for at, role in enumerate(layout.roles)
    ]
    view = SheetView(
        table.key,
        table.place(),
        columns,
        layout.as_mapping(),
        defaults_of(table, opened, layout.kind),
        len(lines),
    )
    view.notes = list(table.notes)
    if not layout.skip:
        view.problem = layout.problem() or _read_all(table, layout, opened, options, read)
    return view


def _samples(cells: list[str]) -> list[str]:
    return [excerpt(cell) for cell in filled(cells)[:SAMPLE_CELLS]]


def _read_all(
    table: Table, layout: Layout, opened: Opened, options: ReadOptions, read: dict[Sheet, list[Row]]
) -> str:
    """Every row is read, so that a fault far down is known before the import starts."""
    try:
        sheet = Sheet(table, layout, options)
        read[sheet] = list(rows_of(sheet, opened))
    except Refusal as refusal:
        return str(refusal)
    return str(sheet.keys.doubt or "")
