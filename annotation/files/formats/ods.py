"""What calamine leaves out of an ODS: formulas, cells as shown, and pictures."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

from annotation.files.formats.archive import Archive
from annotation.files.formats.number_formats import take_shown
from annotation.files.formats.rich_text import Run, show_runs
from annotation.files.formats.xlsx import TRANSLATING
from annotation.files.pictures import embedded
from annotation.files.tables import Mark, Table

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
LINK = "{http://www.w3.org/1999/xlink}href"
# The last choice is a number that is shown in another way than it is stored.
_WORTH_PARSING = re.compile(rb':(?:formula=|image |time-value=|value="([^"]*)"(?![^<>]{0,500}><text:p>\1<))')


def add_details(archive: Archive, tables: dict[str, Table]) -> None:
    xml = archive.read("content.xml")
    styles = _text_styles(xml) if b":span " in xml else {}
    if not (styles or _WORTH_PARSING.search(xml)):
        return
    rows = {(name, line.number): line.cells for name, table in tables.items() for line in table.lines}
    last = {name: table.lines[-1].number for name, table in tables.items() if table.lines}
    for sheet, number, column, cell in _cells(xml, last):
        if sheet not in tables:
            continue
        table, cells = tables[sheet], rows.get((sheet, number), [])
        if TRANSLATING.search(cell.get(TABLE + "formula", "")):
            table.marks.setdefault(number, {})[column] = Mark.TRANSLATED
        if (kind := cell.get(OFFICE + "value-type")) in ("float", "percentage", "currency", "time"):
            shown = _shown(cell)
            for repeat in range(column, min(column + _repeats(cell, "columns"), len(cells))):
                if kind == "time":
                    cells[repeat] = shown or cells[repeat]
                elif shown or kind != "float":
                    take_shown(table, number, cells, repeat, float(cell.get(OFFICE + "value", 0)), shown)
        elif styles and (runs := _runs(cell, styles)):
            for repeat in range(column, min(column + _repeats(cell, "columns"), len(cells))):
                show_runs(table, number, cells, repeat, runs)
        for image in cell.iterfind(".//{*}image"):
            if (part := image.get(LINK, "")) in archive.members:
                table.pictures.setdefault(number, []).append(embedded(archive.picture(part).read, part))


def _text_styles(xml: bytes) -> dict[str, str]:
    """By name, the styles that raise, lower or strike out. They come before the first table."""
    styles, name = {}, ""
    for _event, element in iterparse(io.BytesIO(xml), events=("start",)):
        if element.tag == TABLE + "table":
            break
        name = element.get(STYLE + "name", name)
        position = element.get(STYLE + "text-position", "0")
        if element.get(STYLE + "text-line-through-style", "none") != "none":
            styles[name] = "strike"
        elif not position.startswith("0"):
            styles[name] = "subscript" if position.startswith(("sub", "-")) else "superscript"
    return styles


def _runs(cell: Element, styles: dict[str, str]) -> list[Run]:
    runs: list[Run] = []
    for space in cell.iterfind("{*}p//{*}s"):
        space.text = " " * min(int(space.get(TEXT + "c", 1)), 100)
    for paragraph in cell.iterfind("{*}p"):
        runs.append(("\n" * bool(runs) + (paragraph.text or ""), ""))
        for part in paragraph:
            style = styles.get(part.get(TEXT + "style-name", ""), "")
            runs += [("".join(part.itertext()), style), (part.tail or "", "")]
    return runs


def _shown(cell: Element) -> str:
    """The file holds each cell's text beside its value. A run of spaces is an element."""
    for space in cell.iterfind("{*}p//{*}s"):
        space.text = " "
    return re.sub(
        " +", " ", "".join(text for part in cell.iterfind("{*}p") for text in part.itertext())
    ).strip()


def _repeats(element: Element, what: str) -> int:
    return int(element.get(f"{TABLE}number-{what}-repeated", 1))


def _cells(xml: bytes, last: dict[str, int]) -> Iterator[tuple[str, int, int, Element]]:
    """`last` is each sheet's last filled row. Empty rows are repeated to the end of the sheet."""
    sheet, number = "", 1
    for event, element in iterparse(io.BytesIO(xml), events=("start", "end")):
        if event == "start" and element.tag == TABLE + "table":
            sheet, number = element.get(TABLE + "name", ""), 1
        elif event == "end" and element.tag == TABLE + "table-row":
            after = number + _repeats(element, "rows")
            for repeat in (number, *range(number + 1, min(after, last.get(sheet, 0) + 1))):
                column = 0
                for cell in element:
                    yield sheet, repeat, column, cell
                    column += _repeats(cell, "columns")
            number = after
            element.clear()
