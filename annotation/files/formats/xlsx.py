"""What calamine leaves out of an XLSX: formulas, error values, formats and pictures."""

import io
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse

from annotation.files.formats.archive import Archive
from annotation.files.formats.number_formats import BUILT_IN, PLAIN, UNKNOWN, show_number
from annotation.files.formats.rich_text import Run, show_runs
from annotation.files.pictures import embedded
from annotation.files.tables import Mark, Table

TRANSLATING = re.compile(r"TRANSLATE\(", re.IGNORECASE)
_WORTH_PARSING = re.compile(rb'<(\w+:)?f[ >]| t="e"| vm="')
_STYLED = re.compile(rb"<(\w+:)?(vertAlign val=.su|strike(/>| />| val=.[1t]))")
_REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]+)")
# The style of a cell that is neither text nor empty.
_NUMBER_STYLE = re.compile(rb""" s=["'](\d+)["'](?! t="s"| t="inlineStr"| ?/>)""")


class _Cell(NamedTuple):
    number: int
    column: int
    element: Element


def add_details(archive: Archive, tables: dict[str, Table]) -> None:
    parts = _related(archive, "xl/workbook.xml")
    formats = _number_formats(archive)
    cell_pictures = _cell_pictures(archive)
    styled = _styled_strings(archive)
    for sheet in _xml(archive, "xl/workbook.xml").iterfind(".//{*}sheet"):
        table, part = tables.get(sheet.get("name", "")), parts.get(_attribute(sheet, "id"))
        if table is None or part is None:
            continue
        xml = archive.read(part)
        if styled or _STYLED.search(xml):
            _show_styled(table, xml, styled)
        if _uses(formats, xml) or _WORTH_PARSING.search(xml):
            for number, picture in _mark_cells(table, xml, formats, cell_pictures):
                _add_picture(archive, table, number, picture)
        for number, picture in _floating_pictures(archive, part):
            _add_picture(archive, table, number, picture)


def _add_picture(archive: Archive, table: Table, number: int, part: str) -> None:
    table.pictures.setdefault(number, []).append(embedded(archive.picture(part).read, part))


def _xml(archive: Archive, part: str) -> Element:
    return fromstring(archive.read(part)) if part in archive.members else Element("absent")


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")


def _related(archive: Archive, part: str) -> dict[str, str]:
    """The parts that a part refers to, by id. Links to anything outside the file are left out."""
    folder, name = posixpath.split(part)
    targets = {
        link.get("Id", ""): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        for link in _xml(archive, f"{folder}/_rels/{name}.rels")
    }
    return {key: target for key, target in targets.items() if target in archive.members}


def _number_formats(archive: Archive) -> dict[str, str]:
    styles = _xml(archive, "xl/styles.xml")
    custom = {
        entry.get("numFmtId", ""): entry.get("formatCode", "") for entry in styles.iterfind(".//{*}numFmt")
    }
    known = {str(number): code for number, code in BUILT_IN.items()} | custom
    codes = [known.get(style.get("numFmtId", "0"), UNKNOWN) for style in styles.iterfind("{*}cellXfs/{*}xf")]
    return {str(style): code for style, code in enumerate(codes) if code.lower() not in PLAIN}


def _uses(formats: dict[str, str], xml: bytes) -> bool:
    """Parsing a sheet is slow, and most have no formatted number. A cell with no style has style 0."""
    styles = {"0", *map(bytes.decode, _NUMBER_STYLE.findall(xml))} if formats else set()
    return not styles.isdisjoint(formats)


def _cells(xml: bytes) -> Iterator[_Cell]:
    number = 0
    for _event, row in iterparse(io.BytesIO(xml)):
        if row.tag.endswith("}row"):
            number, column = int(row.get("r", number + 1)), -1
            for element in row:
                reference = _REFERENCE.fullmatch(element.get("r", ""))
                column = _column(reference[1]) if reference else column + 1
                yield _Cell(number, column, element)
            row.clear()


def _styled_strings(archive: Archive) -> dict[str, list[Run]]:
    """By index, the shared strings that are in several fonts, if any is raised, lowered or struck out."""
    part = "xl/sharedStrings.xml"
    if part not in archive.members or not _STYLED.search(xml := archive.read(part)):
        return {}
    return {str(at): runs for at, text in enumerate(fromstring(xml)) if (runs := _runs(text))}


def _runs(text: Element) -> list[Run]:
    runs: list[Run] = []
    for run in text.iterfind(".//{*}r"):
        strike, align = run.find("{*}rPr/{*}strike"), run.find("{*}rPr/{*}vertAlign")
        style = "" if align is None else align.get("val", "")
        is_struck = strike is not None and strike.get("val", "1") in ("1", "true")
        runs.append((run.findtext("{*}t", ""), "strike" if is_struck else style))
    return runs


def _show_styled(table: Table, xml: bytes, styled: dict[str, list[Run]]) -> None:
    rows = {line.number: line.cells for line in table.lines}
    for number, column, cell in _cells(xml):
        runs = styled.get(cell.findtext("{*}v", ""), []) if cell.get("t") == "s" else _runs(cell)
        show_runs(table, number, rows.get(number, []), column, runs)


def _column(letters: str) -> int:
    return ord(letters[-1]) - ord("A") + (26 * (_column(letters[:-1]) + 1) if letters[1:] else 0)


def _mark_cells(
    table: Table, xml: bytes, formats: dict[str, str], pictures: dict[str, str]
) -> Iterator[tuple[int, str]]:
    """Marks and mends the table's cells, and yields the pictures that lie inside cells."""
    rows = {line.number: line.cells for line in table.lines}
    shared: dict[str, bool] = {}
    for number, column, element in _cells(xml):
        children = {child.tag.rpartition("}")[2]: child for child in element}
        value = children["v"].text or "" if "v" in children else ""
        kind = element.get("t", "n")
        if picture := pictures.get(element.get("vm", "")):
            yield number, picture
            continue
        if mark := Mark.ERROR if kind == "e" else _formula_mark(children.get("f"), value, kind, shared):
            table.marks.setdefault(number, {}).setdefault(column, mark)
        if value and number in rows and column < table.width:
            if kind == "e":
                rows[number][column] = value
            elif kind == "n" and (code := formats.get(element.get("s", "0"))):
                show_number(table, number, rows[number], column, float(value), code)


def _formula_mark(formula: Element | None, value: str, kind: str, shared: dict[str, bool]) -> Mark | None:
    if formula is None:
        return None
    group = formula.get("si", "")
    if formula.text:
        shared[group] = bool(TRANSLATING.search(formula.text))
    if not value and kind != "str":
        return Mark.UNCALCULATED
    return Mark.TRANSLATED if shared.get(group) else None


def _floating_pictures(archive: Archive, sheet: str) -> Iterator[tuple[int, str]]:
    for drawing in _related(archive, sheet).values():
        if "/drawings/" not in drawing or not drawing.endswith(".xml"):
            continue
        media = _related(archive, drawing)
        for anchor in _xml(archive, drawing):
            top = int(anchor.findtext("{*}from/{*}row") or 0)
            # A picture placed by hand often overlaps the rows above and below its own.
            middle = (top + int(anchor.findtext("{*}to/{*}row") or top)) // 2
            for image in anchor.iterfind(".//{*}blip"):
                if part := media.get(_attribute(image, "embed")):
                    yield middle + 1, part


def _cell_pictures(archive: Archive) -> dict[str, str]:
    """Excel's “Place in cell”: from a cell's `vm`, through three lists, to the picture's part."""
    media = _related(archive, "xl/richData/richValueRel.xml")
    if not media:
        return {}
    parts = [media.get(_attribute(link, "id"), "") for link in _xml(archive, "xl/richData/richValueRel.xml")]
    by_position = {str(position): part for position, part in enumerate(parts)}
    values = [value.findtext("{*}v", "") for value in _xml(archive, "xl/richData/rdrichvalue.xml")]
    metadata = _xml(archive, "xl/metadata.xml")
    blocks = [int(block.get("i", 0)) for block in metadata.iterfind("{*}futureMetadata//{*}rvb")]
    return {
        str(vm): by_position.get(values[blocks[int(entry.get("v", 0))]], "")
        for vm, entry in enumerate(metadata.iterfind("{*}valueMetadata//{*}rc"), 1)
    }
