"""Sheets with a row for each option, gathered into a row for each question."""

import json
from collections.abc import Sequence

from annotation.checks.translation import gettext as _
from annotation.core.records import LETTERS
from annotation.files.errors import excerpt
from annotation.files.layout import vocabulary
from annotation.files.layout.header_row import find_header, header_texts, is_export, read_headings
from annotation.files.layout.headings import Heading
from annotation.files.layout.keys import bare_label
from annotation.files.layout.option_groups import (
    Group,
    by_question,
    counts_questions,
    has_text,
    in_label_order,
    most,
    option_lines,
    parted,
)
from annotation.files.layout.option_roles import (
    Columns,
    Marks,
    asked_columns,
    find_columns,
    find_labels,
    mark_of,
    marks_one_row,
)
from annotation.files.layout.roles import KEY_ROLES, Layout
from annotation.files.layout.sides import fields
from annotation.files.tables import Line, Table, column_letter, column_of, filled

SAMPLE_ROWS = 200


def gather_options(table: Table) -> list[str]:
    """Rewrites such a table in place, and returns notes. Any other table is left alone."""
    header_row = find_header(table)
    headings = read_headings(table, header_row)
    head = [line for line in table.lines if header_row is not None and line.number <= header_row]
    groups = _questions(table, header_row, headings, head)
    if not groups or not (columns := find_columns(groups, headings)):
        return []
    again = [line.number for line in table.below(header_row) if line.cells == head[-1].cells]
    note = _("%(place)s: Each option has a row of its own. An item is listed under the first of its rows.")
    notes = [note % {"place": table.place()}]
    body = _gathered(table, groups, columns, fields(headings, "question", "image", "id", "number"), notes)
    notes += _rename(table, head[-1].cells, headings, columns, groups)
    body += [Line(number, list(head[-1].cells)) for number in again]
    table.lines = head + sorted(body, key=lambda line: line.number)
    return notes


def doubt_of_option_rows(table: Table, layout: Layout) -> str:
    """Ungathered, such a sheet could pass for whole questions with keys that count from 0."""
    keys = layout.columns(*KEY_ROLES)
    if not keys or not layout.asking() or is_export(header_texts(table, layout.header_row)):
        return ""
    groups = by_question(table, table.below(layout.header_row)[:SAMPLE_ROWS], layout.asking(), [])
    if not (len(groups) > 1 and most(len(group) > 2 for group in groups) and marks_one_row(groups, keys[0])):
        return ""
    return _(
        "Each option seems to have a row of its own, but it is unclear which column holds the options. "
        "Give the columns the headers “question”, “option” and “correct”."
    )


def _questions(table: Table, header_row: int | None, headings: list[Heading], head: Group) -> list[Group]:
    """Each question's rows, or nothing if most questions have just one."""
    asked = asked_columns(headings)
    if not asked or fields(headings, "option", "wrong_option") or is_export(header_texts(table, header_row)):
        return []
    lines = table.below(header_row)
    sample, named = lines[:SAMPLE_ROWS], fields(headings, "id", "number", "source_passage")
    telling = [*fields(headings, "image"), *(at for at in named if counts_questions(sample, at))]
    if not most(len(group) > 1 for group in by_question(table, sample, asked, telling)):
        return []
    return by_question(table, [line for line in lines if line.cells != head[-1].cells], asked, telling)


def _gathered(
    table: Table, groups: list[Group], columns: Columns, once: list[int], notes: list[str]
) -> Group:
    """Titles, totals and remarks are passed on as they are, to be reported as in any sheet."""
    if labels := find_labels(groups, columns):
        label_of = labels[0]
        groups = parted(groups, lambda line, first: label_of(line) == label_of(first) != "")
    body = [line for group in groups if not _has_options(group, columns) for line in group]
    groups = [group for group in groups if _has_options(group, columns)]
    options = option_lines(groups, columns.offered)
    after = [
        [line for line in group if line.number > own[-1].number and not has_text(line, columns.asked)]
        for group, own in zip(groups, options, strict=True)
    ]
    # A row that ends most questions is theirs, as when it holds the answer.
    strays = set() if most(after) else {line.number for lines in after for line in lines}
    for group, choices in zip(groups, options, strict=True):
        body += [line for line in group if line.number in strays]
        ordered = in_label_order(choices, *labels) if labels else choices
        own = [line for line in group if line.number not in strays]
        body.append(line := _as_one(table, own, ordered or choices, columns, once))
        if ordered is None and (unclear := [at for at in columns.keys if bare_label(line.cells[at])]):
            note = _("%(place)s: The options' labels are unclear, so the answer “%(answer)s” was not taken.")
            notes.append(note % {"place": table.place(line.number), "answer": line.cells[unclear[0]]})
            for at in unclear:
                line.cells[at] = ""
    return body


def _has_options(group: Group, columns: Columns) -> bool:
    return any(has_text(line, columns.offered) for line in group)


def _as_one(table: Table, group: Group, choices: Group, columns: Columns, once: list[int]) -> Line:
    """The columns in `once` are read from a question's first row only."""
    cells = []
    for column in range(table.width):
        own = column_of(choices, column)
        if column in columns.offered:
            cells.append(json.dumps(own, ensure_ascii=False) if filled(own) else "")
        elif column in columns.flags:
            cells.append(_marked_letters(own, columns.flags[column]))
        else:
            written = [] if column in columns.labelled else filled(column_of(group, column))
            texts = list(dict.fromkeys(cell.strip() for cell in written))
            cells.append("\n".join(texts[:1] if column in once else texts))
    for line in group[1:]:
        if marks := table.marks.pop(line.number, None):
            table.marks.setdefault(group[0].number, {}).update(marks)
    return Line(group[0].number, cells)


def _marked_letters(cells: Sequence[str], marks: Marks) -> str:
    """A cell that is neither a mark nor its absence is quoted, so that the whole names no option."""
    return ", ".join(
        letter if mark_of(cell) in marks else f"{letter} = {cell.strip()}"
        for letter, cell in zip(LETTERS, cells, strict=False)
        if mark_of(cell) not in vocabulary.UNMARKED
    )


def _rename(
    table: Table, header: list[str], headings: list[Heading], columns: Columns, groups: list[Group]
) -> list[str]:
    """Heads each column for what it now holds, and tells of those whose headers did not say so."""
    judged = {
        at: f"options ({headings[at].language})" if headings[at].language else "options"
        for at in columns.offered
        if headings[at].field != "options"
    }
    flags = [at for at in columns.flags if not headings[at].field]
    if len(flags) == 1 and _is_telling(groups, flags[0], columns.flags[flags[0]]):
        judged[flags[0]] = "answer"
    elif flags:
        doubt = _(
            "Each option has a row of its own, but it is unclear which column marks the right one: "
            "%(columns)s. Give that column the header “correct”, or map it as the answer."
        )
        table.doubt = doubt % {"columns": ", ".join(_named(header, at) for at in flags)}
    note = _("%(place)s: Judged by its cells, column %(column)s holds the %(field)s.")
    what = dict.fromkeys(columns.offered, _("options")) | dict.fromkeys(flags, _("answer"))
    notes = [
        note % {"place": table.place(), "column": _named(header, at), "field": what[at]} for at in judged
    ]
    for at, name in (dict.fromkeys(columns.labelled, "") | judged).items():
        header[at] = name
    return notes


def _is_telling(groups: list[Group], column: int, marks: Marks) -> bool:
    """A mark on every first row may be a tick for the question, and one of two may mark the wrong option."""
    is_later = any(mark_of(cell) in marks for group in groups for cell in column_of(group[1:], column))
    return is_later and most(len(group) > 2 for group in groups)


def _named(header: Sequence[str], column: int) -> str:
    return column_letter(column) + (f" ({excerpt(header[column], 30)})" if header[column] else "")
