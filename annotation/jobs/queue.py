"""Queueing jobs, and waking workers for them."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.activity.notices import announce_job
from annotation.models import Job, Project, User

RUN_JOB = "run_job"
MAX_ATTEMPTS = 3
LEASE = timedelta(seconds=settings.JOB_LEASE_SECONDS)
# A message that no worker has acted on by then is taken as lost, and sent again.
RESEND_AFTER = LEASE * 1.5

logger = logging.getLogger(__name__)


def enqueue(
    actor: User, project: Project, kind: str, *, queue: str = Job.Queue.DEFAULT, **params: Any
) -> Job:
    """The caller has authorised the work. Asking again while it is unfinished returns the same job."""
    alike = project.jobs.filter(kind=kind, retried_as=None).exclude(state=Job.State.DONE)
    same = [job for job in alike if job.params == params]
    if unfinished := next((job for job in same if not job.finished and job.created_by_id == actor.pk), None):
        return unfinished
    job = Job.objects.create(project=project, created_by=actor, kind=kind, queue=queue, params=params)
    Job.objects.filter(pk__in=[each.pk for each in same if each.finished]).update(retried_as=job)
    if settings.REDIS_URL:
        # The work is stored by then, so no trouble with the message may turn the reply into an error.
        transaction.on_commit(lambda: wake_worker(job.pk, queue), robust=True)
    return job


def due() -> QuerySet[Job]:
    """A postponed job waits in the queue until its `lease_until`."""
    return Job.objects.filter(state=Job.State.QUEUED).exclude(lease_until__gt=timezone.now())


def hurry(job_ids: list[int]) -> None:
    """End the wait of those that are postponed."""
    Job.objects.filter(pk__in=job_ids, state=Job.State.QUEUED).update(lease_until=None)


def broker_queue(queue: str) -> str:
    return f"nrityam.{queue}"


def wake_worker(job_id: int, queue: str) -> bool:
    from celery import current_app
    from kombu.exceptions import OperationalError

    # Before sending, or this could follow the worker's own write, and hold up a job that it postponed.
    Job.objects.filter(pk=job_id).update(sent_at=timezone.now())
    try:
        current_app.send_task(RUN_JOB, [job_id], queue=broker_queue(queue), retry=False, ignore_result=True)
    except OperationalError as error:
        logger.warning("Job %s waits for the broker: %s", job_id, error, extra={"job": job_id})
        Job.objects.filter(pk=job_id).update(sent_at=None)
        return False
    return True


def requeue_lapsed(sparing: Sequence[int] = ()) -> None:
    """Take jobs back from workers that have stopped renewing their leases.

    A worker spares its own: it is alive, even if a long write or a sleeping laptop has delayed a renewal.
    """
    running = Job.objects.filter(state=Job.State.RUNNING).exclude(pk__in=sparing)
    lapsed = running.filter(lease_until__lt=timezone.now())
    # Looking first spares SQLite a write lock on every sweep.
    if lapsed.exists():
        with transaction.atomic():
            # A frozen worker may hold its job's row, and must not hold up the sweep with it.
            for job in lapsed.select_for_update(no_key=True, skip_locked=True):
                _take_back(job)


def _take_back(job: Job) -> None:
    logger.warning("Job %s lost its worker in attempt %s", job.pk, job.attempts, extra={"job": job.pk})
    if job.attempts < MAX_ATTEMPTS:
        job.state, job.sent_at = Job.State.QUEUED, None
        job.save(update_fields=["state", "sent_at"])
        return
    job.state, job.finished_at = Job.State.FAILED, timezone.now()
    job.error = _("The worker stopped each of the %(n)d times that it ran this job.") % {"n": MAX_ATTEMPTS}
    job.save(update_fields=["state", "finished_at", "error"])
    announce_job(job)


def sweep(queues: Sequence[str], sparing: Sequence[int] = ()) -> None:
    """Only a worker's own queues, so that no messages pile up where nobody listens."""
    requeue_lapsed(sparing)
    unsent = Q(sent_at=None) | Q(sent_at__lt=timezone.now() - RESEND_AFTER)
    for job_id, queue in due().filter(unsent, queue__in=queues).order_by("pk").values_list("pk", "queue"):
        if not wake_worker(job_id, queue):
            break
