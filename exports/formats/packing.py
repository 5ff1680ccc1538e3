"""A release folder as a ZIP with no clock in it, and back."""

import os
import shutil
import tempfile
import threading
import zipfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from annotation.core.threads import in_threads, shared_zip
from exports.formats import manifest

COMPRESSED_ALREADY = (".jpg", ".png", ".webp", ".parquet", ".xlsx")
BUFFER = 2**20
STAGING = ".nrityam-partial-"


@contextmanager
def packer(folder: Path, target: Path, root: str) -> Iterator[Callable[[Iterable[str]], None]]:
    """Yields a function that takes finished files. A thread packs them in turn, while the next are made."""
    turns: list[Future[None]] = []
    with zipfile.ZipFile(target, "w") as archive, ThreadPoolExecutor(1) as thread:
        yield lambda names: turns.append(thread.submit(_pack, folder, sorted(names), archive, root))
    for turn in turns:
        turn.result()


def _pack(folder: Path, names: list[str], archive: zipfile.ZipFile, root: str) -> None:
    for name in names:
        entry = zipfile.ZipInfo(f"{root}/{name}")
        entry.create_system, entry.external_attr = 3, 0o100644 << 16
        if not name.endswith(COMPRESSED_ALREADY):
            entry.compress_type = zipfile.ZIP_DEFLATED
        with (folder / name).open("rb", buffering=0) as file:
            entry.file_size = os.fstat(file.fileno()).st_size
            with archive.open(entry, "w") as copy:
                shutil.copyfileobj(file, copy, BUFFER)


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
        with shared_zip(packed) as archive:
            members = dict.fromkeys(archive.namelist(), "")

            def extract(member: str) -> None:
                # A folder for each thread: `extract` fails if another makes a folder at the same moment.
                members[member] = archive.extract(member, Path(staging, str(threading.get_ident())))

            in_threads(extract, list(members), watch)
        for name in stale:
            _remove(output / name, output)
        for member, staged in members.items():
            target = output / member.partition("/")[2]
            target.parent.mkdir(parents=True, exist_ok=True)
            Path(staged).replace(target)


def _remove(file: Path, output: Path) -> None:
    """With the folders that this empties, so that no locale of an earlier release seems to be there."""
    file.unlink()
    with suppress(OSError):
        for folder in file.relative_to(output).parents[:-1]:
            (output / folder).rmdir()
