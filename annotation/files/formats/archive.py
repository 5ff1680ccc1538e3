"""A ZIP, read in place. Nothing is unpacked to disk, so no member's name can lead anywhere."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from annotation.checks.translation import gettext as _
from annotation.files import limits
from annotation.files.errors import Refusal, excerpt
from annotation.files.pictures import Picture, is_picture_name

UTF8_NAME = 0x800
ENCRYPTED = 0x1
_ESCAPING = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)


class Archive:
    def __init__(self, source: Path | IO[bytes], file: str) -> None:
        self.file = file
        with self._reading():
            self._zip = zipfile.ZipFile(source)
        entries = self._zip.infolist()
        self.members = {_name(entry): entry for entry in entries if not entry.filename.endswith("/")}
        self.unpacked_size = sum(entry.file_size for entry in entries)
        try:
            self._require_sound(entries)
        except Refusal:
            self.close()
            raise

    def _require_sound(self, entries: list[zipfile.ZipInfo]) -> None:
        limits.require_at_most(len(entries), limits.MAX_ZIP_MEMBERS, "files", self.file)
        limits.require_size(self.unpacked_size, limits.MAX_UNPACKED_BYTES, self.file)
        for entry in entries:
            name = _name(entry)
            if _ESCAPING.search(name):
                cause = _("The path “%(name)s” leads outside the ZIP. Pack the folder again.")
            elif entry.flag_bits & ENCRYPTED:
                cause = _("“%(name)s” needs a password. Pack it again without one.")
            elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                cause = _("“%(name)s” is packed by an unusual method. Pack it again as an ordinary ZIP.")
            elif self.members.get(name, entry) is not entry:
                cause = _("“%(name)s” is in the ZIP twice. Pack the folder again.")
            else:
                continue
            raise Refusal(self.file, cause % {"name": excerpt(name)})

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            cause = _("This file is damaged or cut short (%(error)s). Save or download it again.")
            raise Refusal(self.file, cause % {"error": excerpt(str(error))}) from error

    def read(self, name: str, limit: int = limits.MAX_UNPACKED_TABLE_BYTES) -> bytes:
        entry = self.members[name]
        limits.require_size(entry.file_size, limit, f"{self.file}/{name}")
        with self._reading(), self._zip.open(entry) as member:
            # A header may understate the size, so no more than it states is ever unpacked.
            return member.read(entry.file_size + 1)

    def picture(self, name: str) -> Picture:
        return Picture(name, partial(self.read, name, limits.MAX_PICTURE_BYTES))

    def pictures(self) -> list[Picture]:
        return [self.picture(name) for name in self.members if is_picture_name(name) and not is_litter(name)]

    @property
    def is_workbook(self) -> bool:
        return not self.members.keys().isdisjoint(("xl/workbook.xml", "xl/workbook.bin", "content.xml"))

    def close(self) -> None:
        self._zip.close()


def is_litter(name: str) -> bool:
    """What operating systems and office programs leave beside a user's files."""
    parts = name.split("/")
    return any(
        part.startswith((".", "~$", "__MACOSX")) or part == "Thumbs.db" for part in parts if part != "."
    )


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & UTF8_NAME:
        # macOS writes UTF-8 names without saying so.
        try:
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = entry.filename
    return name.replace("\\", "/")
