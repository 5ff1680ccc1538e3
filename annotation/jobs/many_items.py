"""What jobs share that work through a chosen list of items."""

import time
from collections.abc import Iterator

# SQLite keeps no queue: a writer who waits tries again every 0.1 s, and would never find the lock free.
WORK_SECONDS, PAUSE_SECONDS = 0.4, 0.11


def as_runs(ids: list[int]) -> list[list[int]]:
    """`ids` are in order. A job stores them as runs of neighbours, since every poll reads it."""
    runs: list[list[int]] = []
    for pk in ids:
        if runs and runs[-1][1] == pk - 1:
            runs[-1][1] = pk
        else:
            runs.append([pk, pk])
    return runs


def from_runs(runs: list[list[int]]) -> list[int]:
    return [pk for first, last in runs for pk in range(first, last + 1)]


def in_turns(ids: list[int], size: int, done: int = 0) -> Iterator[tuple[list[int], int]]:
    """Each chunk after the first `done` ids, and how many are done with it. Others can write in between."""
    paused_at = time.monotonic()
    for start in range(done, len(ids), size):
        if time.monotonic() - paused_at > WORK_SECONDS:
            time.sleep(PAUSE_SECONDS)
            paused_at = time.monotonic()
        yield ids[start : start + size], min(start + size, len(ids))
