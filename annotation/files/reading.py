"""Reading a file of questions."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from annotation.checks.findings import Finding
from annotation.checks.translation import gettext as _
from annotation.core.answer_formats import TRUE_FALSE
from annotation.core.kinds import Kind
from annotation.files.errors import NoQuestions, Refusal, excerpt
from annotation.files.formats.opening import Opened, open_file
from annotation.files.layout.detection import detect, detect_roles, find_options_inside
from annotation.files.layout.header_row import find_header, read_headings
from annotation.files.layout.names import defaults_from_names
from annotation.files.layout.option_rows import doubt_of_option_rows, gather_options
from annotation.files.layout.own_columns import NamedColumns, keep_columns, partial_layout
from annotation.files.layout.roles import EXTRA, IGNORE, KEY_ROLES, OPTION_ROLES, Layout, from_mapping
from annotation.files.layout.sheet import Sheet
from annotation.files.pairing import pair_sheets
from annotation.files.rows import Reading, ReadOptions, Row
from annotation.files.tables import Table


def read_file(path: Path, options: ReadOptions | None = None, *, name: str = "") -> Reading:
    """Every item in the file, or a Refusal. `name` is an upload's original file name."""
    options = options or ReadOptions()
    opened = open_items(path, options, name)
    try:
        return _read(opened, options)
    except Refusal:
        opened.close()
        raise


def open_items(path: Path, options: ReadOptions, name: str) -> Opened:
    """The file's tables, each with one row for an item."""
    opened = open_file(path, options, name)
    for table in opened.tables:
        notes = gather_options(table)
        table.notes += notes
        opened.notes += notes
    return opened


def _read(opened: Opened, options: ReadOptions) -> Reading:
    reading = Reading(notes=list(opened.notes), close=opened.close)
    passed_over: list[NoQuestions] = []
    read: dict[Sheet, list[Row]] = {}
    notes: list[list[str]] = []
    for table in opened.tables:
        reading.named.update(NamedColumns(table, options.columns).headers.values())
        layout = layout_of(table, options)
        if layout.skip:
            cause = (
                layout.problem() if table.key not in options.mappings else _("It was marked to be skipped.")
            )
            passed_over.append(NoQuestions(table.place(), cause))
            notes.append([_passed_over_note(table, cause)])
            continue
        if problem := layout.problem():
            raise Refusal(table.place(layout.header_row), problem)
        sheet = Sheet(table, layout, options)
        if sheet.keys.doubt:
            raise sheet.keys.doubt
        read[sheet] = list(rows_of(sheet, opened))
        notes.append(sheet.notes)
        reading.new_tags |= sheet.new_tags
    join_sheets(read)
    reading.rows += chain.from_iterable(read.values())
    reading.notes += chain.from_iterable(notes)
    if not reading.rows and len(passed_over) == len(opened.tables):
        raise passed_over[0]
    if not reading.rows:
        raise NoQuestions(opened.file, _("There are no items under the header. Fill in a row for each."))
    return reading


def join_sheets(read: dict[Sheet, list[Row]]) -> None:
    """Keys are judged after pairing, since one sheet may hold them for both."""
    pair_sheets(read)
    for sheet, rows in read.items():
        sheet.note_odd_keys(rows)


def _passed_over_note(table: Table, cause: str) -> str:
    note = _("%(place)s: Not read (rows: %(count)d; the first is “%(text)s”). %(cause)s")
    first = excerpt(" ".join(table.lines[0].cells))
    return note % {
        "place": table.place(),
        "count": len(table.lines) - table.keyed,
        "text": first,
        "cause": cause,
    }


def layout_of(table: Table, options: ReadOptions) -> Layout:
    """The user's mapping, else the detected one, in which a sheet with no sign of questions is skipped."""
    if mapping := options.mappings.get(table.key):
        return _mapped_layout(table, mapping, options)
    layout = _detected(table, options)
    if options.kind and layout.kind != options.kind:
        return _of_another_kind(layout, options.kind)
    if doubt := table.doubt or doubt_of_option_rows(table, layout):
        # The browser offers these roles, and a guess must not become the key by one more click.
        layout.roles = [EXTRA if role in KEY_ROLES else role for role in layout.roles]
        layout.doubt = layout.doubt or doubt
    if layout.problem() and not table.below(layout.header_row):
        layout.skip, layout.doubt = (
            True,
            _("There are no items under the header. Fill in a row for each."),
        )
    elif layout.problem() and not layout.doubt:
        header_row = find_header(table)
        named = {heading.field for heading in read_headings(table, header_row) if not heading.loose}
        layout.skip = "question" not in named if table.keyed else header_row is None
    return layout


def _detected(table: Table, options: ReadOptions) -> Layout:
    named = NamedColumns(table, options.columns)
    seen = named.for_detection(options.kind or detect(table).kind, options.tags) if named.headers else table
    layout = detect(seen, options.language, options.kind)
    if named.headers and named.line and layout.header_row is None:
        layout = detect_roles(seen, named.line.number, options.language, layout.kind)
    if options.update and layout.problem() and not (layout.asking() and layout.columns(*OPTION_ROLES)):
        layout = partial_layout(seen, options.kind or layout.kind) or layout
    keep_columns(table, layout, options.tags)
    named.apply(layout, options.tags)
    _allow_bare_statements(layout, options)
    return layout


def _mapped_layout(table: Table, mapping: Mapping[str, Any], options: ReadOptions) -> Layout:
    layout = from_mapping(mapping, table, options.kind or detect(table).kind)
    if not layout.roles:
        header_row = (
            layout.header_row if "header_row" in mapping else detect(table, "", layout.kind).header_row
        )
        layout, skip = detect_roles(table, header_row, options.language, layout.kind), layout.skip
        layout.skip = skip
        keep_columns(table, layout, options.tags)
    find_options_inside(table, layout)
    _allow_bare_statements(layout, options)
    layout.partial = options.update and bool(layout.columns("id", "external_id") and layout.problem())
    return layout


def _allow_bare_statements(layout: Layout, options: ReadOptions) -> None:
    """A statement's translation needs neither options nor an answer."""
    if options.translations and TRUE_FALSE.code in options.formats and layout.header_row is not None:
        layout.answers_stand_alone = True


def _of_another_kind(found: Layout, kind: Kind) -> Layout:
    layout = Layout(found.header_row, [IGNORE] * len(found.roles), kind=kind)
    if found.problem():
        layout.skip = True
    else:
        cause = _(
            "This holds %(found)s, but the project is one of %(wanted)s. Import it into another project."
        )
        layout.doubt = cause % {"found": _(found.kind.label).lower(), "wanted": _(kind.label).lower()}
    return layout


def defaults_of(table: Table, opened: Opened, kind: Kind) -> dict[str, str]:
    # The one list in a JSON file is named for what it is, not for a dance.
    is_sole_list = table.keyed and sum(other.file == table.file for other in opened.tables) == 1
    suggested = defaults_from_names(table.file, "" if is_sole_list else table.sheet)
    return {name: text for name, text in suggested.items() if name in ("country", "language", *kind.axes)}


def rows_of(sheet: Sheet, opened: Opened) -> Iterator[Row]:
    table = sheet.table
    for row in sheet.rows(defaults_of(table, opened, sheet.layout.kind)):
        _attach_picture(row, sheet, opened)
        yield row
    for number in sorted(table.pictures.keys() - {line.number for line in sheet.lines}):
        sheet.notes.append(
            _("%(place)s: A picture lies here, on no item's row.") % {"place": table.place(number)}
        )


def _attach_picture(row: Row, sheet: Sheet, opened: Opened) -> None:
    record = row.record
    if pictures := sheet.table.pictures.get(row.number):
        row.picture = pictures[0]
        record.image = record.image or row.picture.name
        if any(picture.name != row.picture.name for picture in pictures):
            sheet.notes.append(
                _("%(place)s: Only the first of this row's pictures is used.") % {"place": row.place}
            )
    elif record.image:
        found = opened.find_picture(sheet.table, record.image)
        if len(found) == 1:
            row.picture = found[0]
            return
        message_id = "image-ambiguous" if found else "image-not-found"
        row.findings.append(Finding("image-missing", "image", message_id, {"name": excerpt(record.image)}))
