"""The report for scripts, and for a spreadsheet."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

from annotation.checks.translation import gettext as _
from annotation.files.formats.xlsx_writer import Cell, Worksheet, write_workbook
from annotation.files.lint import LintedRow, Report
from annotation.files.reports.text import field_name


def _item(item: LintedRow) -> dict[str, Any]:
    row = item.row
    where: dict[str, Any] = {
        "file": row.file,
        "sheet": row.sheet or None,
        "row": row.number,
        "defaults": row.defaults,
    }
    if item.original:
        where["original_id"] = item.original.record.id or None
    return row.record.as_dict() | where | {"findings": [finding.as_dict() for finding in item.findings]}


def as_json(report: Report) -> str:
    document = {
        "records": len(report.items),
        "items": list(map(_item, report.items)),
        "summary": report.summary,
    }
    return json.dumps(document, ensure_ascii=False)


def write_findings(report: Report, stream: BinaryIO) -> None:
    """A workbook with a row for each finding, and a sheet of notes."""
    header = [_("File"), _("Sheet"), _("Row"), _("Level"), _("Code"), _("Field"), _("Message"), _("Text")]
    sheets = [Worksheet("Findings", header, _finding_rows(report))]
    if notes := [*report.refusals, *report.notes]:
        sheets.append(Worksheet("Notes", [_("Note")], ([note] for note in notes)))
    write_workbook(sheets, stream)


def _finding_rows(report: Report) -> Iterator[list[Cell]]:
    for row, findings, *_others in report.items:
        question = row.record.native.question or row.record.english.question
        for finding in findings:
            yield [
                row.file,
                row.sheet,
                row.number,
                finding.level,
                finding.code,
                field_name(finding.field),
                finding.message,
                question,
            ]
