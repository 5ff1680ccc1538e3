"""Work on many files at once. Reading, writing, hashing and compressing leave Python free for others."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import IO, cast
from zipfile import ZipFile

THREADS = 4
# A task for each file would take memory for each.
TASKS = 200

Work = Callable[[str], object]
Watch = Callable[[int, int], None]


@contextmanager
def in_background(work: Work, names: Sequence[str], watch: Watch) -> Iterator[Callable[[], None]]:
    """Yields a function that waits for it, and raises its first fault. The block's end stops it."""

    def task(first: int) -> int:
        return len([work(name) for name in names[first::TASKS]])

    def wait() -> None:
        done = 0
        for each in as_completed(tasks):
            watch(done := done + each.result(), len(names))

    threads = ThreadPoolExecutor(THREADS)
    try:
        tasks = [threads.submit(task, first) for first in range(min(TASKS, len(names)))]
        yield wait
    finally:
        threads.shutdown(cancel_futures=True)


def in_threads(work: Work, names: Sequence[str], watch: Watch = lambda done, total: None) -> None:
    with in_background(work, names, watch) as wait:
        wait()


def shared_zip(file: IO[bytes]) -> ZipFile:
    """A ZIP that several threads may read at once."""
    return ZipFile(cast(IO[bytes], SharedFile(file)))


class SharedFile:
    """Before Python 3.12.9 and 3.13.2, `ZipFile` skips a header from wherever any thread last read.

    Here each thread skips from its own place. `ZipFile` lets only one of them in at a time.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._own = file, threading.local()
        self.tell, self.seekable = file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        data = self._file.read(size)
        self._own.place = self.tell()
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> None:
        if whence == os.SEEK_CUR:
            self._file.seek(self._own.place)
        self._file.seek(offset, whence)
        self._own.place = self.tell()
