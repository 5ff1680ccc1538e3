"""XLSX, XLS and ODS: calamine's values, then what only the file's own XML tells."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from annotation.checks.translation import gettext as _
from annotation.files import limits
from annotation.files.errors import Refusal, excerpt
from annotation.files.formats import ods, xlsx
from annotation.files.formats.archive import Archive
from annotation.files.formats.number_formats import show_number
from annotation.files.formats.rich_text import show_runs
from annotation.files.tables import Mark, Table, column_letter

SECONDS = 180
_SCRIPT = Path(__file__).with_name("calamine_process.py")


def read_workbook(data: bytes, archive: Archive | None, blank: Table) -> list[Table]:
    """`archive` is the same bytes as a ZIP, for the formats that are one."""
    if archive:
        xml_size = sum(entry.file_size for name, entry in archive.members.items() if "media/" not in name)
        limits.require_size(xml_size, limits.MAX_UNPACKED_TABLE_BYTES, blank.file)
    sheets = _sheets(data, blank.file)
    limits.require_at_most(len(sheets), limits.MAX_SHEETS, "sheets", blank.file)
    tables = [_table(sheet, blank) for sheet in sheets]
    if archive:
        details = ods if "content.xml" in archive.members else xlsx
        try:
            details.add_details(archive, {table.sheet: table for table in tables})
        except (ParseError, ValueError, LookupError) as error:
            raise _unreadable(blank.file, str(error)) from error
    for sheet, table in zip(sheets, tables, strict=True):
        _fill_merged_cells(table, sheet["merged"])
    return tables


def _sheets(data: bytes, file: str) -> list[dict[str, Any]]:
    command = [sys.executable, "-P", str(_SCRIPT), str(limits.MAX_CELLS)]
    try:
        result = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS, check=False)
    except subprocess.TimeoutExpired as error:
        raise _unreadable(file, _("reading it takes too long")) from error
    if result.returncode == 0:
        limits.require_size(len(result.stdout), limits.MAX_UNPACKED_TABLE_BYTES, file)
        return [json.loads(line) for line in result.stdout.splitlines()]
    complaint = result.stderr.decode(errors="replace").strip()
    if "PasswordError" in complaint or "EncryptedPackage".encode("utf-16-le") in data:
        raise Refusal(file, _("This workbook has a password. Save a copy without one."))
    if any(sign in complaint for sign in ("limit exceeded", "memory allocation", "MemoryError")):
        cause = _(
            "A sheet is too large, or has a stray cell far from the rest. Copy the table to a new workbook."
        )
        raise Refusal(file, cause)
    raise _unreadable(file, complaint.rpartition("Error: ")[2])


def _unreadable(file: str, reason: str) -> Refusal:
    cause = _("This is not a workbook that can be read (%(reason)s). Open it and save it again as XLSX.")
    return Refusal(file, cause % {"reason": excerpt(reason)})


def _table(sheet: dict[str, Any], blank: Table) -> Table:
    table = replace(blank, sheet=sheet["name"], lines=[], marks={}, numbers={}, pictures={}, notes=[])
    if cause := limits.unstorable(table.sheet):
        raise Refusal(blank.file, cause)
    if end := sheet.get("end"):
        cause = _("Cells reach as far as %(cell)s, which is over %(limit)s cells. Delete the stray ones.")
        cell = f"{column_letter(end[1])}{end[0] + 1}"
        raise Refusal(table.place(), cause % {"cell": cell, "limit": f"{limits.MAX_CELLS:,}"})
    for number, column in sheet["dates"]:
        table.marks.setdefault(number, {})[column] = Mark.DATE
    if sheet["hidden"] and sheet["rows"]:
        table.notes.append(_("%(place)s: This sheet is hidden in the workbook.") % {"place": table.place()})
    rows = dict(sheet["rows"])
    for code, numbers in sheet["formatted"].values():
        for number, column, value in numbers:
            if column < len(rows.get(number, ())):
                show_number(table, number, rows[number], column, value, code)
    for number, column, runs in sheet["runs"]:
        show_runs(table, number, rows.get(number, []), column, runs)
    return table.fill(sheet["rows"])


def _fill_merged_cells(table: Table, ranges: list[list[list[int]]]) -> None:
    """A cell merged over several rows, such as a dance or a picture, belongs to each of them."""
    cells = {line.number: line.cells for line in table.lines}
    budget = limits.MAX_CELLS
    for (top, column), (bottom, _right) in ranges:
        if top + 1 not in cells or column >= table.width:
            continue
        budget -= max(bottom - top, 0)
        if budget < 0:
            raise _unreadable(table.file, _("its merged cells overlap"))
        pictures = table.pictures.get(top + 1) if not cells[top + 1][column] else None
        for number in range(top + 2, bottom + 2):
            if number in cells:
                cells[number][column] = cells[number][column] or cells[top + 1][column]
                if pictures:
                    table.pictures.setdefault(number, pictures)
