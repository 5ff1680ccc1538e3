"""Previewing and importing lists. Our reader finds the rows, and the list's resource saves them."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity import mail
from annotation.core.errors import Conflict
from annotation.files import Listing, ReadOptions, Refusal, open_table
from annotation.importing import uploads
from annotation.importing.list_kinds import LIST_KINDS
from annotation.importing.list_outcomes import ListImport, ListOutcome
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Attempt, JobError, Watcher
from annotation.models import Job, Locale, Project, User
from annotation.projects.configuration import lock_project

JOB, PREVIEW_JOB = JOBS = ("import_list", "preview_list")
MAX_PEOPLE = 500
# A file's rows, or why it cannot be read.
Table = Listing | str


def start_list(
    actor: User,
    project: Project,
    what: str,
    files: Sequence[UploadedFile],
    locale: Locale | None,
    *,
    dry_run: bool = False,
) -> Job | ListOutcome:
    """People are added at once, because their links and details must not be stored. The rest become a job."""
    access.require_admin(actor, project.pk)
    if what == "people":
        return import_people(ListImport(actor, project, what, locale, dry_run), read_people(files))
    return enqueue_list(actor, project, what, files, locale, dry_run=dry_run)


def enqueue_list(
    actor: User,
    project: Project,
    what: str,
    files: Sequence[UploadedFile],
    locale: Locale | None,
    *,
    dry_run: bool,
) -> Job:
    access.require_admin(actor, project.pk)
    params: dict[str, Any] = {
        "what": what,
        "files": uploads.store_uploads(files),
        "locale": locale and locale.pk,
    }
    return enqueue(actor, project, PREVIEW_JOB if dry_run else JOB, **params)


@transaction.atomic
def confirm_list(actor: User, preview: Job) -> Job:
    """Import the file that was previewed. Asking again returns the same job."""
    access.require_admin(actor, preview.project_id)
    lock_project(preview.project)
    if preview.kind != PREVIEW_JOB or preview.state != Job.State.DONE:
        raise Conflict(_("Only a finished preview can be confirmed."))
    if started := confirmed(preview):
        return started
    if not all(default_storage.exists(file["stored"]) for file in preview.params["files"]):
        raise Conflict(_("This import's files are not kept here. Upload them again."))
    return enqueue(actor, preview.project, JOB, **preview.params, preview=preview.pk)


def confirmed(preview: Job) -> Job | None:
    started = preview.project.jobs.filter(kind=JOB, params__preview=preview.pk)
    return started.exclude(state=Job.State.FAILED).first()


def run_list(attempt: Attempt) -> dict[str, Any]:
    """A row that is already stored changes nothing, so a killed job simply starts again."""
    job, previewed = attempt.job, None
    what, locale = job.params["what"], job.project.locales.filter(pk=job.params["locale"]).first()
    if job.params["locale"] and not locale:
        raise JobError(_("The country that was chosen for this file has been deleted. Upload it again."))
    if "preview" in job.params:
        shown = job.project.jobs.get(pk=job.params["preview"]).result["changes"]
        previewed = {change["place"]: change["cells"] for change in shown}
    task = ListImport(job.created_by, job.project, what, locale, job.kind == PREVIEW_JOB, previewed=previewed)
    try:
        with closing(_tables(what, job.params["files"])) as tables:
            return asdict(_import_tables(task, tables, attempt.report))
    except Refusal as refusal:
        raise JobError(str(refusal)) from refusal


def read_people(files: Sequence[UploadedFile]) -> list[Table]:
    stored = uploads.store_uploads(files)
    try:
        tables = list(_tables("people", stored))
    finally:
        uploads.discard(stored)
    if sum(len(table.entries) for table in tables if isinstance(table, Listing)) > MAX_PEOPLE:
        raise Refusal(_("Import at most %(limit)d people at a time.") % {"limit": MAX_PEOPLE})
    return tables


def import_people(task: ListImport, tables: Iterable[Table]) -> ListOutcome:
    outcome = _import_tables(task, tables, lambda done, total: None)
    if mailed := mail.send_links(task.project, outcome.secrets):
        outcome.notes.append(_("Links were emailed to: %(people)s.") % {"people": ", ".join(mailed)})
    return outcome


def _import_tables(task: ListImport, tables: Iterable[Table], watch: Watcher) -> ListOutcome:
    access.require_admin(task.actor, task.project.pk)
    resource = LIST_KINDS[task.what].resource(task)
    for table in tables:
        if isinstance(table, str):
            resource.outcome.problems.append(table)
        else:
            resource.outcome.notes += table.notes
            resource.import_entries(table.entries, watch)
    return resource.outcome


def _tables(what: str, files: list[uploads.Stored]) -> Generator[Table, None, None]:
    """A table's pictures can be read until the next table is asked for."""
    resource = LIST_KINDS[what].resource
    columns = resource.headers(), resource.required_headers()
    with uploads.laid_out(files) as folder:
        options = ReadOptions(beside=False, picture_dirs=[folder.pictures])
        for path, name in folder.tables:
            try:
                with open_table(
                    path,
                    *columns,
                    name=name,
                    picture_field=resource.picture_column,
                    numeric=resource.numeric_headers(),
                    options=options,
                ) as table:
                    yield table
            except Refusal as refusal:
                if len(folder.tables) == 1:
                    raise
                yield str(refusal)
