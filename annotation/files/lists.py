"""Tables that are not questions, such as people, glossaries and sources, through the same decoding."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from annotation.checks.translation import gettext as _
from annotation.core.records import ENGLISH, nfc
from annotation.files import limits
from annotation.files.errors import Refusal, excerpt
from annotation.files.formats.opening import Opened, open_file
from annotation.files.layout.damage import cell_damage
from annotation.files.layout.header_row import SEARCHED_ROWS
from annotation.files.layout.names import any_language_named, language_named
from annotation.files.layout.vocabulary import FILLER_WORDS, PRESET_LANGUAGES
from annotation.files.layout.words import name_key, words
from annotation.files.pictures import Picture
from annotation.files.rows import ReadOptions
from annotation.files.tables import Line, Mark, Table, filled

Columns = Mapping[str, Sequence[str]]


class ListEntry(NamedTuple):
    """`values` has every field, "" where the file has none. `picture.read()` gives bytes."""

    place: str
    values: dict[str, str]
    picture: Picture | None


class Listing(NamedTuple):
    entries: list[ListEntry]
    notes: list[str]


@contextmanager
def open_table(
    path: Path,
    columns: Columns,
    required: Collection[str] = (),
    *,
    name: str = "",
    picture_field: str = "",
    numeric: Collection[str] = (),
    longest: int = limits.MAX_FIELD_LENGTH,
    options: ReadOptions | None = None,
) -> Iterator[Listing]:
    """`columns` gives each field's other headers. Pictures can be read until the block ends.

    A `numeric` field gets a workbook's bare number, where the others get what the cell shows.
    """
    known = {name_key(header): field for field, headers in columns.items() for header in (*headers, field)}
    with closing(open_file(path, options or ReadOptions(beside=False), name)) as opened:
        listing, lacking = Listing([], list(opened.notes)), []
        for table in opened.tables:
            header, found = _header(table, known)
            if missing := [field for field in required if field not in found] or (
                [] if found else list(columns)
            ):
                cause = _("The header lacks these columns: %(columns)s. Add them in the first row.")
                lacking.append(Refusal(table.place(), cause % {"columns": ", ".join(missing)}))
                if len(found) > 1:
                    raise lacking[-1]
                continue
            listing.notes.extend(_unread(table, header, found))
            for line in table.below(header.number):
                if line.cells != header.cells:
                    for column in (found[field] for field in numeric if field in found):
                        line.cells[column] = table.numbers.get((line.number, column), line.cells[column])
                    values = _values(table, line, columns, found, longest)
                    listing.notes.extend(_damage(table, line, found, numeric))
                    picture = _picture(opened, table, line, values[picture_field]) if picture_field else None
                    listing.entries.append(ListEntry(table.place(line.number), values, picture))
        if len(lacking) == len(opened.tables):
            raise lacking[0]
        listing.notes.extend(map(str, lacking))
        yield listing


def _header(table: Table, known: Mapping[str, str]) -> tuple[Line, dict[str, int]]:
    header = max(
        table.lines[: 1 if table.keyed else SEARCHED_ROWS],
        key=lambda line: len(set(_fields(line, known, language_named)) - {None}),
    )
    fields = _fields(header, known, language_named)
    if "native" not in fields and any(fields):
        fields = _fields(header, known, any_language_named)
    found: dict[str, int] = {}
    for column, field in enumerate(fields):
        if field and found.setdefault(field, column) != column:
            cause = _("“%(first)s” and “%(second)s” name the same column. Rename or delete one.")
            names = {"first": excerpt(header.cells[found[field]]), "second": excerpt(header.cells[column])}
            raise Refusal(table.place(header.number), cause % names)
    return header, found


def _fields(line: Line, known: Mapping[str, str], language_of: Callable[[str], str]) -> list[str | None]:
    """In a list with a `native` field, a language's name stands for it unless a header of its own does."""
    fields = [known.get(name_key(cell[:100])) for cell in line.cells]
    lacking = {known.get("native"), known.get("english")} - {None, *fields} if "native" in known else set()
    for column, cell in enumerate(line.cells if lacking else ()):
        key = "".join(word for word in words(cell[:100]) if word not in FILLER_WORDS)
        # "ID" and "No" are also the codes of languages.
        is_name = len(key) > 2 or not key.isascii() or (key in PRESET_LANGUAGES and key != "id")
        if not fields[column] and is_name and (language := language_of(key)):
            field = "english" if language == ENGLISH else "native"
            fields[column] = field if field in lacking else None
    return fields


def _unread(table: Table, header: Line, found: Mapping[str, int]) -> Iterator[str]:
    for line in table.lines[: table.lines.index(header)]:
        text = excerpt(" | ".join(filled(line.cells)))
        yield _("%(place)s: Above the header: “%(text)s”") % {"place": table.place(line.number), "text": text}
    if others := filled(cell for column, cell in enumerate(header.cells) if column not in found.values()):
        yield f"{table.place()}: " + _("Columns not read: %(columns)s") % {
            "columns": excerpt(", ".join(others), 200)
        }


def _values(
    table: Table, line: Line, columns: Columns, found: Mapping[str, int], longest: int
) -> dict[str, str]:
    values = {field: nfc(line.cells[found[field]].strip()) if field in found else "" for field in columns}
    for field, text in values.items():
        limit = limits.MAX_PASSAGE_LENGTH if field == "passage" else longest
        if len(text) > limit:
            raise Refusal(table.place(line.number), limits.too_long(field, text, limit))
    return values


def _damage(table: Table, line: Line, found: Mapping[str, int], numeric: Collection[str]) -> Iterator[str]:
    """A date is what some lists ask for, and a bare number hides no digit."""
    marks = table.marks.get(line.number, {})
    texts = {at: name for name, at in found.items() if name not in numeric and marks.get(at) is not Mark.DATE}
    for finding in cell_damage(table, line, texts):
        yield f"{table.place(line.number)}: {finding.message}"


def _picture(opened: Opened, table: Table, line: Line, name: str) -> Picture | None:
    if embedded := table.pictures.get(line.number):
        return embedded[0]
    found = opened.find_picture(table, name) if name else []
    return found[0] if len(found) == 1 else None
