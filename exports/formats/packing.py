"""A release folder as a ZIP with no clock in it, and back."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from exports.formats import manifest
from exports.formats.about import Progress

COMPRESSED_ALREADY = (".jpg", ".png", ".webp", ".parquet", ".xlsx")
# Much more, and each read would ask the system for fresh memory.
BUFFER = 120_000
STAGING = ".nrityam-partial-"


def pack(folder: Path, names: Sequence[str], target: Path, root: str, progress: Progress) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        for done, name in enumerate(names, 1):
            entry = zipfile.ZipInfo(f"{root}/{name}")
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            if not name.endswith(COMPRESSED_ALREADY):
                entry.compress_type = zipfile.ZIP_DEFLATED
            with (folder / name).open("rb", buffering=0) as file:
                entry.file_size = os.fstat(file.fileno()).st_size
                with archive.open(entry, "w") as copy:
                    shutil.copyfileobj(file, copy, BUFFER)
            progress(done / len(names))


def require_room(output: Path) -> None:
    """Nothing is written over but an earlier release."""
    if output.exists() and not output.is_dir():
        raise manifest.NotARelease(f"{output} is a file. Name a folder.")
    others = output.exists() and any(not path.name.startswith(STAGING) for path in output.iterdir())
    if others and not manifest.read(output):
        raise manifest.NotARelease(f"{output} holds other files. Name a new or empty folder.")


def unpack(packed: IO[bytes], output: Path, watch: Callable[[int, int], None]) -> None:
    """An earlier release in `output` is replaced. Files that it did not list are left alone."""
    require_room(output)
    output = output.resolve()
    output.mkdir(parents=True, exist_ok=True)
    # Left by a command that was killed while it wrote here.
    for leftover in output.glob(f"{STAGING}*"):
        shutil.rmtree(leftover)
    earlier = manifest.read(output)
    stale = manifest.present_files(output) & set(earlier["files"] if earlier else [])
    # Unpacked whole first, so that a damaged archive or a full disk leaves the earlier release as it was.
    with tempfile.TemporaryDirectory(dir=output, prefix=STAGING) as staging:
        with zipfile.ZipFile(packed) as archive:
            members = archive.namelist()
            for done, member in enumerate(members, 1):
                archive.extract(member, staging)
                watch(done, len(members))
        for name in stale:
            _remove(output / name, output)
        for member in members:
            target = output / member.partition("/")[2]
            target.parent.mkdir(parents=True, exist_ok=True)
            Path(staging, member).replace(target)


def _remove(file: Path, output: Path) -> None:
    """With the folders that this empties, so that no locale of an earlier release seems to be there."""
    file.unlink()
    with suppress(OSError):
        for folder in file.relative_to(output).parents[:-1]:
            (output / folder).rmdir()
