"""The jobs that check and run imports."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.files import NoQuestions, Reading, Refusal, Row, read_file
from annotation.files.errors import place
from annotation.importing import batches, uploads
from annotation.importing.loading import Loader, open_loader
from annotation.importing.updating import Updater
from annotation.jobs.running import Attempt, JobError
from annotation.models import Batch, BatchLine


def check_import(attempt: Attempt) -> dict[str, Any]:
    batch = Batch.objects.get(pk=attempt.job.params["batch"])
    batch.rows_done = batch.created = batch.updated = batch.skipped = batch.errors = 0
    with _loader(batch) as loader:
        lines = loader.rehearse(attempt.report)
    with transaction.atomic():
        # The mapping may have been changed, or the import started, while this ran.
        if Batch.objects.filter(pk=batch.pk, job=attempt.job).update(notes=batch.notes, **loader.counts):
            batch.lines.all().delete()
            BatchLine.objects.bulk_create(lines)
    return loader.counts


def run_import(attempt: Attempt) -> dict[str, Any]:
    batch = Batch.objects.get(pk=attempt.job.params["batch"])
    with _loader(batch) as loader:
        batch.save(update_fields=["notes"])
        loader.load(attempt.report, checkpoint=attempt.write)
    return loader.counts


def row_defaults(batch: Batch, row: Row) -> Mapping[str, str]:
    """What the user chose for the row's sheet, or else what its names suggest."""
    return batch.options.get("defaults", {}).get(place(row.file, row.sheet), row.defaults)


@contextmanager
def _loader(batch: Batch) -> Iterator[Loader | Updater]:
    importer = access.get_member(batch.created_by, batch.project_id)
    blind_user_id = importer.user.pk if importer.answers_blind else None
    stray = _("%(name)s: Not read, because it is neither a table nor a picture.")
    batch.notes = [stray % {"name": name} for name in batch.options.get("strays", [])]
    try:
        with (
            uploads.laid_out(batch.files) as folder,
            open_loader(
                batch, _readings(batch, folder), partial(row_defaults, batch), blind_user_id
            ) as loader,
        ):
            yield loader
    except Refusal as refusal:
        raise JobError(str(refusal)) from refusal


def _readings(batch: Batch, folder: uploads.Folder) -> Iterator[Reading]:
    for path, name in folder.tables:
        try:
            yield read_file(path, batches.read_options(batch, folder, name), name=name)
        except NoQuestions as nothing:
            yield Reading(notes=[str(nothing)])
