"""Sheets with a row for each option, gathered into a row for each question."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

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
from annotation.files.layout.roles import KEY_ROLES, Layout
from annotation.files.layout.sides import fields
from annotation.files.tables import Line, Table, column_of, filled
from annotation.records import LETTERS

Group = list[Line]
SAMPLE_ROWS = 200


class Columns(NamedTuple):
    offered: list[int]
    flags: list[int]
    labelled: list[int]
    # Read from a question's first row only.
    once: list[int]


def gather_options(table: Table) -> str:
    """Rewrites such a table in place, and returns a note. Any other table is left alone."""
    header_row = find_header(table)
    headings = read_headings(table, header_row)
    asked, keys = fields(headings, "question"), fields(headings, *ANSWER_FIELDS)
    if not asked or fields(headings, "option", "wrong_option") or is_export(header_texts(table, header_row)):
        return ""
    lines = table.below(header_row)
    numbered = [at for at in fields(headings, "id", "number") if _counts_questions(lines[:SAMPLE_ROWS], at)]
    telling = [*asked, *fields(headings, "image"), *numbered]
    sample = _groups(table, lines[:SAMPLE_ROWS], telling)
    if sum(len(group) > 1 for group in sample) * 2 <= len(sample):
        return ""
    head = [line for line in table.lines if header_row is not None and line.number <= header_row]
    again = [line.number for line in lines if line.cells == head[-1].cells]
    groups = _groups(table, [line for line in lines if line.cells != head[-1].cells], telling)
    if not groups:
        return ""
    unknown = fields(headings, "")
    flags = [at for at in keys if _holds_flags(groups, at)]
    if not keys:
        flags = [at for at in unknown if _marks_one_row(groups, at)][:1]
    # Beside "correct", a column headed "answer" holds the options.
    offered = fields(headings, "options") or [at for at in keys if flags and at not in flags][-1:]
    offered = offered or (_only_varying(groups, unknown, flags) if keys or flags else [])
    if not offered or not _holds_single_options(groups, offered[0], asked[0]):
        return ""
    choices = _option_lines(groups, offered)
    labelled = [
        at for at in range(table.width) if at not in (*offered, *flags) and _holds_labels(choices, at)
    ]
    if not fields(headings, "options"):
        head[-1].cells[offered[0]] = "options"
    if flags and not keys:
        head[-1].cells[flags[0]] = "answer"
    columns = Columns(offered, flags, labelled, fields(headings, "question", "image", "id", "number"))
    body = [_as_one(table, *both, columns) for both in zip(groups, choices, strict=True)]
    body += [Line(number, list(head[-1].cells)) for number in again]
    table.lines = head + sorted(body, key=lambda line: line.number)
    note = _("%(place)s: Each option has a row of its own. An item is listed under the first of its rows.")
    return note % {"place": table.place()}


def doubt_of_option_rows(table: Table, layout: Layout) -> str:
    """Ungathered, such a sheet could pass for whole questions with keys that count from 0."""
    keys = layout.columns(*KEY_ROLES)
    if not keys or not layout.asking() or is_export(header_texts(table, layout.header_row)):
        return ""
    groups = _groups(table, table.below(layout.header_row)[:SAMPLE_ROWS], layout.asking())
    is_long = len(groups) > 1 and sum(len(group) > 2 for group in groups) * 2 > len(groups)
    if not (is_long and _marks_one_row(groups, keys[0])):
        return ""
    return _(
        "Each option seems to have a row of its own, but it is unclear which column holds the options. "
        "Give the columns the headers “question”, “option” and “correct”."
    )


def _counts_questions(lines: Sequence[Line], column: int) -> bool:
    """A number that changes on every row counts the options instead."""
    return sum(1 for _run in groupby(filled(column_of(lines, column)))) * 2 <= len(lines)


def _groups(table: Table, lines: Sequence[Line], telling: list[int]) -> list[Group]:
    """A row carries on from the one above if its `telling` cells are blank or the same."""
    groups: list[Group] = []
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
        if any(line.cells)
    )


def _marks_one_row(groups: list[Group], column: int) -> bool:
    single = sum(sum(map(_is_marked, column_of(group, column))) == 1 for group in groups if len(group) > 1)
    return single * 2 > len(groups) and _holds_flags(groups, column)


def _only_varying(groups: list[Group], unknown: list[int], flags: list[int]) -> list[int]:
    """Under an unknown header, the options are the one column of words that change from row to row."""

    def varies(column: int) -> bool:
        texts = [set(filled(column_of(group, column))) for group in groups[:SAMPLE_ROWS]]
        worded = [own for own in texts if len(own) > 1 and not all(map(bare_label, own))]
        return len(worded) * 2 > len(texts)

    found = [at for at in unknown if at not in flags and varies(at)]
    return found if len(found) == 1 else []


def _option_lines(groups: list[Group], offered: list[int]) -> list[Group]:
    """Without a row that holds only the question, and with a blank row where an option was left out."""
    bare = [not any(group[0].cells[at].strip() for at in offered) for group in groups]
    if sum(bare) * 2 > len(groups):
        groups = [group[1:] if is_bare else group for group, is_bare in zip(groups, bare, strict=True)]
    usual = Counter(map(len, groups)).most_common(1)[0][0]
    return [_with_gaps(group, usual) for group in groups]


def _with_gaps(group: Group, usual: int) -> Group:
    if not 0 < len(group) < usual or group[-1].number - group[0].number + 1 != usual:
        return group
    written, blank = {line.number: line for line in group}, [""] * len(group[0].cells)
    return [written.get(at) or Line(at, blank) for at in range(group[0].number, group[-1].number + 1)]


def _as_one(table: Table, group: Group, choices: Group, columns: Columns) -> Line:
    cells = []
    for column in range(table.width):
        own = column_of(choices, column)
        if column in columns.offered:
            cells.append(json.dumps(own, ensure_ascii=False) if filled(own) else "")
        elif column in columns.flags:
            cells.append(", ".join(at for at, cell in zip(LETTERS, own, strict=False) if _is_marked(cell)))
        else:
            written = [] if column in columns.labelled else filled(column_of(group, column))
            texts = list(dict.fromkeys(cell.strip() for cell in written))
            cells.append("\n".join(texts[:1] if column in columns.once else texts))
    for line in group[1:]:
        if marks := table.marks.pop(line.number, None):
            table.marks.setdefault(group[0].number, {}).update(marks)
    return Line(group[0].number, cells)
