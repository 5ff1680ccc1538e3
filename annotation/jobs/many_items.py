"""What jobs share that work through a chosen list of items."""

import time
from collections.abc import Iterator, Sequence

from django.db import connection

from annotation.core.errors import Conflict
from annotation.jobs.running import finish_job
from annotation.models import Job

# SQLite keeps no queue: a writer who waits tries again and again, and would never find the lock free.
# In its first 0.2 s it tries at least every 0.05 s.
WORK_SECONDS, PAUSE_SECONDS = 0.1, 0.055
# For work that takes a few statements however many items it has: one transaction's, and one request's.
CHUNK, QUICK = 400, 1000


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


def in_turns(ids: Sequence[int], size: int, done: int = 0) -> Iterator[tuple[list[int], int]]:
    """Each chunk after the first `done` ids, and how many are done with it. Others can write in between."""
    paused_at = time.monotonic()
    for start in range(done, len(ids), size):
        lets_others_in = connection.vendor == "sqlite" and not connection.in_atomic_block
        if lets_others_in and time.monotonic() - paused_at > WORK_SECONDS:
            time.sleep(PAUSE_SECONDS)
            paused_at = time.monotonic()
        yield list(ids[start : start + size]), min(start + size, len(ids))


def finish_if_quick(job: Job, items: int, *, wait: bool = False) -> None:
    """Otherwise a worker does it, and the page shows its progress."""
    if (wait or items <= QUICK) and finish_job(job).error:
        raise Conflict(job.error)
