"""The archive: a ZIP whose manifest names the schema and holds the SHA-256 of every other member."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath

from annotation.core.threads import in_threads, shared_zip

FORMAT = 1
MANIFEST = "manifest.json"
SECRET_KEY = "secret-key"
MEDIA = "media/"
# The installation's own translations.
LOCALE = "locale/"


class BadArchive(Exception):
    pass


@dataclass
class Manifest:
    created_at: str
    # The latest migration of each app, as [app, name].
    migrations: list[list[str]]
    format: int = FORMAT
    # A table's label -> the names of its columns, in the order of each line's values.
    tables: dict[str, list[str]] = field(default_factory=dict)
    sha256: dict[str, str] = field(default_factory=dict)

    @property
    def media(self) -> list[str]:
        return [name for name in self.sha256 if name.startswith(MEDIA)]


def table_member(label: str) -> str:
    return f"tables/{label}.jsonl"


def add_member(archive: zipfile.ZipFile, manifest: Manifest, name: str, chunks: Iterable[bytes]) -> None:
    info, digest = zipfile.ZipInfo(name), hashlib.sha256()
    # Pictures and releases are compressed already.
    info.compress_type = zipfile.ZIP_STORED if name.startswith(MEDIA) else zipfile.ZIP_DEFLATED
    with archive.open(info, "w", force_zip64=True) as member:
        for chunk in chunks:
            member.write(chunk)
            digest.update(chunk)
    manifest.sha256[name] = digest.hexdigest()


def add_manifest(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1), zipfile.ZIP_DEFLATED)


def checked_manifest(path: Path) -> Manifest:
    """Reads the whole archive, and raises BadArchive unless it is exactly what was written."""
    try:
        with path.open("rb") as file, shared_zip(file) as archive:
            manifest = _manifest(archive)
            names = {*manifest.sha256, *map(table_member, manifest.tables), SECRET_KEY}
            in_threads(
                lambda name: _check_member(archive, name, manifest.sha256.get(name)),
                largest_first(archive, names),
            )
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BadArchive(f"It is not a backup, or it is damaged: {error}.") from error
    return manifest


def largest_first(archive: zipfile.ZipFile, names: Iterable[str]) -> list[str]:
    """A release can be most of a backup, and one thread reads it while the others do the rest."""
    sizes = {info.filename: info.file_size for info in archive.infolist()}
    return sorted(names, key=lambda name: -sizes.get(name, 0))


def _manifest(archive: zipfile.ZipFile) -> Manifest:
    try:
        described = json.loads(archive.read(MANIFEST))
        if described["format"] > FORMAT:
            raise BadArchive("It was made by a newer version of NRITYAM. Upgrade first.")
        manifest = Manifest(**described)
        manifest.migrations = [[str(app), str(name)] for app, name in manifest.migrations]
        manifest.tables = {label: list(map(str, names)) for label, names in manifest.tables.items()}
        manifest.sha256 = dict(manifest.sha256.items())
        return manifest
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise BadArchive("It is not a backup: it has no manifest that can be read.") from error


def _check_member(archive: zipfile.ZipFile, name: str, sha256: str | None) -> None:
    if ".." in PurePosixPath(name.replace("\\", "/")).parts or "//" in name:
        raise BadArchive(f"{name} points outside the data directory.")
    try:
        member = archive.open(name)
    except KeyError:
        raise BadArchive(f"{name} is missing from it.") from None
    with member:
        if hashlib.file_digest(member, "sha256").hexdigest() != sha256:  # type: ignore[call-overload]
            raise BadArchive(f"{name} has changed since the backup was made.")
