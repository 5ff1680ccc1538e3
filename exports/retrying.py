"""Retrying a failed export or build, by the rule that started it."""

from annotation.jobs.retrying import current
from annotation.models import Job, User
from exports.exporting import start_export
from exports.models import Release
from exports.releases.building import rebuild_release


def retry_export(actor: User, job: Job) -> Job:
    return start_export(actor, job.project, job.params["format"], job.params["state"])


def retry_build(actor: User, job: Job) -> Job | None:
    return rebuild_release(actor, current(Release.objects.all(), job)).job
