"""The steps of an import in the browser or the API: upload, adjust, check, confirm."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.files import ReadOptions, Refusal, SheetView, inspect_file
from annotation.importing import passages, uploads
from annotation.jobs.queue import enqueue
from annotation.jobs.retrying import current
from annotation.models import (
    Batch,
    Job,
    Locale,
    Membership,
    Project,
    Role,
    Source,
    State,
    User,
    Verb,
)
from annotation.projects.terms import tag_labels

Step = Batch.Step
STATES = (State.DRAFT, State.IN_REVIEW, State.APPROVED)
CHECK_JOB, IMPORT_JOB = "check_import", "import"
# In this process's memory, so that no question's text is left in Redis.
_views = LocMemCache("sheets", {"TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 30}})


def visible(member: access.Member) -> QuerySet[Batch]:
    batches = member.require_writer().project.batches.select_related("job", "created_by", "author", "locale")
    return (batches if member.is_admin else batches.filter(created_by=member.user)).order_by("-pk")


def find(actor: User, pk: int) -> tuple[access.Member, Batch]:
    member = access.get_member(actor, get_object_or_404(Batch, pk=pk).project_id)
    return member, get_object_or_404(visible(member) if member.can_write else Batch.objects.none(), pk=pk)


def possible_authors(member: access.Member) -> QuerySet[User]:
    writers = member.project.memberships.filter(role__in=[Role.ANNOTATOR, Role.ADMIN])
    people = User.objects.filter(pk__in=writers.exclude(status=Membership.Status.SUSPENDED).values("user"))
    return (people if member.is_admin else people.filter(pk=member.user.pk)).order_by("username")


def lacking_pictures(batch: Batch) -> QuerySet[Source]:
    live = batch.items.exclude(state=State.WITHDRAWN)
    return Source.objects.filter(pk__in=live.values("source")).exclude(missing_image="")


def read_options(batch: Batch, folder: uploads.Folder, name: str) -> ReadOptions:
    """The reader's sheet keys are unique only within a file, so a batch puts the file's name first."""
    chosen = {key: batch.options[key] for key in ("language", "key_base", "encoding") if key in batch.options}
    given = batch.options.get("mappings", {}).items()
    mappings = {key.removeprefix(f"{name}/"): mapping for key, mapping in given if key.startswith(f"{name}/")}
    own = ReadOptions(**chosen, mappings=mappings, beside=False, picture_dirs=[folder.pictures])
    return for_project(own, batch)


def for_project(options: ReadOptions, batch: Batch) -> ReadOptions:
    project = batch.project
    return replace(
        options,
        kind=project.item_kind,
        tags=tag_labels(project.pk),
        formats=project.formats,
        fewest_options=project.fewest_options,
        truth_words=tuple(project.locales.exclude(true_word="").values_list("true_word", "false_word")),
        update=batch.is_update,
        translations=batch.is_translations,
    )


def sheets(batch: Batch) -> list[SheetView]:
    """Read once for each way of reading the files: a large one takes seconds."""
    nowhere = uploads.Folder([], Path())
    tables = [file["name"] for file in batch.files if not uploads.is_picture(file["name"])]
    ways = [read_options(batch, nowhere, name) for name in tables]
    stored = [file["stored"] for file in batch.files]
    key = hashlib.sha256(repr((stored, ways, get_language())).encode()).hexdigest()
    views: list[SheetView] | None = _views.get(key)
    if views is None:
        _views.set(key, views := _inspect(batch))
    return views


def _inspect(batch: Batch) -> list[SheetView]:
    with uploads.laid_out(batch.files) as folder:
        return [
            # A picture can be read only while its file is open.
            replace(view, key=f"{name}/{view.key}", rows=[replace(row, picture=None) for row in view.rows])
            for path, name in folder.tables
            for view in inspect_file(path, read_options(batch, folder, name), name=name)
        ]


def upload_batch(
    actor: User, project: Project, files: Sequence[UploadedFile], encoding: str = "", update: bool = False
) -> Batch:
    member = access.get_member(actor, project.pk).require_writer()
    locales = member.writing_locales()
    batch = Batch(project=project, created_by=actor, author=actor, files=uploads.store_uploads(files))
    batch.locale = locales[0] if len(locales) == 1 else None
    batch.options = {"encoding": encoding, "strays": uploads.strays(files), "update": update}
    try:
        sheets(batch)
    except Refusal:
        uploads.discard(batch.files)
        raise
    batch.save()
    return batch


@transaction.atomic
def adjust_batch(actor: User, batch: Batch, **choices: Any) -> Batch:
    """Set `locale`, `author`, `state` or any of its options. An earlier check no longer holds."""
    member, batch = lock_batch(actor, batch)
    require_step(batch, Step.UPLOADED, Step.CHECK)
    for name, value in choices.items():
        if name in ("locale", "author", "state"):
            setattr(batch, name, value)
        else:
            batch.options[name] = value
    _authorise(member, batch)
    passages.check_answer(member, batch)
    _restart(batch, Step.UPLOADED)
    return batch


@transaction.atomic
def check_batch(actor: User, batch: Batch) -> Batch:
    """Start a job that finds what an import would do."""
    _mine, batch = lock_batch(actor, batch)
    require_step(batch, Step.UPLOADED, Step.CHECK)
    if not (batch.job and not batch.job.finished):
        _restart(
            batch,
            Step.CHECK,
            enqueue(
                batch.created_by, batch.project, CHECK_JOB, batch=batch.pk, asked=timezone.now().isoformat()
            ),
        )
    return batch


@transaction.atomic
def confirm_batch(actor: User, batch: Batch) -> Batch:
    """Start the import or, after a failure, carry on from where it stopped."""
    member, batch = lock_batch(actor, batch)
    require_step(batch, Step.UPLOADED, Step.CHECK, Step.IMPORT)
    resuming = batch.step == Step.IMPORT
    if resuming and not (batch.job and batch.job.state == Job.State.FAILED):
        return batch
    _authorise(member, batch)
    batch.job = enqueue(batch.created_by, batch.project, IMPORT_JOB, batch=batch.pk)
    if resuming:
        batch.save(update_fields=["job"])
    else:
        passages.adopt_answer(member, batch)
        _restart(batch, Step.IMPORT, batch.job)
        record_event(actor, batch.project, Verb.IMPORT_STARTED, batch=batch.pk, state=batch.state)
    return batch


def lock_batch(actor: User, batch: Batch) -> tuple[access.Member, Batch]:
    member, batch = find(actor, batch.pk)
    return member, Batch.objects.select_for_update(no_key=True).get(pk=batch.pk)


def require_step(batch: Batch, *steps: str) -> None:
    if batch.step not in steps:
        raise Conflict(
            _("That cannot be done now: this import is “%(step)s”.") % {"step": batch.get_step_display()}
        )


def _authorise(member: access.Member, batch: Batch) -> None:
    if batch.state == State.APPROVED and not member.is_admin:
        raise PermissionDenied(_("Only an admin can import items as approved."))
    if not possible_authors(member).filter(pk=batch.author_id).exists():
        raise ValidationError({"author": _("Choose an annotator or an admin of this project.")})
    if isinstance(batch.locale, Locale) and not member.writing_locales().filter(pk=batch.locale.pk).exists():
        raise ValidationError({"locale": _("You do not write for %(locale)s.") % {"locale": batch.locale}})


def _restart(batch: Batch, step: str, job: Job | None = None) -> None:
    batch.lines.all().delete()
    batch.step, batch.job = step, job
    batch.rows_done = batch.created = batch.updated = batch.skipped = batch.errors = 0
    batch.save()


def retry_check(actor: User, job: Job) -> Job | None:
    return check_batch(actor, current(Batch.objects.all(), job)).job


def retry_import(actor: User, job: Job) -> Job | None:
    return confirm_batch(actor, current(Batch.objects.all(), job)).job
