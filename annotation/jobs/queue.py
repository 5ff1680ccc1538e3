"""Queueing jobs, and waking workers for them."""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Job, Project, User
from annotation.notices import announce_job

MAX_ATTEMPTS = 3
# A message that no worker has acted on by then is taken as lost, and sent again.
RESEND_AFTER = timedelta(seconds=30)

logger = logging.getLogger(__name__)


def enqueue(
    actor: User, project: Project, kind: str, *, queue: str = Job.Queue.DEFAULT, **params: Any
) -> Job:
    """The caller has authorised the work. Asking again while it is unfinished returns the same job."""
    unfinished = project.jobs.filter(
        kind=kind, created_by=actor, state__in=[Job.State.QUEUED, Job.State.RUNNING]
    )
    if same := next((job for job in unfinished if job.params == params), None):
        return same
    job = Job.objects.create(project=project, created_by=actor, kind=kind, queue=queue, params=params)
    if settings.REDIS_URL:
        transaction.on_commit(lambda: wake_worker(job.pk))
    return job


def due() -> QuerySet[Job]:
    """A postponed job waits in the queue until its `lease_until`."""
    return Job.objects.filter(state=Job.State.QUEUED).exclude(lease_until__gt=timezone.now())


def hurry(job_ids: list[int]) -> None:
    """End the wait of those that are postponed."""
    Job.objects.filter(pk__in=job_ids, state=Job.State.QUEUED).update(lease_until=None)


def wake_worker(job_id: int) -> bool:
    from kombu.exceptions import OperationalError

    from annotation.jobs.tasks import run_job_task

    # Before sending, or this could follow the worker's own write, and hold up a job that it postponed.
    Job.objects.filter(pk=job_id).update(sent_at=timezone.now())
    try:
        run_job_task.apply_async([job_id], retry=False)
    except OperationalError as error:
        logger.warning("Job %s waits for the broker: %s", job_id, error)
        Job.objects.filter(pk=job_id).update(sent_at=None)
        return False
    return True


def requeue_lapsed() -> None:
    """Take jobs back from workers that have stopped renewing their leases."""
    lapsed = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=timezone.now())
    # Looking first spares SQLite a write lock on every sweep.
    if lapsed.exists():
        _give_up(lapsed.filter(attempts__gte=MAX_ATTEMPTS))
        lapsed.filter(attempts__lt=MAX_ATTEMPTS).update(state=Job.State.QUEUED, sent_at=None)


@transaction.atomic
def _give_up(jobs: QuerySet[Job]) -> None:
    for job in jobs.select_for_update(no_key=True):
        job.state, job.finished_at = Job.State.FAILED, timezone.now()
        job.error = _("The worker stopped each of the %(n)d times that it ran this job.") % {
            "n": MAX_ATTEMPTS
        }
        job.save(update_fields=["state", "finished_at", "error"])
        announce_job(job)


def sweep() -> None:
    requeue_lapsed()
    unsent = Q(sent_at=None) | Q(sent_at__lt=timezone.now() - RESEND_AFTER)
    for job_id in due().filter(unsent).order_by("pk").values_list("pk", flat=True):
        if not wake_worker(job_id):
            break
