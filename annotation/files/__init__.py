"""Question files: a strict reader, the writers, and lint. Nothing here needs a database."""

# ruff: noqa: F401
from typing import TYPE_CHECKING

from annotation.lazy import on_first_use

if TYPE_CHECKING:
    from annotation.files.errors import NoQuestions, Refusal
    from annotation.files.folders import read_paths
    from annotation.files.inspecting import Column, SheetView, inspect_file
    from annotation.files.layout.roles import ROLES, roles_of
    from annotation.files.lint import Item, Report, lint_rows, merge_findings
    from annotation.files.lists import Entry, Listing, open_table
    from annotation.files.reading import read_file
    from annotation.files.reports.data import as_json, write_findings
    from annotation.files.reports.page import as_html
    from annotation.files.reports.text import as_text
    from annotation.files.rows import Reading, ReadOptions, Row
    from annotation.files.writing import FORMATS, write_records, write_table, write_template
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "errors": "NoQuestions Refusal",
            "folders": "read_paths",
            "inspecting": "Column SheetView inspect_file",
            "layout.roles": "ROLES roles_of",
            "lint": "Item Report lint_rows merge_findings",
            "lists": "Entry Listing open_table",
            "reading": "read_file",
            "reports.data": "as_json write_findings",
            "reports.page": "as_html",
            "reports.text": "as_text",
            "rows": "Reading ReadOptions Row",
            "writing": "FORMATS write_records write_table write_template",
        },
    )
