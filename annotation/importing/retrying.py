"""Retrying an import's failed jobs, by the rules that started them."""

from annotation.importing import batches
from annotation.jobs.retrying import current
from annotation.models import Batch, Job, User


def retry_check(actor: User, job: Job) -> Job | None:
    return batches.check_batch(actor, current(Batch.objects.all(), job)).job


def retry_import(actor: User, job: Job) -> Job | None:
    return batches.confirm_batch(actor, current(Batch.objects.all(), job)).job
