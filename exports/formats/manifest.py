"""manifest.json, and checking a folder against it."""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from exports.formats.about import ITEMS, About, Data

NAME = "manifest.json"
FORMAT = "nrityam-release"
FORMAT_VERSION = 1


class NotARelease(Exception):
    pass


class Fault(NamedTuple):
    """`problem` is "changed", "missing" or "added"."""

    file: str
    problem: str


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def compose(about: About, files: dict[str, str]) -> Data:
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "project": about.project,
        "name": about.name,
        **about.kind.mark,
        "variant": about.variant,
        "frozen_at": about.frozen_at,
        "items": about.items,
        "sha256": files[ITEMS],
        "licence": about.licence or None,
        "canary": about.canary or None,
        "filters": about.filters,
        "options": about.options,
        "takedowns": about.takedowns,
        "files": dict(sorted(files.items())),
    }
    return document | {"checksum": _checksum(document)}


def _checksum(document: Data) -> str:
    """The manifest cannot list its own hash, so it carries one of its other fields."""
    rest = {name: value for name, value in document.items() if name != "checksum"}
    return hashlib.sha256(json.dumps(rest, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def read(folder: Path) -> Data | None:
    """None unless the folder holds a manifest of ours, with a list of files."""
    try:
        document = json.loads((folder / NAME).read_bytes())
    except (FileNotFoundError, IsADirectoryError, ValueError, RecursionError):
        return None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        return None
    version = document.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise NotARelease(f"{folder} is in release format {version}. Upgrade nrityam to read it.")
    return document if isinstance(document.get("files"), dict) else None


def present_files(folder: Path) -> set[str]:
    """Links to folders are listed, and not followed."""

    def fail(error: OSError) -> None:
        raise error

    paths: list[Path] = []
    for root, folders, files in os.walk(folder, onerror=fail):
        paths += [Path(root, name) for name in files]
        paths += [Path(root, name) for name in folders if Path(root, name).is_symlink()]
    return {path.relative_to(folder).as_posix() for path in paths}


def check(folder: Path, watch: Callable[[int, int], None] = lambda done, total: None) -> list[Fault]:
    """Only files that the folder holds are opened, wherever the manifest may point."""
    if not folder.is_dir():
        raise NotARelease(f"{folder} is not a folder. If it is a ZIP, unpack it first.")
    document, present = read(folder), present_files(folder)
    if document is None:
        if ITEMS not in present:
            inner = min(folder.glob(f"*/{NAME}"), default=None)
            hint = f" Did you mean {inner.parent}?" if inner else ""
            raise NotARelease(f"{folder} is not a release: it holds no {NAME} and {ITEMS} of one.{hint}")
        return [Fault(NAME, "changed" if NAME in present else "missing")]
    listed = document["files"]
    faults = [Fault(name, "added") for name in present - {NAME, *listed}]
    if document.get("checksum") != _checksum(document):
        faults.append(Fault(NAME, "changed"))
    for done, (name, sha256) in enumerate(listed.items(), 1):
        if name not in present or not (folder / name).is_file():
            faults.append(Fault(name, "missing"))
        elif file_hash(folder / name) != sha256:
            faults.append(Fault(name, "changed"))
        watch(done, len(listed))
    return sorted(faults)
