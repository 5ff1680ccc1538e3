"""Temporary files, kept where the next process can clear away what a killed one left."""

import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from annotation.core.atomic_write import PARTIAL

# Whoever still writes a file touches it far more often.
STALE_SECONDS = 3600
# In a process's folder: the path of a half-written file that it has elsewhere.
ELSEWHERE = "elsewhere"


@contextmanager
def own_scratch() -> Iterator[str]:
    """A folder for this process's copies of uploads. Its lock shows that the process lives."""
    folder = settings.DATA_DIR / "work" / f"scratch-{secrets.token_hex(8)}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    clear_scratch()
    # The lock comes first, so no folder is ever seen without it.
    with FileLock(folder.with_suffix(".lock")):
        folder.mkdir(mode=0o700)
        before, settings.FILE_UPLOAD_TEMP_DIR = settings.FILE_UPLOAD_TEMP_DIR, str(folder)
        try:
            yield str(folder)
        finally:
            settings.FILE_UPLOAD_TEMP_DIR = before
            _remove(folder)


@contextmanager
def cleared_if_killed(partial: Path) -> Iterator[None]:
    """For a half-written file outside the data directory, where nobody would look for it."""
    with ExitStack() as stack:
        # A backup to another disk must work when this one is full.
        with suppress(OSError):
            Path(stack.enter_context(own_scratch()), ELSEWHERE).write_bytes(bytes(partial.absolute()))
        yield


def clear_scratch() -> None:
    for folder in (settings.DATA_DIR / "work").glob("scratch-*/"):
        with suppress(Timeout, PermissionError), FileLock(folder.with_suffix(".lock"), blocking=False):
            _remove(folder)


def clear_stale(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - STALE_SECONDS:
                path.unlink()


def clear_leftovers() -> None:
    clear_scratch()
    clear_stale(Path(settings.MEDIA_ROOT).rglob(f"*{PARTIAL}"))


def _remove(folder: Path) -> None:
    with suppress(OSError):
        noted = Path(os.fsdecode((folder / ELSEWHERE).read_bytes()))
        # A note that was cut short could name another file.
        if noted.suffix == PARTIAL:
            noted.unlink()
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()
