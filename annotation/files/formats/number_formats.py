"""A workbook stores 1.5 and a format, and shows $1.50. What it shows is what its author wrote."""

import math
import re
from functools import lru_cache

from xlfmt import format_value

from annotation.files.tables import Mark, Table

PLAIN = ("general", "@", "")
MAX_CODE = 255
_ACCOUNTING = '_({0}* #,##0{1}_);_({0}* (#,##0{1});_({0}* "-"_)'
# The formats that an XLSX names by number alone. Dates are left out, because they are read as ISO dates.
BUILT_IN = {
    0: "General",
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    49: "@",
    11: "0.00E+00",
    48: "##0.0E+0",
    12: "# ?/?",
    13: "# ??/??",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    **dict.fromkeys((5, 6), "$#,##0;($#,##0)"),
    **dict.fromkeys((7, 8), "$#,##0.00;($#,##0.00)"),
    **dict.fromkeys((37, 38), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40), "#,##0.00;(#,##0.00)"),
    41: _ACCOUNTING.format("", ""),
    43: _ACCOUNTING.format("", ".00"),
    42: _ACCOUNTING.format("$", ""),
    44: _ACCOUNTING.format("$", ".00"),
}
UNKNOWN = "unknown"

_LANGUAGE = re.compile(r"\[\$-(?:[0-9A-F]{1,4}|[a-z]+-[a-z]+)\]", re.IGNORECASE)
# Literal text, padding, a currency, a condition, a colour, and the words of the notation.
_UNDERSTOOD = re.compile(
    r'"[^"]*"|[\\_*].|\[\$[^\]-]+(?:-[^\]]{1,5})?\]|\[[<>=][^\]]*\]|general|am/pm|e[+-]'
    r"|\[(?:black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]",
    re.IGNORECASE,
)
# Any other letter or bracket asks for a calendar, or for numerals, that xlfmt would print wrongly.
_NUMBER = re.compile(r'[^A-Za-z"\[\]]*')
_TIME = re.compile(r'(?=.*[hs])(?:[^A-Za-z"\[\]]|[hms]|\[[hms]{1,2}\])*', re.IGNORECASE)
_FRACTION = re.compile(r"(?:(\d{1,20})\s+)?(\d{1,20})/([1-9]\d{0,20})")


def show_number(table: Table, number: int, cells: list[str], column: int, value: float, code: str) -> None:
    """Put the cell's number as its format shows it, or else mark the cell."""
    if table.marks.get(number, {}).get(column) is Mark.DATE:
        cells[column] = _formatted(value, code, _TIME) or cells[column]
    else:
        take_shown(table, number, cells, column, value, _formatted(value, code, _NUMBER))


def take_shown(table: Table, number: int, cells: list[str], column: int, value: float, shown: str) -> None:
    """With nothing `shown`, the cell keeps its bare number."""
    if shown and shown != cells[column]:
        table.numbers[number, column], cells[column] = cells[column], shown
    if not (shown and _says_all(shown, value)):
        table.marks.setdefault(number, {}).setdefault(column, Mark.ROUNDED if shown else Mark.UNFORMATTED)


@lru_cache(maxsize=4096)
def _formatted(value: float, code: str, notation: re.Pattern[str]) -> str:
    if len(code) > MAX_CODE:
        return ""
    code = _LANGUAGE.sub("", code)
    if not notation.fullmatch(_UNDERSTOOD.sub("", code)):
        return ""
    try:
        # Spreadsheets keep fifteen digits, and round from those.
        shown = format_value(value if notation is _TIME else float(f"{value:.15g}"), code)
    except (ArithmeticError, ValueError, LookupError):
        return ""
    # Formats pad with spaces, to line up a column.
    return re.sub(" +", " ", shown).strip()


def _says_all(shown: str, value: float) -> bool:
    """Whether no digit of the number is hidden."""
    if fraction := _FRACTION.search(shown):
        whole, above, below = (int(part or 0) for part in fraction.groups())
        if math.isclose(whole + above / below, abs(value), rel_tol=1e-12):
            return True
    significant = f"{abs(value):.14e}".partition("e")[0].replace(".", "").strip("0")
    return significant in "".join(str(int(digit)) for digit in re.findall(r"\d", shown))
