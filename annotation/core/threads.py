"""Work on many files at once. Reading, writing, hashing and compressing leave Python free for others."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager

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
