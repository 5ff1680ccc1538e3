"""Freezing as a job, for pages that would otherwise keep their admin waiting."""

from typing import Any

from annotation.jobs.many_items import QUICK
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Attempt
from annotation.models import Job, Project, State, User
from exports.models import Release
from exports.releases.freezing import freeze_release, new_release

JOB = "freeze"


def start_freezing(actor: User, project: Project, name: str, **options: Any) -> Release | Job:
    """A small project gets `freeze_release` at once. Faults in the options are raised either way."""
    if project.items.filter(state=State.APPROVED).count() <= QUICK:
        return freeze_release(actor, project, name, **options)
    new_release(actor, project, name, **options)
    return enqueue(actor, project, JOB, name=name, **options)


def run_freezing(attempt: Attempt) -> dict[str, Any]:
    job = attempt.job
    # An earlier attempt may have been killed just after it had finished.
    own = job.project.releases.filter(created_by=job.created_by, frozen_at__gte=job.created_at)
    if not (job.attempts > 1 and own.filter(name=job.params["name"]).exists()):
        freeze_release(job.created_by, job.project, watch=attempt.report, **job.params)
    return {"release": job.params["name"]}
