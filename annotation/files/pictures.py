"""Finding a picture by the name in a cell. Names are only ever looked up in a listing, never opened."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from annotation.core.records import nfc
from annotation.files import limits
from annotation.files.errors import Refusal

EXTENSIONS = {".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".heic", ".heif", ".avif"}
FOLDERS = {"images", "image", "img", "imgs", "pictures", "photos", "figures", "media"}


class Picture(NamedTuple):
    name: str
    read: Callable[[], bytes]


def embedded(read: Callable[[], bytes], name: str = "") -> Picture:
    """Named for its content, so that rows with the same picture are seen to share it."""
    return Picture(hashlib.sha256(read()).hexdigest()[:16] + PurePosixPath(name).suffix.lower(), read)


def is_picture_name(name: str) -> bool:
    return name[name.rfind(".") :].strip().lower() in EXTENSIONS


def _parts(name: str) -> tuple[str, ...]:
    return tuple(
        part for part in nfc(name).strip().casefold().replace("\\", "/").split("/") if part.strip(".")
    )


def _without_extension(parts: tuple[str, ...]) -> tuple[str, ...]:
    return (*parts[:-1], parts[-1].rpartition(".")[0]) if is_picture_name(parts[-1]) else parts


class PictureIndex:
    """Pictures under every ending of their paths. The listing is made on first use."""

    def __init__(self, pictures: Iterable[Picture]) -> None:
        self._pictures = pictures

    @cached_property
    def _by_ending(self) -> dict[tuple[str, ...], list[Picture]]:
        index: dict[tuple[str, ...], list[Picture]] = {}
        for picture in self._pictures:
            parts = _parts(picture.name)
            for start in range(len(parts)):
                for ending in {parts[start:], _without_extension(parts[start:])}:
                    index.setdefault(ending, []).append(picture)
        return index

    def find(self, name: str, near: Iterable[str] = ()) -> list[Picture]:
        """The best matches. Among several, those in the folders named by `near` win."""
        parts = _parts(name)
        for start in range(len(parts)):
            ending = parts[start:]
            if found := self._by_ending.get(ending) or self._by_ending.get(_without_extension(ending)):
                return found if len(found) == 1 else _closest(found, name, near)
        return []


def _closest(found: list[Picture], name: str, near: Iterable[str]) -> list[Picture]:
    folders = {part for hint in near for part in _parts(hint)}

    def distance(picture: Picture) -> tuple[int, bool]:
        own = set(_parts(picture.name)[:-1]) - FOLDERS
        return len(own - folders) - len(own & folders), not picture.name.endswith(name)

    best = min(map(distance, found))
    return [picture for picture in found if distance(picture) == best]


def on_disk(beside: Path | None, folders: Iterable[Path]) -> Iterator[Picture]:
    """Pictures in `beside`, under its image folders, and under `folders`. Links are not followed."""
    paths = [path for folder in folders for path in _walk(Path(folder))]
    if beside:
        for entry in sorted(beside.glob("*")):
            is_folder = entry.name.casefold() in FOLDERS and not entry.is_symlink()
            paths.extend(_walk(entry) if is_folder else [entry])
    for path in dict.fromkeys(path.absolute() for path in paths):
        if is_picture_name(path.name) and path.is_file() and not path.is_symlink():
            yield Picture(path.as_posix(), partial(_read, path))


def _walk(folder: Path) -> list[Path]:
    return sorted(Path(parent, name) for parent, _folders, names in os.walk(folder) for name in names)


def _read(path: Path) -> bytes:
    try:
        limits.require_size(path.stat().st_size, limits.MAX_PICTURE_BYTES, path.name)
        return path.read_bytes()
    except OSError as error:
        raise Refusal(path.name, str(error.strerror)) from error
