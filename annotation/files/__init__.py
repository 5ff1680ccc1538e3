"""Question files: a strict reader, the writers, and lint. Nothing here needs a database."""

from annotation.files.errors import NoQuestions, Refusal
from annotation.files.folders import read_paths
from annotation.files.inspecting import Column, SheetView, inspect_file
from annotation.files.layout.roles import ROLES, roles_of
from annotation.files.lint import LintedRow, Report, lint_rows, merge_findings
from annotation.files.lists import ListEntry, Listing, open_table
from annotation.files.reading import read_file
from annotation.files.reports.data import as_json, write_findings
from annotation.files.reports.page import as_html
from annotation.files.reports.text import as_text
from annotation.files.rows import Reading, ReadOptions, Row
from annotation.files.writing import FORMATS, write_records, write_table, write_template
