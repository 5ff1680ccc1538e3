"""Uploaded answers: one job reports on them and, once that is confirmed, another stores them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.core.errors import Conflict
from annotation.files import Refusal
from annotation.importing import uploads
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Attempt, JobError
from annotation.models import Job, User
from evaluation.external.files import EXTENSIONS
from evaluation.external.importing import check_answers, importer, store_answers
from exports.models import Release
from exports.releases.building import lock_release

JOB, PREVIEW_JOB = JOBS = ("import_predictions", "preview_predictions")


def upload_answers(
    actor: User, release: Release, files: Sequence[UploadedFile], label: str = "", dry_run: bool = False
) -> Job:
    importer(actor, release)
    stored = uploads.store_uploads(files, readable=(*EXTENSIONS, ".zip"))
    kind = PREVIEW_JOB if dry_run else JOB
    return enqueue(actor, release.project, kind, release=release.pk, uploads=stored, label=label)


def release_of(job: Job) -> Release:
    return job.project.releases.get(pk=job.params["release"])


def confirmed(preview: Job) -> Job | None:
    started = preview.project.jobs.filter(kind=JOB, params__preview=preview.pk)
    return started.exclude(state=Job.State.FAILED).first()


@transaction.atomic
def confirm_answers(actor: User, preview: Job) -> Job:
    """Asking again returns the same job."""
    if preview.kind != PREVIEW_JOB or preview.state != Job.State.DONE:
        raise Conflict(_("Only a finished preview can be confirmed."))
    importer(actor, lock_release(preview.params["release"]))
    return confirmed(preview) or enqueue(actor, preview.project, JOB, **preview.params, preview=preview.pk)


def read_upload(attempt: Attempt) -> dict[str, Any]:
    """The same answers are stored only once, so a killed job simply starts again."""
    job, files = attempt.job, attempt.job.params["uploads"]
    if not all(default_storage.exists(file["stored"]) for file in files):
        raise JobError(_("This import's files are not kept here. Upload them again."))
    try:
        with uploads.laid_out(files) as folder:
            checked = check_answers(job.created_by, release_of(job), folder.tables, job.params["label"])
    except Refusal as refusal:
        uploads.discard(files)
        raise JobError(str(refusal)) from refusal
    if job.kind == JOB:
        store_answers(job.created_by, checked)
        uploads.discard(files)
    return asdict(checked.report) | checked.report.counts
