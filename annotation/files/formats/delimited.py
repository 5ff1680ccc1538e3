"""CSV and its relatives, read strictly, and the escape that keeps their cells from being formulas."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from annotation.checks.translation import gettext as _
from annotation.core.records import FINGERPRINT
from annotation.files import limits
from annotation.files.errors import NoQuestions, Refusal, excerpt
from annotation.files.layout.header_row import is_export, is_header
from annotation.files.tables import Table, column_letter, filled

SEPARATORS = "\t,;|"
SAMPLE_ROWS = 60
SAMPLE_CHARACTERS = 100_000

# A cell may hold a picture. The limit is the process's, and the file's own size bounds it.
csv.field_size_limit(limits.MAX_FILE_BYTES)

_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(\r\n|\r|\n)', re.IGNORECASE)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_QUOTATION = re.compile(r"'[^']+'(?!\w)")
_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)?")


def escape(text: str) -> str:
    """Text that already looks escaped gains an apostrophe too, which makes this reversible."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def read_delimited(text: str, table: Table) -> Table:
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = declared[1], "\n" + text[declared.end() :]
    elif is_export(text[:SAMPLE_CHARACTERS].partition("\r")[0].split(",")):
        # Our own header settles it, however many other separators the cells hold.
        separator = ","
    else:
        separator = max(SEPARATORS, key=lambda candidate: _regularity(text[:SAMPLE_CHARACTERS], candidate))
    table.separator = separator
    table.fill(enumerate(_rows(text, separator, table.file), 1))
    if "'" in text and table.lines:
        _unescape_cells(table)
    return table


def _unescape_cells(table: Table) -> None:
    """In a file that is not ours, an apostrophe may as well open a quotation, as in '-ing'."""
    header, changed = table.lines[0].cells, []
    is_ours = is_export(header) or FINGERPRINT in header
    for number, cells in table.lines:
        for column, cell in enumerate(cells):
            if (text := unescape(cell)) != cell and (is_ours or not _QUOTATION.match(cell)):
                cells[column] = text
                changed.append(f"{column_letter(column)}{number}")
    if changed and not is_ours:
        note = _(
            "%(place)s: An apostrophe that guards against formulas was removed from these cells: %(cells)s"
        )
        table.notes.append(note % {"place": table.place(), "cells": excerpt(", ".join(changed), 200)})


def _sample(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[:SAMPLE_CHARACTERS], newline=""), delimiter=separator)
    return list(islice((row for row in reader if filled(row)), SAMPLE_ROWS))


def _regularity(text: str, separator: str) -> tuple[int, int, int]:
    """Rows of one width, then rows that end in a key. Commas in lists are regular, but tear brackets."""
    rows = [row for row in _sample(text, separator) if len(row) > 1]
    if not rows:
        return 0, 0, 0
    width, count = Counter(map(len, rows)).most_common(1)[0]
    torn = sum(any(cell.count("[") != cell.count("]") for cell in row) for row in rows)
    keyed = sum(row[-1].strip().isalpha() and len(row[-1].strip()) == 1 for row in rows)
    return (count + len(rows) - torn) * min(width, 3), keyed, width if separator != "\t" else width * 3


def _is_spaced(text: str, separator: str) -> bool:
    """Whether the file puts a space after every separator, as people do when they type one."""
    rows = [row for row in _sample(text, separator) if len(row) > 2]
    return bool(rows) and all(cell.startswith(" ") for cell in rows[0][1:] if cell)


def _rows(text: str, separator: str, file: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=_is_spaced(text, separator))
    while True:
        start = reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # Tab-separated files are often written with no quoting, so a cell may begin with a quotation.
            if separator != "\t" or reader.line_num > start + 1 or lines[start].count('"') % 2:
                fault = Refusal if _has_columns(lines, separator) else NoQuestions
                raise fault(file, _quote_fault(start + 1)) from error
            cells = lines[start].rstrip("\r\n").split(separator)
        yield cells


def _has_columns(lines: list[str], separator: str) -> bool:
    """False for prose, such as a read-me, in which a quotation mark is no fault."""
    return any(
        line.count(separator) > 3 or is_header(line[:1000].split(separator)) for line in lines[:SAMPLE_ROWS]
    )


def _quote_fault(line: int) -> str:
    cause = _(
        "A quote that opens on line %(line)d is not closed at the end of its cell. "
        'Close it, and write a quote inside a cell twice ("").'
    )
    return cause % {"line": line}
