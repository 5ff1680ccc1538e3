"""Retrying a run whose job failed continues it."""

from annotation.jobs.retrying import current
from annotation.models import Job, User
from evaluation.models import Run
from evaluation.runs.starting import resume_run


def retry_run(actor: User, job: Job) -> Job | None:
    return resume_run(actor, current(Run.objects.all(), job)).job
