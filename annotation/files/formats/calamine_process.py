"""Run as a script: a workbook on standard input, one line of JSON a sheet on standard output.

calamine lays a sheet out densely and aborts the process when it cannot get the memory, which two
distant cells or one damaged byte can cause. Here that ends only this process.
"""

import datetime
import io
import json
import sys
from contextlib import suppress
from decimal import Decimal
from typing import Any

MEMORY_BYTES = 3 * 1024**3
XLS = b"\xd0\xcf\x11\xe0"


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # Spreadsheets keep fifteen digits, so 0.1 + 0.2 is 0.3. They show 0.00001 with no exponent.
        text = f"{value:.0f}" if value.is_integer() and 0 < abs(value) < 2**53 else f"{value:.15g}"
        return f"{Decimal(text):f}" if "e-" in text and abs(value) >= 1e-9 else text
    return str(value).removesuffix(" 00:00:00")


def _sheet(sheet: Any, max_cells: int) -> dict[str, Any]:
    if sheet.end is None:
        return {"name": sheet.name, "rows": [], "dates": [], "merged": []}
    if (sheet.end[0] + 1) * (sheet.end[1] + 1) > max_cells:
        return {"name": sheet.name, "end": sheet.end}
    rows, dates = [], []
    for number, cells in enumerate(sheet.to_python(skip_empty_area=False), 1):
        if cells.count("") == len(cells):
            continue
        for column, value in enumerate(cells):
            if not isinstance(value, str):
                cells[column] = _text(value)
                if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
                    dates.append((number, column))
        rows.append((number, cells))
    return {"name": sheet.name, "rows": rows, "dates": dates, "merged": sheet.merged_cell_ranges or []}


class _XlsFormats:
    """calamine gives no formats. xlrd does but is slow, so it reads sheets only if a format is in use."""

    def __init__(self, data: bytes) -> None:
        import xlrd

        self.book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
            logfile=io.StringIO(),
        )
        codes = {
            index: self.book.format_map[style.format_key].format_str or "unknown"
            for index, style in enumerate(self.book.xf_list)
            if not style.is_style
        }
        self.codes = {index: code for index, code in codes.items() if code.lower() not in ("general", "@")}

    def numbers(self, name: str) -> dict[int, tuple[str, list[tuple[int, int, float]]]]:
        """For each style, its format and the row, column and value of its numbers."""
        styles: dict[int, tuple[str, list[tuple[int, int, float]]]] = {}
        for number, cells in enumerate(self.book.sheet_by_name(name).get_rows() if self.codes else (), 1):
            for column, cell in enumerate(cells):
                if isinstance(cell.value, float) and cell.xf_index in self.codes:
                    _code, found = styles.setdefault(cell.xf_index, (self.codes[cell.xf_index], []))
                    found.append((number, column, cell.value))
        return styles

    def runs(self, name: str) -> list[tuple[int, int, list[tuple[str, str]]]]:
        """The row and column of each text in several fonts, and its pieces with their styles."""
        styles = [
            "strike" if font.struck_out else {1: "superscript", 2: "subscript"}.get(font.escapement, "")
            for font in self.book.font_list
        ]
        if not any(styles):
            return []
        sheet, found = self.book.sheet_by_name(name), []
        for (row, column), changes in sheet.rich_text_runlist_map.items():
            text, starts = sheet.cell_value(row, column), [(0, ""), *((at, styles[f]) for at, f in changes)]
            ends = [*(at for at, _font in changes), len(text)]
            found.append(
                (row + 1, column, [(text[at:end], s) for (at, s), end in zip(starts, ends, strict=True)])
            )
        return found


def main(max_cells: int) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    data = sys.stdin.buffer.read()
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    formats = _XlsFormats(data) if data.startswith(XLS) else None
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = _sheet(workbook.get_sheet_by_name(about.name), max_cells)
            sheet["hidden"] = about.visible != SheetVisibleEnum.Visible
            sheet["formatted"] = formats.numbers(about.name) if formats and sheet.get("rows") else {}
            sheet["runs"] = formats.runs(about.name) if formats and sheet.get("rows") else []
            sys.stdout.buffer.write(json.dumps(sheet, ensure_ascii=False).encode() + b"\n")


if __name__ == "__main__":
    main(int(sys.argv[1]))
