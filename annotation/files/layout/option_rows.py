"""Sheets with a row for each option, gathered into a row for each question."""

import json
from collections.abc import Sequence

from annotation.checks.text import fold, skeleton
from annotation.checks.translation import gettext as _
from annotation.files.layout import labels, vocabulary
from annotation.files.layout.header_row import (
    ANSWER_FIELDS,
    find_header,
    header_texts,
    is_export,
    read_headings,
)
from annotation.files.layout.keys import bare_label
from annotation.files.layout.list_cells import is_list, parse_cell, usual_separator
from annotation.files.layout.sides import fields
from annotation.files.tables import Line, Table, column_of, filled
from annotation.records import LETTERS

Group = list[Line]
SAMPLE_ROWS = 200


def gather_options(table: Table) -> str:
    """Rewrites such a table in place, and returns a note. Any other table is left alone."""
    header_row = find_header(table)
    headings = read_headings(table, header_row)
    asked, keys = fields(headings, "question"), fields(headings, *ANSWER_FIELDS)
    if not asked or fields(headings, "option", "wrong_option") or is_export(header_texts(table, header_row)):
        return ""
    lines, pictures = table.below(header_row), fields(headings, "image")
    sample = _groups(table, lines[:SAMPLE_ROWS], asked, pictures)
    if sum(len(group) > 1 for group in sample) * 2 <= len(sample):
        return ""
    groups = _groups(table, lines, asked, pictures)
    flags = [column for column in keys if _holds_flags(groups, column)]
    # Beside "correct", a column headed "answer" holds the options.
    offered = fields(headings, "options") or [at for at in keys if flags and at not in flags][-1:]
    if not offered or not _holds_single_options(groups, offered[0], asked[0]):
        return ""
    labelled = [at for at in range(table.width) if at not in (*offered, *flags) and _holds_labels(groups, at)]
    head = [line for line in table.lines if header_row is not None and line.number <= header_row]
    if not fields(headings, "options"):
        head[-1].cells[offered[0]] = "options"
    once = fields(headings, "question", "image", "id", "number")
    table.lines = head + [_as_one(table, group, offered, flags, labelled, once) for group in groups]
    note = _("%(place)s: Each option has a row of its own. An item is listed under the first of its rows.")
    return note % {"place": table.place()}


def _groups(table: Table, lines: Sequence[Line], asked: list[int], pictures: list[int]) -> list[Group]:
    """A row carries on from the one above if its question and its picture are blank or the same."""
    groups: list[Group] = []
    telling = [*asked, *pictures]
    for line in lines:
        first = groups[-1][0].cells if groups and line.number not in table.pictures else None
        if first and all(_repeats(line.cells[at], first[at]) for at in telling):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _repeats(cell: str, above: str) -> bool:
    """A question that is typed on every row may vary in its case, spaces and punctuation."""
    return cell == above or not cell.strip() or skeleton(fold(cell)) == skeleton(fold(above))


def _holds_single_options(groups: list[Group], column: int, asked: int) -> bool:
    """A question may also be repeated with a whole new set of options."""
    later = [line for group in groups[:100] for line in group[1:]]
    cells = filled(column_of(later, column))
    if len(cells) * 2 <= len(later) or sum(map(is_list, cells)) * 2 > len(cells):
        return False
    if not filled(column_of(later, asked)):
        return True
    separator = usual_separator(cells)
    return sum(len(parse_cell(cell, separator).texts) == 1 for cell in cells) * 2 > len(cells)


def _is_marked(cell: str) -> bool:
    return cell.strip().casefold() in vocabulary.MARKED


def _holds_flags(groups: list[Group], column: int) -> bool:
    """A 0 or a 1 that is the same on all of a question's rows is its key, and marks no row."""
    cells = {line.cells[column].strip().casefold() for group in groups for line in group}
    if not cells <= vocabulary.MARKED | vocabulary.UNMARKED:
        return False
    varies = any(len(set(filled(column_of(group, column)))) > 1 for group in groups)
    is_later = any(
        _is_marked(line.cells[column]) and not group[0].cells[column] for group in groups for line in group
    )
    return varies or is_later or not cells <= {"", "0", "1"}


def _holds_labels(groups: list[Group], column: int) -> bool:
    return all(
        position in labels.positions(bare_label(line.cells[column]))
        for group in groups
        for position, line in enumerate(group if len(group) > 1 else ())
    )


def _as_one(
    table: Table, group: Group, offered: list[int], flags: list[int], labelled: list[int], once: list[int]
) -> Line:
    cells = []
    for column in range(table.width):
        own = column_of(group, column)
        if column in offered:
            cells.append(json.dumps(own, ensure_ascii=False) if filled(own) else "")
        elif column in flags:
            cells.append(", ".join(at for at, cell in zip(LETTERS, own, strict=False) if _is_marked(cell)))
        else:
            texts = [] if column in labelled else list(dict.fromkeys(cell.strip() for cell in filled(own)))
            cells.append("\n".join(texts[:1] if column in once else texts))
    for line in group[1:]:
        if marks := table.marks.pop(line.number, None):
            table.marks.setdefault(group[0].number, {}).update(marks)
    return Line(group[0].number, cells)
