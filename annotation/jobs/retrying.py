"""Giving a failed job another go. The failed row stays as it was, and points at its successor."""

from typing import TypeVar

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.jobs.kinds import JOB_KINDS
from annotation.jobs.queue import enqueue
from annotation.models import Job, User, Verb

Subject = TypeVar("Subject", bound=Model)


@transaction.atomic
def retry_job(actor: User, job: Job) -> Job:
    """Returns the new job. Asking again returns the same one."""
    access.require_admin(actor, job.project_id)
    job = Job.objects.select_for_update(no_key=True).get(pk=job.pk)
    if job.retried_as:
        return job.retried_as
    if job.state != Job.State.FAILED:
        raise Conflict(_("Only a job that has failed can be retried."))
    if "part_of" in job.params:
        raise Conflict(_("This is a part of job %(id)d. Retry that one.") % {"id": job.params["part_of"]})
    kind = JOB_KINDS.get(job.kind)
    again: Job | None = (import_string(kind.retry) if kind and kind.retry else _repeat)(actor, job)
    if not again or again == job:
        raise _overtaken()
    job.retried_as = again
    job.save(update_fields=["retried_as"])
    record_event(actor, job.project, Verb.JOB_RETRIED, job=job.pk, kind=job.kind, retried_as=again.pk)
    return again


def current(subjects: QuerySet[Subject], job: Job) -> Subject:
    """The import, release or run whose latest job this is."""
    if subject := subjects.filter(job=job).first():
        return subject
    raise _overtaken()


def _overtaken() -> Conflict:
    return Conflict(_("This work has been started again or changed since, so there is nothing to retry."))


def _repeat(actor: User, job: Job) -> Job:
    # In the name of whoever asked for it: what it makes is theirs.
    return enqueue(job.created_by, job.project, job.kind, queue=job.queue, **job.params)
