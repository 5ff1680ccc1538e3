"""Opening a file by what it holds, whatever its extension."""

import io
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from annotation.checks.translation import gettext as _
from annotation.files import limits
from annotation.files.errors import NoQuestions, Refusal, excerpt
from annotation.files.formats.aiken import is_aiken, read_aiken
from annotation.files.formats.archive import Archive, is_litter
from annotation.files.formats.base64_pictures import take_pictures
from annotation.files.formats.decoding import decode
from annotation.files.formats.delimited import read_delimited
from annotation.files.formats.documents import is_json, read_json
from annotation.files.formats.parquet import read_parquet
from annotation.files.formats.workbook import read_workbook
from annotation.files.pictures import Picture, PictureIndex, is_picture_name, on_disk
from annotation.files.rows import ReadOptions
from annotation.files.tables import Table

TABLE_EXTENSIONS = {
    *(".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".parquet"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
}
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
OTHER_FORMATS = {
    b"%PDF": "PDF",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"\x1f\x8b": "gzip",
    b"Rar!": "RAR",
    b"7z\xbc\xaf": "7z",
    b"{\\rtf": "RTF",
    b"<?xml": "XML",
    b"<!doctype": "HTML",
    b"<!DOCTYPE": "HTML",
    b"<html": "HTML",
}


@dataclass(slots=True)
class Opened:
    file: str
    tables: list[Table] = field(default_factory=list)
    pictures: PictureIndex = field(default_factory=lambda: PictureIndex([]))
    notes: list[str] = field(default_factory=list)
    archive: Archive | None = None

    def find_picture(self, table: Table, name: str) -> list[Picture]:
        return self.pictures.find(name, near=(table.member, str(PurePosixPath(table.file).stem), table.sheet))

    def close(self) -> None:
        if self.archive:
            self.archive.close()


def open_file(path: Path, options: ReadOptions, name: str = "") -> Opened:
    path = Path(path)
    opened = Opened(excerpt(name or path.name, 250))
    try:
        _load(path, options, opened)
    except OSError as error:
        cause = _("This file cannot be opened: %(reason)s.")
        raise Refusal(opened.file, cause % {"reason": error.strerror}) from error
    except Refusal:
        opened.close()
        raise
    return opened


def _load(path: Path, options: ReadOptions, opened: Opened) -> None:
    with path.open("rb") as stream:
        data = stream.read(len(ZIP[0]))
        if data in ZIP:
            limits.require_size(path.stat().st_size, limits.MAX_ZIP_BYTES, opened.file)
            opened.archive = Archive(path, opened.file)
        if opened.archive and not opened.archive.is_workbook:
            _load_members(opened.archive, options, opened)
            opened.pictures = PictureIndex([*opened.archive.pictures(), *on_disk(None, options.picture_dirs)])
        else:
            opened.close()
            limits.require_size(path.stat().st_size, limits.MAX_FILE_BYTES, opened.file)
            # A pipe or a device has no size to check beforehand.
            data += stream.read(path.stat().st_size or limits.MAX_FILE_BYTES)
            limits.require_size(len(data), limits.MAX_FILE_BYTES, opened.file)
            opened.tables = _tables(data, options, Table(opened.file))
            opened.pictures = PictureIndex(
                on_disk(path.parent if options.beside else None, options.picture_dirs)
            )
    opened.notes += [note for table in opened.tables for note in table.notes]
    opened.tables = [table for table in opened.tables if table.lines]
    if not opened.tables:
        raise NoQuestions(opened.file, _("There is no table in this file. Check that it is the right one."))


def _load_members(archive: Archive, options: ReadOptions, opened: Opened) -> None:
    names = sorted(name for name in archive.members if not is_litter(name) and not is_picture_name(name))
    wanted = [name for name in names if PurePosixPath(name).suffix.lower() in TABLE_EXTENSIONS]
    size = sum(archive.members[name].file_size for name in wanted)
    limits.require_size(size, limits.MAX_UNPACKED_TABLE_BYTES, opened.file)
    limits.require_at_most(len(wanted), limits.MAX_SHEETS, "sheets", opened.file)
    for name in names:
        blank = Table(f"{opened.file}/{name}", member=name)
        try:
            if name not in wanted:
                raise NoQuestions(blank.file, _("Not read: it is neither a table nor a picture."))
            opened.tables += _tables(archive.read(name, limits.MAX_FILE_BYTES), options, blank)
        except NoQuestions as other:
            opened.notes.append(str(other))
        _require_few_rows(opened.tables, opened.file)


def _require_few_rows(tables: list[Table], file: str) -> None:
    limits.require_at_most(sum(len(table.lines) - 1 for table in tables), limits.MAX_ROWS, "rows", file)


def _tables(data: bytes, options: ReadOptions, blank: Table) -> list[Table]:
    if data.startswith((*ZIP, OLD_OFFICE)):
        tables = read_workbook(
            data, Archive(io.BytesIO(data), blank.file) if data.startswith(ZIP) else None, blank
        )
    elif data.startswith(b"PAR1"):
        tables = [read_parquet(data, blank)]
    elif kind := next((kind for start, kind in OTHER_FORMATS.items() if data.startswith(start)), ""):
        cause = _("This is %(kind)s, not a table. Save the items as XLSX, CSV or JSON.")
        raise NoQuestions(blank.file, cause % {"kind": kind})
    else:
        text, blank.notes = decode(data, options.encoding, blank.file)
        if is_json(text):
            tables = read_json(text, blank)
        else:
            tables = [read_aiken(text, blank) if is_aiken(text) else read_delimited(text, blank)]
    _require_few_rows(tables, blank.file)
    for table in tables:
        take_pictures(table)
    return tables
