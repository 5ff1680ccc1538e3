"""Temporary files, kept where the next process can clear away what a killed one left."""

import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

# Whoever still writes a file touches it far more often.
STALE_SECONDS = 3600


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
    clear_stale(Path(settings.MEDIA_ROOT).rglob("*.partial"))


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()
