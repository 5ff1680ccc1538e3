"""Running one job under a lease. A handler may be run again after a kill, and must allow for that."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from annotation.activity.notices import announce_job
from annotation.core.catalogues import ENGLISH, speaking
from annotation.core.errors import Conflict
from annotation.core.outages import DATABASE_DOWN, database_said, describe_outage, means_full_disk
from annotation.jobs.kinds import JOB_KINDS
from annotation.jobs.queue import LEASE, MAX_ATTEMPTS, due, requeue_lapsed
from annotation.models import Job

REPORT_SECONDS = 0.3
# Long enough for a stopping worker to be gone before another takes its job.
HAND_BACK_SECONDS = 2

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


@dataclass(eq=False)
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


_UNDER_WAY: set[Attempt] = set()
# Failures that the database would not take, as when its disk is full.
_UNRECORDED: dict[Attempt, dict[str, Any]] = {}


def run_job(job_id: int, watcher: Watcher | None = None) -> None:
    """Does nothing unless this call is the one that claims the row."""
    queued = due().filter(pk=job_id)
    if not queued.update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, lease_until=timezone.now() + LEASE
    ):
        return
    attempt = Attempt(Job.objects.select_related("project", "created_by").get(pk=job_id), watcher)
    facts = {"job": job_id, "kind": attempt.job.kind, "attempt": attempt.job.attempts}
    outcome: dict[str, Any] = {}
    try:
        with _holding(attempt):
            outcome = _outcome(attempt)
            _record(attempt, outcome)
        logger.info("Job %s %s", job_id, outcome["state"], extra={**facts, "error": outcome.get("error")})
    except Postponed as postponed:
        _postpone(attempt, postponed.seconds)
    except LeaseLost:
        logger.warning("Job %s was taken over by another worker", job_id, extra=facts)
    except DATABASE_DOWN as error:
        if outcome.get("state") == Job.State.FAILED:
            logger.warning("Job %s failed, which cannot be stored yet: %s", job_id, error, extra=facts)
            _UNRECORDED[attempt] = outcome
        else:
            logger.warning("Job %s lost the database, and will be run again: %s", job_id, error, extra=facts)


def record_failures() -> None:
    """Try again to store the failures that could not be stored when they happened."""
    for attempt, outcome in list(_UNRECORDED.items()):
        with suppress(LeaseLost):
            _record(attempt, outcome)
        _UNRECORDED.pop(attempt, None)


def _record(attempt: Attempt, outcome: dict[str, Any]) -> None:
    with transaction.atomic():
        attempt.write(finished_at=timezone.now(), **outcome)
        announce_job(Job.objects.get(pk=attempt.job.pk))


def jobs_under_way() -> list[int]:
    return [attempt.job.pk for attempt in (*_UNDER_WAY, *_UNRECORDED)]


def hand_back() -> None:
    """For a worker that is about to exit. Being told to stop is not counted against its jobs."""
    for attempt in list(_UNDER_WAY):
        _postpone(attempt, HAND_BACK_SECONDS)


def finish_job(job: Job, watcher: Watcher | None = None) -> Job:
    """Run the job here or, if a worker got to it first, wait for it."""
    # What it stores must not depend on the language of the page that waits for it.
    with speaking(ENGLISH):
        while True:
            run_job(job.pk, watcher)
            job.refresh_from_db()
            if job.finished:
                return job
            if watcher:
                watcher(job.done, job.total)
            time.sleep(0.1)
            record_failures()
            requeue_lapsed()


def _postpone(attempt: Attempt, seconds: float) -> None:
    """An attempt that ends by choice is not counted against the job."""
    until = timezone.now() + timedelta(seconds=seconds)
    attempt.row().update(state=Job.State.QUEUED, attempts=F("attempts") - 1, sent_at=None, lease_until=until)


def _handle(attempt: Attempt) -> dict[str, Any]:
    if attempt.job.kind not in JOB_KINDS:
        raise JobError(_("The worker does not know this kind of job. It may be of an older version."))
    return import_string(JOB_KINDS[attempt.job.kind].handler)(attempt)


def _outcome(attempt: Attempt) -> dict[str, Any]:
    try:
        return {"state": Job.State.DONE, "result": _handle(attempt)}
    except (LeaseLost, Postponed):
        raise
    except Exception as error:
        # A database that is away may be back in a moment. A full disk waits for a person.
        may_pass = isinstance(error, DATABASE_DOWN) and not means_full_disk(error)
        if may_pass and attempt.job.attempts < MAX_ATTEMPTS:
            raise
        return {"state": Job.State.FAILED, "error": _cause(attempt.job, error)}


def _cause(job: Job, error: Exception) -> str:
    if isinstance(error, ValidationError):
        return " ".join(error.messages)
    if isinstance(error, JobError | Conflict | PermissionDenied) and str(error):
        return str(error)
    logger.error("Job %s failed", job.pk, exc_info=error, extra={"job": job.pk, "kind": job.kind})
    if outage := describe_outage(error):
        said = "" if means_full_disk(error) else database_said(error)
        return f"{outage.cause} ({said})" if said else outage.cause
    cause = _("Something unexpected went wrong (%(kind)s). The server's log has the details.")
    return cause % {"kind": type(error).__name__}


@contextmanager
def _holding(attempt: Attempt) -> Iterator[None]:
    """Keep the lease through steps that report no progress."""
    stop = threading.Event()

    def renew() -> None:
        while not stop.wait(LEASE.total_seconds() / 4):
            try:
                attempt.write()
            except LeaseLost:
                break
            except DATABASE_DOWN as error:
                logger.warning("Job %s could not renew its lease: %s", attempt.job.pk, error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    _UNDER_WAY.add(attempt)
    try:
        yield
    finally:
        _UNDER_WAY.discard(attempt)
        stop.set()
