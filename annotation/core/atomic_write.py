"""Writing a file so that it appears whole or not at all, even if the power fails."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL = ".partial"


@contextmanager
def replacing(path: Path, *, private: bool = False, prefix: str = "nrityam-") -> Iterator[Path]:
    """Yields an empty file beside `path`, which takes its place if the block succeeds. Close it first."""
    partial = path.with_name(f"{prefix}{secrets.token_hex(8)}{PARTIAL}")
    partial.touch(0o600 if private else 0o666, exist_ok=False)
    try:
        yield partial
        move_durably(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def move_durably(source: Path, target: Path) -> None:
    # Without this, the new name can reach the disk before the content does.
    with source.open("r+b") as file:
        os.fsync(file.fileno())
    source.replace(target)


def write_whole(path: Path, parts: Iterable[bytes], *, private: bool = False) -> None:
    with replacing(path, private=private) as partial, partial.open("wb") as file:
        file.writelines(parts)
