"""Pictures that are written into cells as base64."""

import base64
import binascii
import re
from functools import partial

from annotation.checks.translation import gettext as _
from annotation.files import limits
from annotation.files.errors import Refusal
from annotation.files.layout.header_row import find_header, read_headings
from annotation.files.layout.sides import fields
from annotation.files.pictures import Picture, embedded
from annotation.files.tables import Line, Table, column_letter

SHORTEST = 64
# How JPEG, PNG, GIF and WebP files begin, or a data URL. The cell may be a list of pictures.
_START = r"(?:data:image/[\w.+-]+;base64,|(?=/9j/|iVBORw0KGgo|R0lGOD|UklGR))"
_CELL = re.compile(rf"""\s*(?:\[\s*)?(?:b?['"])?{_START}[A-Za-z0-9+/]{{40}}""")
_PICTURE = re.compile(rf"{_START}([A-Za-z0-9+/\r\n]+)")


def take_pictures(table: Table) -> None:
    """Each such cell is left with its picture's name."""
    found = [
        (line, column)
        for line in table.lines
        for column, cell in enumerate(line.cells)
        if len(cell) > SHORTEST and _CELL.match(cell)
    ]
    if not found:
        return
    headings = read_headings(table, find_header(table))
    taken: dict[int, list[Line]] = {}
    for line, column in found:
        if headings[column].field in ("option", "options", "question"):
            cause = _("Column %(column)s holds a picture where text is needed. Give the text instead.")
            raise Refusal(table.place(line.number), cause % {"column": column_letter(column)})
        pictures = [_decode(text, table.place(line.number)) for text in _PICTURE.findall(line.cells[column])]
        table.pictures.setdefault(line.number, []).extend(pictures)
        line.cells[column] = pictures[0].name
        taken.setdefault(column, []).append(line)
    for column, lines in taken.items():
        for naming in fields(headings, "number", "id"):
            _share(table, column, naming, lines)


def _share(table: Table, column: int, naming: int, lines: list[Line]) -> None:
    """VLMEvalKit writes a picture once. Other rows have that row's index in its place."""
    owners = {line.cells[naming]: line for line in lines if line.cells[naming]}
    for line in table.lines:
        if owner := owners.get(line.cells[column]):
            table.pictures[line.number] = table.pictures[owner.number]
            line.cells[column] = owner.cells[column]


def _decode(text: str, place: str) -> Picture:
    limits.require_size(len(text) * 3 // 4, limits.MAX_PICTURE_BYTES, place)
    try:
        return embedded(partial(bytes, base64.b64decode(text + "==")))
    except binascii.Error as error:
        cause = _("This picture's base64 is cut short. Use the file as it was before a spreadsheet saved it.")
        raise Refusal(place, cause) from error
