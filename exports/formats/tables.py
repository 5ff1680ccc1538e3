"""The spreadsheets of a release: its items, and the credits of its sources."""

from collections.abc import Iterator
from pathlib import Path

from annotation.files.formats.xlsx_writer import Cell
from annotation.files.writing import own_cell, table_header, table_row, write_table
from exports.formats.about import About, Progress, read_items

CREDITS = "credits.csv"
CREDITED = ("id", "kind", "licence", "credit", "url")


def write_items_table(format: str, folder: Path, about: About, progress: Progress) -> list[str]:
    count, name = about.facts["option_count"], f"items.{format}"
    optional = {"original_id": about.has_translations, "split": about.has_dev, "canary": about.canary}
    own = [field for field, present in optional.items() if present]
    own += [f"extra.{header}" for header in about.extra_columns]
    items = read_items(folder, about, progress)
    formats = about.marked_formats
    rows = (table_row(data, count, formats) + [own_cell(data, field) for field in own] for data in items)
    header = [*table_header(count, about.kind, formats, external_id=about.has_external_ids), *own]
    with (folder / name).open("wb") as stream:
        write_table(header, rows, stream, format)
    return [name]


def write_credits(folder: Path, about: About, progress: Progress) -> list[str]:
    def rows() -> Iterator[list[Cell]]:
        seen = set()
        for data in read_items(folder, about, progress):
            if (source := data["source"]) and source["id"] not in seen:
                seen.add(source["id"])
                yield [*(source[name] for name in CREDITED), data["image"]]

    with (folder / CREDITS).open("wb") as stream:
        write_table([*(f"source_{name}" for name in CREDITED), "image"], rows(), stream, "csv")
    return [CREDITS]
