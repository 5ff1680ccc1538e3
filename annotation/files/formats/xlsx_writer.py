"""Writing XLSX: typed string cells, every character kept, no clock in the bytes.

openpyxl writes the workbook and its header rows. Other rows are streamed in, at a fraction of the cost.
"""

import io
import math
import re
import zipfile
from collections.abc import Iterable, Sequence
from typing import IO, Any, NamedTuple

from annotation.files.tables import column_letter

Cell = str | int | float | None

# What XML cannot hold or would change, the underscore of text that looks like an escape, and a cell
# of nothing but spaces, which openpyxl does not mark as worth keeping.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=[xX][0-9A-Fa-f]{4})|\A[ \t\n](?=\s*\Z)")
_TIMES = re.compile(rb"<dcterms:(created|modified)\b.*?</dcterms:\1>")
_WIDE_COLUMNS = (
    *("question", "explanation", "prompt", "norm", "good_reply"),
    *("message", "note", "source_passage"),
)
_END_OF_ROWS = b"</sheetData>"


class Worksheet(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    typed_as_text: bool = False


def write_workbook(sheets: Sequence[Worksheet], stream: IO[bytes]) -> None:
    parts = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets, 1)}
    with zipfile.ZipFile(_headers_only(sheets)) as source, zipfile.ZipFile(stream, "w") as target:
        for name in source.namelist():
            entry = zipfile.ZipInfo(name)
            entry.compress_type, entry.create_system = zipfile.ZIP_DEFLATED, 0
            content = source.read(name)
            with target.open(entry, "w") as part:
                if name in parts:
                    _write_rows(content, parts[name], part)
                else:
                    part.write(_TIMES.sub(b"", content))


def _headers_only(sheets: Sequence[Worksheet]) -> io.BytesIO:
    from openpyxl import Workbook

    workbook = Workbook(write_only=True)
    for sheet in sheets:
        _write_header(workbook.create_sheet(sheet.title), sheet)
    workbook.save(stream := io.BytesIO())
    return stream


def _write_header(target: Any, sheet: Worksheet) -> None:
    from openpyxl.cell import Cell as TypedCell
    from openpyxl.styles import Font

    target.freeze_panes = "A2"
    cells = []
    for column, name in enumerate(sheet.header):
        dimension = target.column_dimensions[column_letter(column)]
        dimension.width = 60 if name.lower().removesuffix("_en") in _WIDE_COLUMNS else 20
        if sheet.typed_as_text:
            dimension.number_format = "@"
        cell: Any = TypedCell(target, row=1, column=1)
        # Assigning to `value` would make a formula of "=1+1".
        cell._value, cell.data_type, cell.font = _escaped(name), "s", Font(bold=True)
        cells.append(cell)
    target.append(cells)


def _write_rows(with_header: bytes, sheet: Worksheet, part: IO[bytes]) -> None:
    head, tail = with_header.split(_END_OF_ROWS)
    part.write(head)
    letters: list[str] = []
    for number, row in enumerate(sheet.rows, 2):
        letters += map(column_letter, range(len(letters), len(row)))
        cells = [
            _cell(f"{letter}{number}", value)
            for letter, value in zip(letters, row, strict=False)
            if value is not None and value != ""
        ]
        part.write(f'<row r="{number}">{"".join(cells)}</row>'.encode())
    part.write(_END_OF_ROWS + tail)


def _cell(place: str, value: Cell) -> str:
    if isinstance(value, bool):
        return f'<c r="{place}" t="b"><v>{value:d}</v></c>'
    if isinstance(value, int | float):
        return f'<c r="{place}" t="n"><v>{value:.16g}</v></c>' if math.isfinite(value) else ""
    text = str(value)
    if "_" in text or not text.isprintable():
        text = _escaped(text)
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _escaped(text: str) -> str:
    """In the spreadsheet's own `_xHHHH_` form. XML escaping is a separate step."""
    return _UNSAFE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
