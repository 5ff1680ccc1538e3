"""A table's layout: by its headers where they are known, and checked or completed by its cells."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from annotation.checks.translation import gettext as _
from annotation.core.kinds import MULTIPLE_CHOICE, OPEN_PROMPT, Kind
from annotation.core.records import ENGLISH
from annotation.files.layout.completion import complete, confirm
from annotation.files.layout.format_names import TYPED
from annotation.files.layout.header_row import Parser, find_header, header_texts, is_export, read_headings
from annotation.files.layout.headings import Heading, parse_heading
from annotation.files.layout.inference import SampledRows, asks, is_doubtful_option
from annotation.files.layout.keys import bare_label, key_fit
from annotation.files.layout.names import sheet_language
from annotation.files.layout.option_groups import most
from annotation.files.layout.prompts import find_prompt_header, parse_prompt_heading, prompt_layout
from annotation.files.layout.question_cells import hold_options
from annotation.files.layout.roles import (
    IGNORE,
    KEY_ROLES,
    LABELS,
    OPTION_ROLES,
    REPEATABLE,
    TYPED_ROLES,
    Layout,
    split_role,
)
from annotation.files.layout.sides import assign_sides, fields, option_sets, question_sides
from annotation.files.layout.truth_values import truth_of
from annotation.files.layout.typed_columns import are_labels, with_listed_answers, with_typed
from annotation.files.layout.words import words
from annotation.files.tables import Line, Table, column_letter, column_of, filled

SAMPLE_ROWS = 120


def detect(table: Table, language: str = "", expected: Kind | None = None) -> Layout:
    """The layout is of the kind that the sheet shows, which may not be the one `expected`."""
    header_row = find_prompt_header(table, expected == OPEN_PROMPT)
    if header_row is not None:
        return detect_roles(table, header_row, language, OPEN_PROMPT)
    header_row = find_header(table)
    layout = detect_roles(table, header_row, language, MULTIPLE_CHOICE)
    if header_row is None and not replace(layout, doubt="").problem():
        layout.header_row = _unknown_header(table, layout)
    return layout


def detect_roles(table: Table, header_row: int | None, language: str, kind: Kind) -> Layout:
    layout = DETECTORS[kind].layout(table, header_row, language)
    is_bare = not is_export(header_texts(table, header_row)) and sheet_language(table.sheet) == ENGLISH
    if is_bare and not _states_a_language(layout, headings_of(table, layout)):
        layout.roles = [f"{role}_en" if f"{role}_en" in LABELS else role for role in layout.roles]
    find_options_inside(table, layout)
    return layout


def headings_of(table: Table, layout: Layout) -> list[Heading]:
    return read_headings(table, layout.header_row, DETECTORS[layout.kind].parse)


def _question_layout(table: Table, header_row: int | None, language: str) -> Layout:
    headers, headings = header_texts(table, header_row), read_headings(table, header_row)
    if is_export(headers):
        return Layout(header_row, [*map(_plain_role, headers, headings)])
    headings = with_typed(headings, headers, table.below(header_row))
    lines = _full_lines(table.below(header_row))
    # Without a known header, the first row may be an unknown one.
    lines = lines[1:] if header_row is None and len(lines) > 1 else lines
    sample = SampledRows(lines[:: len(lines) // SAMPLE_ROWS + 1], table.width)
    completed = complete(with_listed_answers(confirm(headings, headers, sample), headers, sample), sample)
    layout = _with_sides(header_row, completed, headers, sample, language)
    layout.doubt = layout.doubt or _doubtful_option(layout, headings, sample)
    return layout


def _doubtful_option(layout: Layout, headings: Sequence[Heading], sample: SampledRows) -> str:
    keys = layout.columns(*KEY_ROLES)
    for run in (layout.columns("option"), layout.columns("option_en")):
        if keys and run and not headings[run[-1]].field and is_doubtful_option(sample, run, keys[0]):
            doubt = _(
                "Column %(column)s may be one more option, or something else. "
                "Head the options' columns A, B, C and so on, or say what each column holds."
            )
            return doubt % {"column": column_letter(run[-1])}
    return ""


class Detector(NamedTuple):
    parse: Parser
    layout: Callable[[Table, int | None, str], Layout]


DETECTORS = {
    MULTIPLE_CHOICE: Detector(parse_heading, _question_layout),
    OPEN_PROMPT: Detector(parse_prompt_heading, prompt_layout),
}


def _states_a_language(layout: Layout, headings: Sequence[Heading]) -> bool:
    return any(role.endswith("_en") for role in layout.roles) or any(
        headings[column].language for column in layout.asking("")
    )


def find_options_inside(table: Table, layout: Layout) -> None:
    """Without a key column, lettered lines may as well be instructions."""
    if (keys := layout.columns(*KEY_ROLES)) and not layout.columns(*OPTION_ROLES):
        lines = _full_lines(table.below(layout.header_row))
        answers = filled(column_of(lines, keys[0]))
        is_stated = most(len(cell) > 1 and truth_of(cell) is not None for cell in answers)
        layout.options_inside = not is_stated and any(
            hold_options(column_of(lines, column)) for column in layout.columns("question", "question_en")
        )
        layout.answers_stand_alone = bool(answers) and not are_labels(answers)


def _plain_role(header: str, heading: Heading) -> str:
    if header in (*TYPED_ROLES, "format"):
        return header
    role = heading.field + ("_en" if heading.language == ENGLISH else "")
    return role if role in LABELS and not heading.loose else IGNORE


def _full_lines(lines: list[Line]) -> list[Line]:
    """Leaves out titles, section names and rows that were numbered but never written."""
    sizes = [len(filled(line.cells)) for line in lines[: SAMPLE_ROWS * 20]]
    usual = Counter(size for size in sizes if size > 2).most_common(1) or [(0, 0)]
    return [line for line, size in zip(lines, sizes, strict=False) if size * 2 > usual[0][0]]


def _unknown_header(table: Table, layout: Layout) -> int | None:
    """The first row is a header if it asks nothing and has a mere word where the others have a key."""
    first, *rest = _full_lines(table.lines)
    question, keys = layout.columns("question", "question_en")[0], layout.columns(*KEY_ROLES)
    if not rest or asks(first.cells[question]) or len(first.cells[question]) > 30:
        return None
    key = first.cells[keys[0]].strip() if keys else ""
    options = [
        first.cells[column] for column in layout.columns("option", "option_en", "options", "options_en")
    ]
    return None if bare_label(key) or (key and any(key in option for option in options)) else first.number


def _with_sides(
    header_row: int | None,
    headings: list[Heading],
    headers: Sequence[str],
    sample: SampledRows,
    language: str,
) -> Layout:
    questions, doubt = question_sides(headings, headers, sample, language)
    roles = [heading.field if heading.field in LABELS else IGNORE for heading in headings]
    layout = Layout(header_row, roles, doubt=doubt)
    if not questions:
        return layout
    for column in fields(headings, "question"):
        roles[column] = "question" + questions[column] if column in questions else IGNORE
    sets = option_sets(headings)
    singles = (
        [[column] for column in fields(headings, field)] for field in ("explanation", "origin", *TYPED)
    )
    for groups in (sets, *singles):
        for group, side in zip(groups, assign_sides(groups, headings, questions), strict=True):
            for column in group:
                roles[column] = IGNORE if side is None else headings[column].field + side
    layout.doubt = layout.doubt or _doubled_options(roles, sets) or _listed_questions(layout, sample)
    if fields(headings, "wrong_option"):
        # Beside the best answer, there may be a list of all that would do.
        keys = sorted(layout.columns(*KEY_ROLES), key=lambda at: words(headers[at])[-1:] == ["answers"])
        for column in keys[1:]:
            roles[column] = IGNORE
    else:
        sets = sets or [[column] for column in sample.options_inside]
        _choose_keys(layout, headings, sample, [group for group in sets if roles[group[0]] != IGNORE])
    _keep_one_of_each(roles, headings, headers, sample)
    return layout


def _doubled_options(roles: Sequence[str], sets: Sequence[Sequence[int]]) -> str:
    for role in dict.fromkeys(role for role in roles if split_role(role)[0] in ("option", "option_en")):
        if len(starts := [group[0] for group in sets if roles[group[0]] == role]) > 1:
            doubt = _(
                "Options start in columns %(columns)s, for one question. Put the language in each header."
            )
            return doubt % {"columns": ", ".join(map(column_letter, starts))}
    return ""


def _listed_questions(layout: Layout, sample: SampledRows) -> str:
    for column in layout.asking():
        if most(cell.startswith('["') and cell.endswith('"]') for cell in sample.filled[column]):
            doubt = _("Column %(column)s holds lists of questions. Give each question a row of its own.")
            return doubt % {"column": column_letter(column)}
    return ""


def _choose_keys(
    layout: Layout, headings: Sequence[Heading], sample: SampledRows, sets: Sequence[Sequence[int]]
) -> None:
    """The column that fits the options best is the key. Its twin, or one as good, checks it."""
    candidates = layout.columns(*KEY_ROLES)
    if not sets:
        # Each language has its own answer. Beside "answer", a "solution" is something else.
        named = [column for column in candidates if not headings[column].loose] or candidates
        bare = [column for column in named if not headings[column].language]
        for column in {*candidates} - {*named} | {*bare[len(layout.asking()) :]}:
            layout.roles[column] = IGNORE
        return
    options = [sample.options(group, [headings[column].label for column in group]) for group in sets]
    fits = {
        column: max((key_fit(sample.columns[column], rows) for rows in options), default=0)
        for column in candidates
    }
    best = max(candidates, key=lambda column: (fits[column], not headings[column].loose), default=None)
    for column in candidates:
        is_twin = (
            len(sets) > 1 and not headings[column].loose and (len(candidates) == 2 or fits[column] >= 0.3)
        )
        if column != best and not is_twin and (fits[column] < 0.8 * max(fits.values()) or not fits[column]):
            layout.roles[column] = IGNORE


def _keep_one_of_each(
    roles: list[str], headings: Sequence[Heading], headers: Sequence[str], sample: SampledRows
) -> None:
    """Where both languages have a "dance" column, the English one is read: terms are kept in English."""
    for role in {role for role in roles if split_role(role)[0] not in REPEATABLE}:
        columns = [column for column, own in enumerate(roles) if own == role]
        columns.sort(key=lambda at: (not sample.filled[at], headings[at].loose, not headers[at].isascii()))
        for column in columns[1:]:
            roles[column] = IGNORE
