"""Sheets of open prompts. With no options and no key to bear a guess out, only their headers count."""

from collections.abc import Sequence

from annotation.core.kinds import OPEN_PROMPT
from annotation.core.records import ENGLISH
from annotation.files.layout import vocabulary
from annotation.files.layout.completion import with_identifiers
from annotation.files.layout.header_row import SEARCHED_ROWS, header_texts, is_export, read_headings
from annotation.files.layout.headings import LONGEST, Heading, parse_heading, with_language
from annotation.files.layout.inference import SampledRows, asks
from annotation.files.layout.roles import IGNORE, Layout, roles_of
from annotation.files.layout.sides import assign_sides, fields, question_sides, side_by_cells
from annotation.files.layout.words import name_keys, words
from annotation.files.tables import Table, filled

NOTES = tuple(note.name for note in OPEN_PROMPT.notes)
SAMPLE_ROWS = 120
_FIELDS = {key: field for field, names in vocabulary.PROMPT_NAMES.items() for key in name_keys(names)}
_ROLES = dict(roles_of(OPEN_PROMPT))


def _named(parts: list[str]) -> Heading | None:
    field = _FIELDS.get("".join(parts))
    return Heading(field) if field else None


def parse_prompt_heading(text: str) -> Heading:
    """As in any sheet, the field of what is asked is "question"."""
    for name in (text, text.partition("(")[0]) if len(text) <= LONGEST else ():
        if heading := _named(parts := words(name)) or with_language(parts, _named, ("question", *NOTES)):
            return heading
    return parse_heading(text)


def find_prompt_header(table: Table, expected: bool) -> int | None:
    """Unless prompts are `expected`, it takes a norm or a good reply to tell them from bare questions."""
    for line in table.lines[: 1 if table.keyed else SEARCHED_ROWS]:
        cells = filled(line.cells)
        headings = [parse_prompt_heading(cell.strip()) for cell in cells]
        if fields(headings, "question") and not asks(cells[0]):
            has_options = fields(headings, "options") or len(fields(headings, "option", "label")) > 1
            if has_options:
                return None
            if fields(headings, *NOTES) or (expected and (len(cells) == 1 or _known(headings) > 1)):
                return _with_notes_below(table, line.number) if len(cells) == 1 else line.number
    return None


def _known(headings: Sequence[Heading]) -> int:
    return sum(bool(heading.field) for heading in headings)


def _with_notes_below(table: Table, number: int) -> int:
    """A lone "Prompts" may be the title over the real header."""
    for line in table.below(number)[:SEARCHED_ROWS]:
        headings = [parse_prompt_heading(cell.strip()) for cell in filled(line.cells)]
        if fields(headings, "question") and _known(headings) > 1:
            return line.number
    return number


def prompt_layout(table: Table, header_row: int | None, language: str) -> Layout:
    headers = header_texts(table, header_row)
    sample = SampledRows(table.below(header_row)[:SAMPLE_ROWS], table.width)
    headings = read_headings(table, header_row, parse_prompt_heading)
    headings = _without_spares(with_identifiers(headings, headers, sample))
    roles = [heading.field if heading.field in _ROLES else IGNORE for heading in headings]
    asked, doubt = question_sides(headings, headers, sample, language)
    for column, side in asked.items():
        roles[column] = "prompt" + side
    for field in (*NOTES, "origin") if asked else ():
        columns = fields(headings, field)
        if is_export(headers):
            sides: Sequence[str | None] = ["_en" * (headings[at].language == ENGLISH) for at in columns]
        else:
            sides = assign_sides([[column] for column in columns], headings, asked)
            if field in NOTES and len(columns) == 1 and not headings[columns[0]].language:
                seen = side_by_cells(columns[0], asked, sample)
                sides = sides if seen is None else [seen]
        for column, suffix in zip(columns, sides, strict=True):
            roles[column] = IGNORE if suffix is None else field + suffix
    return Layout(header_row, roles, doubt=doubt, kind=OPEN_PROMPT)


def _without_spares(headings: list[Heading]) -> list[Heading]:
    """Beside "prompt", a column named "text" is something else."""
    named = {heading.field for heading in headings if not heading.loose} | {"source_passage"}
    if len(fields(headings, "id")) > 1:
        named.add("id")
    return [Heading() if heading.loose and heading.field in named else heading for heading in headings]
