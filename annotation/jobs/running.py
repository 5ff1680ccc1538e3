"""Running one job under a lease. A handler may be run again after a kill, and must allow for that."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from annotation.jobs.kinds import KINDS
from annotation.jobs.queue import due, requeue_lapsed
from annotation.models import Job
from annotation.notices import announce_job

LEASE = timedelta(seconds=20)
REPORT_SECONDS = 0.3

Watcher = Callable[[int, int], None]
logger = logging.getLogger(__name__)


class JobError(Exception):
    """A failure whose message is meant for the person who started the job."""


class LeaseLost(Exception):
    """Another worker has taken the job over."""


class Postponed(Exception):
    """The job gives its thread back, and is run again after this long."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


@dataclass
class Attempt:
    job: Job
    watcher: Watcher | None = None
    reported_at: float = 0.0

    def row(self) -> QuerySet[Job]:
        """Empty once the job is no longer this attempt's."""
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, attempts=self.job.attempts)

    def write(self, **fields: Any) -> None:
        """Inside a handler's transaction, this commits a checkpoint together with the work, or neither."""
        if not self.row().update(lease_until=timezone.now() + LEASE, **fields):
            raise LeaseLost

    def report(self, done: int, total: int) -> None:
        """Cheap enough to call for every row."""
        if done >= total or time.monotonic() - self.reported_at > REPORT_SECONDS:
            self.reported_at = time.monotonic()
            self.write(done=done, total=total)
            if self.watcher:
                self.watcher(done, total)


Handler = Callable[[Attempt], dict[str, Any]]
HANDLERS: dict[str, Handler] = {}


def job_kind(kind: str) -> Callable[[Handler], Handler]:
    """Register a handler. Its module must be imported when its app is ready."""

    def register(handler: Handler) -> Handler:
        HANDLERS[kind] = handler
        return handler

    return register


def run_job(job_id: int, watcher: Watcher | None = None) -> None:
    """Does nothing unless this call is the one that claims the row."""
    queued = due().filter(pk=job_id)
    if not queued.update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, lease_until=timezone.now() + LEASE
    ):
        return
    attempt = Attempt(Job.objects.select_related("project", "created_by").get(pk=job_id), watcher)
    try:
        with _renewing(attempt):
            outcome = _outcome(attempt)
        with transaction.atomic():
            attempt.write(finished_at=timezone.now(), **outcome)
            announce_job(Job.objects.get(pk=job_id))
    except Postponed as postponed:
        _postpone(attempt, postponed.seconds)
    except LeaseLost:
        logger.warning("Job %s was taken over by another worker", job_id)


def finish_job(job: Job, watcher: Watcher | None = None) -> Job:
    """Run the job here or, if a worker got to it first, wait for it."""
    while True:
        run_job(job.pk, watcher)
        job.refresh_from_db()
        if job.finished:
            return job
        if watcher:
            watcher(job.done, job.total)
        time.sleep(0.1)
        requeue_lapsed()


def _postpone(attempt: Attempt, seconds: float) -> None:
    """An attempt that ends by choice is not counted against the job."""
    until = timezone.now() + timedelta(seconds=seconds)
    attempt.row().update(state=Job.State.QUEUED, attempts=F("attempts") - 1, sent_at=None, lease_until=until)


def _handler(kind: str) -> Handler:
    return import_string(KINDS[kind].handler) if kind in KINDS else HANDLERS[kind]


def _outcome(attempt: Attempt) -> dict[str, Any]:
    try:
        return {"state": Job.State.DONE, "result": _handler(attempt.job.kind)(attempt)}
    except (LeaseLost, Postponed):
        raise
    except JobError as error:
        return {"state": Job.State.FAILED, "error": str(error)}
    except OSError as error:
        logger.exception("Job %s failed", attempt.job.pk)
        cause = _("A file could not be read or written: %(cause)s.") % {"cause": error.strerror or error}
        return {"state": Job.State.FAILED, "error": cause}
    except Exception as error:
        logger.exception("Job %s failed", attempt.job.pk)
        cause = _("Something unexpected went wrong (%(kind)s). The server's log has the details.")
        return {"state": Job.State.FAILED, "error": cause % {"kind": type(error).__name__}}


@contextmanager
def _renewing(attempt: Attempt) -> Iterator[None]:
    """Keep the lease through steps that report no progress."""
    stop = threading.Event()

    def renew() -> None:
        while not stop.wait(LEASE.total_seconds() / 4):
            try:
                attempt.write()
            except LeaseLost:
                break
            except DatabaseError as error:
                logger.warning("Job %s could not renew its lease: %s", attempt.job.pk, error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
