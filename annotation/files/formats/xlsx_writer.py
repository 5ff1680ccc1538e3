"""Writing XLSX: text in string cells, never formulas or links, and no clock in the bytes."""

import math
import tempfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import IO, Any, NamedTuple

from annotation.checks.translation import gettext as _
from annotation.files.errors import Refusal

Cell = str | int | float | None

CREATED = datetime(2000, 1, 1)
# What a cell is sure to hold. Excel allows 32,767 characters, but a letter of Adlam counts twice.
SURE_LENGTH = 16_000
TOO_LONG = -2
_WIDE_COLUMNS = (
    *("question", "explanation", "prompt", "norm", "good_reply"),
    *("message", "note", "source_passage"),
)


class Worksheet(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    typed_as_text: bool = False
    # Text that is too long for a cell is refused. Otherwise it is cut, and the cell says so.
    lossless: bool = False


def write_workbook(sheets: Sequence[Worksheet], stream: IO[bytes]) -> None:
    # Every process imports this module, and few of them write a workbook.
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    try:
        # Rows wait in files, not in memory. The folder takes them away if the writing fails.
        with (
            tempfile.TemporaryDirectory() as folder,
            Workbook(stream, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as workbook,
        ):
            workbook.set_properties({"created": CREATED})
            for sheet in sheets:
                _write_sheet(workbook, sheet)
    except FileCreateError as error:
        # The OSError inside, so that a full disk is reported as one.
        raise error.args[0] from None


def _write_sheet(workbook: Any, sheet: Worksheet) -> None:
    target, bold = workbook.add_worksheet(sheet.title), workbook.add_format({"bold": True})
    typed = workbook.add_format({"num_format": "@"}) if sheet.typed_as_text else None
    target.freeze_panes(1, 0)
    for column, name in enumerate(sheet.header):
        width = 60 if name.lower().removesuffix("_en") in _WIDE_COLUMNS else 20
        target.set_column(column, column, width, typed)
        target.write_string(0, column, name, bold)
    for number, row in enumerate(sheet.rows, 1):
        for column, value in enumerate(row):
            fault = _write_cell(target, number, column, value)
            if fault == TOO_LONG and not sheet.lossless:
                note = _("[Cut here, because an XLSX cell holds no more.]")
                fault = _write_cell(target, number, column, f"{str(value)[:SURE_LENGTH]} {note}")
            if fault:
                cause = _("Row %(row)d is more than XLSX can hold. Choose CSV instead.")
                raise Refusal(cause % {"row": number + 1})


def _write_cell(target: Any, row: int, column: int, value: Cell) -> int:
    """Not 0 if XlsxWriter cut the value or left it out, which it does without raising."""
    if value is None or value == "" or (isinstance(value, float) and not math.isfinite(value)):
        return 0
    if isinstance(value, int | float):
        return int(target.write(row, column, value))
    return int(target.write_string(row, column, str(value)))
