"""Telling a sheet's items from its titles, section names and repeated headers."""

from annotation.checks.translation import gettext as _
from annotation.files.errors import Refusal, excerpt
from annotation.files.layout import totals
from annotation.files.layout.header_row import header_lines, is_header, read_headings
from annotation.files.layout.inference import asks
from annotation.files.layout.list_cells import is_list
from annotation.files.layout.question_cells import split_question
from annotation.files.layout.roles import KEY_ROLES, OPTION_ROLES, Layout
from annotation.files.tables import Line, Table, filled

LONGEST_HEADER = 40
FULL_STOPS = tuple(".。।۔።")


class ItemLines:
    """`others` has the number of each remaining row, and what to tell the user about it."""

    def __init__(self, table: Table, layout: Layout, exact: bool) -> None:
        self._table, self._header_row = table, layout.header_row
        self._header = header_lines(table, layout.header_row)
        self._questions = layout.asking()
        self._prose = [] if layout.kind.has_key else layout.with_further(*layout.kind.written)
        self._options = layout.with_further(*OPTION_ROLES)
        # Where there are no options, a number under the answers is no sum.
        self._keys = layout.columns(*KEY_ROLES) if self._options or layout.options_inside else []
        self._lists = layout.columns("options", "options_en")
        self._options_inside = layout.options_inside
        self.items: list[Line] = []
        self.others: list[tuple[int, str]] = []
        for line in table.lines:
            if line in self._header:
                continue
            if note := self._why_not_an_item(line, certain=table.keyed or exact):
                self.others.append((line.number, note))
            else:
                self.items.append(line)

    def _why_not_an_item(self, line: Line, certain: bool) -> str:
        if self._header_row is None or line.number > self._header_row:
            if not certain and self._repeats_header(line):
                return _("The header is repeated here.")
            if certain or self._has_item_text(line.cells):
                return ""
        return _("Not an item: “%(text)s”") % {"text": excerpt(" | ".join(filled(line.cells)))}

    def _has_item_text(self, cells: list[str]) -> bool:
        """A title or a total is a stray cell or two. Anything more is an item, however faulty."""
        if len(cells[self._questions[0]]) <= totals.LONGEST and totals.is_total(cells):
            return False
        if filled(cells[column] for column in self._prose):
            return True
        options = filled(cells[column] for column in self._options)
        if len(options) > 1 or any(map(is_list, options)):
            return True
        asked = filled(cells[column] for column in self._questions)
        sums = [cells[column] for column in self._keys if cells[column].strip().isdecimal()]
        stray = len(asked) + len(options) + len(sums)
        if any(map(asks, asked)) or (self._options_inside and any(map(split_question, asked))):
            return True
        # Without options, a statement that has lost its answer is a single cell too.
        is_bare = not (self._options or self._options_inside or self._prose)
        if is_bare and any(text.rstrip().endswith(FULL_STOPS) for text in asked):
            return True
        # A figure in the question's column has its caption beside it.
        captions = all(map(totals.is_figure, asked))
        has_more = len(filled(cells)) > stray + captions or filled(cells[column] for column in self._lists)
        return bool(asked and has_more)

    def _repeats_header(self, line: Line) -> bool:
        if any(line.cells == header.cells for header in self._header):
            return True
        if not self._header or not self._may_be_header(line.cells):
            return False
        if read_headings(self._table, line.number) == read_headings(self._table, self._header_row):
            return True
        cause = _("Another table, with other columns, starts here. Move it to a sheet of its own.")
        raise Refusal(self._table.place(line.number), cause)

    def _may_be_header(self, cells: list[str]) -> bool:
        # Parsing every cell of every row as a header would be most of the time spent on a file.
        if max(map(len, cells)) > LONGEST_HEADER or asks(cells[self._questions[0]]):
            return False
        return is_header(cells)
