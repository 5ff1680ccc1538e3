"""Writing records and tables. The same input gives the same bytes, and text stays text."""

import codecs
import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from annotation.core.answer_formats import CHOICE, Format, format_of
from annotation.core.kinds import MULTIPLE_CHOICE, Kind, kind_of
from annotation.core.language_tags import base_language
from annotation.core.records import LETTERS, SOURCE_FIELDS, Record, is_english
from annotation.files.formats.delimited import escape
from annotation.files.formats.xlsx_writer import Cell, Worksheet, write_workbook

FORMATS = ("jsonl", "csv", "xlsx")
SUFFIXES = ("", "_en")
_dumps = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def write_records(
    records: Iterable[Record],
    path: Path,
    format: str,
    option_count: int,
    kind: Kind = MULTIPLE_CHOICE,
    own: Sequence[str] = (),
    formats: Sequence[Format] = (),
) -> int:
    """Returns how many were written. `own` names the last columns of a table, as `own_cell` reads them."""
    if format not in FORMATS:
        raise ValueError(f"{format!r} is not one of {', '.join(FORMATS)}")
    count = 0

    def counted() -> Iterator[dict[str, Any]]:
        nonlocal count
        for record in records:
            count += 1
            yield record.as_dict()

    with Path(path).open("wb", buffering=2**20) as stream:
        if format == "jsonl":
            stream.writelines(json_text(data).encode() + b"\n" for data in counted())
        else:
            write_table(
                [*table_header(option_count, kind, formats), *own],
                (
                    table_row(data, option_count, formats) + [own_cell(data, name) for name in own]
                    for data in counted()
                ),
                stream,
                format,
                lossless=True,
            )
    return count


def own_cell(data: dict[str, Any], header: str) -> Cell:
    """Such as "split", or "extra.Year" for one value of a field that holds several."""
    field, dot, name = header.partition(".")
    return (data.get(field) or {}).get(name) if dot else data.get(field)


def json_text(value: Any) -> str:
    # Many readers split lines at these three, which JSON itself leaves bare.
    text = _dumps(value)
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def _wording_header(kind: Kind, option_count: int, suffix: str) -> list[str]:
    letters = LETTERS[:option_count].lower() if kind.has_key else ""
    return [kind.asked.name + suffix, *(f"option_{letter}{suffix}" for letter in letters)]


@cache
def _around_wordings(kind: Kind, external_id: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The record's plain fields that stand before what is asked, and those after it."""
    ids = ("id", "external_id") if external_id else ("id",)
    leading = (*ids, *kind.mark, "country", "continent", "language", "modality", *kind.axes)
    notes = (note.name + suffix for note in kind.notes for suffix in SUFFIXES)
    return leading, (*(["answer"] if kind.has_key else []), *notes, "image", "origin", "origin_en")


def format_columns(formats: Sequence[Format], suffixes: Sequence[str] = SUFFIXES) -> list[str]:
    """`formats` is empty where all are choices with one number of options, and then so is this."""
    typed = [text.name + suffix for format in formats for text in format.key_texts for suffix in suffixes]
    return ["format", *typed] if formats else []


def table_header(
    option_count: int,
    kind: Kind = MULTIPLE_CHOICE,
    formats: Sequence[Format] = (),
    *,
    external_id: bool = True,
) -> list[str]:
    leading, trailing = _around_wordings(kind, external_id)
    wordings = [name for suffix in SUFFIXES for name in _wording_header(kind, option_count, suffix)]
    source = [f"source_{name}" for name in SOURCE_FIELDS]
    lists = ["options", "options_en"] if kind.has_key else []
    return [*leading, *wordings, *format_columns(formats), *trailing, *source, "tags", *lists]


def table_row(data: dict[str, Any], option_count: int, formats: Sequence[Format] = ()) -> list[Cell]:
    """Options that would not be read back from their columns are a list, in the last columns.

    With `formats`, empty cells after the last option are no options.
    """
    kind = kind_of(data)
    leading, trailing = _around_wordings(kind, "external_id" in data)
    row: list[Cell] = [data[name] for name in leading]
    lists: list[Cell] = []
    for suffix in SUFFIXES:
        row.append(data[kind.asked.name + suffix])
        if kind.has_key:
            options = data[f"options{suffix}"]
            spare = option_count - len(options or ())
            fits = options and (spare >= 0 and options[-1] if formats else spare == 0)
            row += [*options, *[None] * spare] if fits else [None] * option_count
            lists.append(None if fits or options is None else json_text(options))
    if formats:
        typed = map(data.get, format_columns(formats)[1:])
        row += [format_of(data).code, *("\n".join(key) if isinstance(key, list) else key for key in typed)]
    row += [data[name] for name in trailing]
    row += map((data["source"] or {}).get, SOURCE_FIELDS)
    return [*row, json_text(data["tags"]) if "tags" in data else None, *lists]


def write_table(
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    stream: BinaryIO,
    format: str,
    *,
    lossless: bool = False,
) -> None:
    """Numbers stay numbers and None is an empty cell. The stream is left open."""
    if format == "xlsx":
        write_workbook([Worksheet("Sheet1", header, rows, lossless=lossless)], stream)
    elif format == "csv":
        # Without a BOM, Excel reads the file in the machine's legacy encoding.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(stream))
        for row in chain([header], rows):
            writer.writerow([escape(cell) if isinstance(cell, str) else cell for cell in row])
    else:
        raise ValueError(f"{format!r} is not csv or xlsx")


def write_template(
    stream: BinaryIO,
    option_count: int,
    language: str = "",
    kind: Kind = MULTIPLE_CHOICE,
    formats: Sequence[Format] = (),
) -> None:
    """A blank workbook. Its columns are formatted as text, so that 8-10 does not turn into a date."""
    header, suffixes = _wording_header(kind, option_count, "_en"), ["_en"]
    if not is_english(language):
        tag, suffixes = base_language(language), ["", "_en"]
        header = _wording_header(kind, option_count, f"_{tag}" if len(tag) == 2 else "") + header
    header += ["answer"] if kind.has_key else []
    header += format_columns(formats, suffixes) if set(formats) - {CHOICE} else []
    header += [*(note.name + suffix for note in kind.notes for suffix in suffixes), *kind.axes]
    header += ["image", *(f"source_{name}" for name in SOURCE_FIELDS if name != "id")]
    title = f"{kind.asked.label}s"
    write_workbook([Worksheet(title, header, [], typed_as_text=True)], stream)
