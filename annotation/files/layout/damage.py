"""What a spreadsheet has done to a row, as findings."""

import re
from collections.abc import Iterator, Mapping, Sequence

from annotation.checks.findings import Finding
from annotation.files.errors import excerpt
from annotation.files.layout.headings import Heading
from annotation.files.layout.option_columns import option_columns
from annotation.files.layout.roles import EXTRA, IGNORE, KEY_ROLES, TYPED_ROLES, Layout, split_role
from annotation.files.tables import Line, Mark, Table, column_letter

_MESSAGE_IDS = {
    Mark.DATE: "date-cell",
    Mark.ERROR: "failed-formula",
    Mark.ROUNDED: "rounded-cell",
    Mark.UNFORMATTED: "unformatted-cell",
    Mark.STYLED: "styled-cell",
}


def cell_damage(table: Table, line: Line, fields: Mapping[int, str]) -> Iterator[Finding]:
    """`fields` names the columns that matter."""
    for column, mark in table.marks.get(line.number, {}).items():
        if mark is not Mark.TRANSLATED and column in fields:
            values = {"cell": f"{column_letter(column)}{line.number}", "text": excerpt(line.cells[column])}
            yield Finding(
                "spreadsheet-damage", fields[column], _MESSAGE_IDS.get(mark, "unsaved-formula"), values
            )


class Damage:
    def __init__(
        self, table: Table, layout: Layout, headers: Sequence[str], headings: Sequence[Heading]
    ) -> None:
        self._table = table
        self._swallowed = _whole_row(table) if table.separator else None
        self._fields = {
            column: "answer" if role in KEY_ROLES else role
            for column, role in enumerate(layout.roles)
            if role in KEY_ROLES or split_role(role)[0] in (*layout.kind.written, *TYPED_ROLES)
        }
        # These have no field of their own, so their findings are about the whole item.
        self._fields |= dict.fromkeys(layout.columns("source_passage", "wrong_option"), "")
        for suffix in ("", "_en", *layout.further):
            columns, _labels = option_columns(layout, headings, suffix)
            self._fields |= {column: f"options{suffix}.{position}" for position, column in enumerate(columns)}
        width = max((column for column, text in enumerate(headers, 1) if text), default=table.width)
        beyond = [column for column in layout.columns(IGNORE, EXTRA) if column >= width]
        self._beyond_header = beyond if table.separator else []

    def findings(self, line: Line) -> list[Finding]:
        findings = list(cell_damage(self._table, line, self._fields))
        if any(line.cells[column].strip() for column in self._beyond_header):
            findings.append(Finding("spreadsheet-damage", message_id="extra-cells"))
        if self._swallowed and any("\n" in cell and self._swallowed.search(cell) for cell in line.cells):
            findings.append(Finding("spreadsheet-damage", message_id="swallowed-rows"))
        return findings


def _whole_row(table: Table) -> re.Pattern[str]:
    """Two stray quotes make valid CSV, in which one cell holds the rows between them, keys and all."""
    separator = re.escape(table.separator)
    return re.compile(rf"({separator}[^{separator}\n]+){{3}}{separator}[A-E0-5]\r?\n")
