"""A Celery worker, with threads that feed it from the job table."""

import sys
import threading
import time
from collections.abc import Sequence

from django.conf import settings
from filelock import FileLock

from annotation.jobs.chores import CHORE_SECONDS, run_chores
from annotation.jobs.queue import broker_queue, due, sweep
from annotation.jobs.running import jobs_under_way, record_failures, run_job
from annotation.models.jobs import Heartbeat
from nrityam.serving.background import broker_answers, leave, repeat, start_celery
from nrityam.storage.leftovers import STALE_SECONDS, clear_leftovers, clear_scratch

KEEP_MODEL_SECONDS = 30


def run_worker(queues: Sequence[str], *, parent_lock: str | None) -> None:
    """`parent_lock` is a file that the `serve` which started this worker holds a lock on."""
    from celery.signals import worker_shutting_down

    # Otherwise they are beat's to call for.
    does_chores = bool(parent_lock) or not settings.REDIS_URL
    app = start_celery([*queues, Heartbeat.Duty.CHORES] if does_chores else queues)
    worker_shutting_down.connect(leave)
    if parent_lock:
        threading.Thread(target=_exit_with_parent, args=[parent_lock], daemon=True).start()
        repeat(Replacement().leave_if_due, 0.25)
    if does_chores:
        repeat(run_chores, CHORE_SECONDS, first_after=CHORE_SECONDS)
    # No chore, since each machine has leftovers of its own.
    repeat(clear_scratch, CHORE_SECONDS, first_after=CHORE_SECONDS)
    repeat(clear_leftovers, STALE_SECONDS, first_after=CHORE_SECONDS)
    repeat(record_failures, 1)
    # With Redis, the web process sends the messages and the sweep only picks up what was lost.
    repeat(lambda: sweep(queues, sparing=jobs_under_way()), 2 if settings.REDIS_URL else 0.25)
    if settings.REDIS_URL:
        repeat(lambda: _stand_in_for_broker(queues), 1)
        # A busy worker must not keep a job from an idle one.
        app.conf.worker_disable_prefetch = True
        app.conf.worker_consumer = "nrityam.serving.consumer:WatchfulConsumer"
    app.Worker(
        queues=[broker_queue(queue) for queue in queues],
        pool="threads",
        concurrency=2,
        quiet=True,
        loglevel="WARNING",
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _stand_in_for_broker(queues: Sequence[str]) -> None:
    """While Redis is down, jobs are taken straight from the table, one at a time."""
    job = due().filter(queue__in=queues).order_by("pk").first()
    if job and not broker_answers():
        run_job(job.pk)


class Replacement:
    """Only a new process is free of the memory that a local model took, on the GPU too."""

    def __init__(self) -> None:
        self.busy_at = time.monotonic()

    def leave_if_due(self) -> None:
        if jobs_under_way():
            self.busy_at = time.monotonic()
        elif "torch" in sys.modules and time.monotonic() - self.busy_at > KEEP_MODEL_SECONDS:
            # The next worker waits a whole round before its first chores.
            run_chores()
            if not jobs_under_way():
                leave()


def _exit_with_parent(lock: str) -> None:
    # Not a read of a pipe: on Windows, a thread blocked on standard input stalls the import of NumPy.
    try:
        FileLock(lock).acquire(poll_interval=0.2)
    finally:
        leave()
