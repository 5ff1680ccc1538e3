"""The audited legal takedown: the one thing that changes insert-only rows and frozen releases."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.files.writing import json_text
from annotation.importing import lists
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Attempt
from annotation.models import Image, Item, Job, Project, Role, Source, User, Verb
from annotation.models.base import redact
from annotation.projects.configuration import lock_project
from annotation.sources.images import picture_files
from exports import exporting
from exports.models import WITHOUT_PASSAGE, Release, ReleaseItem, Takedown, TakedownMark
from exports.releases.building import archive_name, lock_release, queue_build
from exports.releases.contents import content_hash
from exports.releases.storing import discard_unfinished
from exports.signals import post_takedown
from exports.takedowns import erasing
from exports.takedowns.scrubbing import scrub_database
from review.stages.spot_check import unseal_taken_down

KIND = "takedown"
Kind = Takedown.Kind


def takedowns(member: access.Member) -> QuerySet[Takedown]:
    rows = member.require(Role.ADMIN).project.takedowns.select_related("item", "source", "created_by")
    return rows.prefetch_related("marks__release").order_by("-pk")


def find_target(actor: User, project: Project, kind: str, target: str) -> Item | Source:
    """`target` is a question's id or, for a picture or a passage, also a source's."""
    access.require_admin(actor, project.pk)
    if kind not in Kind.values:
        raise ValidationError({"kind": _("Choose one of: %(known)s.") % {"known": ", ".join(Kind.values)}})
    target = clean_text("target", target, 100).strip()
    item = project.items.filter(public_id=target).first()
    if kind == Kind.QUESTION:
        if not item:
            raise ValidationError({"target": _("This project has no item with this id.")})
        return item
    sources = _sources_named(project, item, target)
    if not sources:
        raise ValidationError({"target": _("No source has this id, and no item with a source.")})
    contents = {source.image_id if kind == Kind.IMAGE else source.passage: source for source in sources}
    holding = [source for content, source in contents.items() if content]
    if not holding:
        raise ValidationError({"target": _("Its source holds no such thing, or it is already taken down.")})
    if len(holding) > 1:
        message = _("This item's source has changed since a release. Give the id of one source: %s.")
        raise ValidationError({"target": message % ", ".join(source.public_id for source in holding)})
    return holding[0]


def _sources_named(project: Project, item: Item | None, target: str) -> list[Source]:
    """A demand quotes a release, and the question may have been given another source since."""
    sources = Source.objects.filter(locale__project=project).order_by("pk")
    if not item:
        return list(sources.filter(public_id=target))
    released = item.released.values_list("revision__source", flat=True)
    return list(sources.filter(pk__in=[pk for pk in (item.source_id, *released) if pk]))


def released_rows(kind: str, subject: Item | Source) -> QuerySet[ReleaseItem]:
    rows = ReleaseItem.objects.filter(taken_down=False)
    if isinstance(subject, Item):
        return rows.filter(item__in=erasing.touched_items(kind, subject))
    rows = rows.filter(revision__source__in=erasing.copies(kind, subject))
    return rows.filter(~WITHOUT_PASSAGE | Q(line__contains='"extra": {')) if kind == Kind.PASSAGE else rows


@transaction.atomic
def take_down(actor: User, project: Project, kind: str, target: str, reason: str) -> Takedown:
    """It cannot be undone. Downloads stop with this transaction, and a job deletes the files."""
    subject = find_target(actor, project, kind, target)
    if not (reason := clean_text("reason", reason, MAX_NOTE).strip()):
        raise ValidationError({"reason": _("Give the legal reason. It is kept for the audit.")})
    # Items before the project, which is the order in which a verdict takes the two locks.
    items = erasing.lock_items(kind, subject)
    lock_project(project)
    discard_unfinished(project=project)
    subject = find_target(actor, project, kind, target)
    image = subject.image if isinstance(subject, Source) and kind == Kind.IMAGE else None
    takedown = Takedown.objects.create(
        project=project,
        kind=kind,
        reason=reason,
        created_by=actor,
        image_sha256=image.sha256 if image else "",
        **{"item" if isinstance(subject, Item) else "source": subject},
    )
    rows = released_rows(kind, subject)
    files = _drop_exports(project) + _drop_uploads(takedown, erasing.touched_items(kind, subject))
    for pk in sorted(set(rows.values_list("release", flat=True))):
        files += _mark(actor, takedown, lock_release(pk), rows.filter(release=pk))
    erasing.erase(actor, kind, subject, items)
    unseal_taken_down(project)
    post_takedown.send(Takedown, releases=Release.objects.filter(marks__takedown=takedown))
    if image and not image.sources.exists():
        files += picture_files(image)
        image.delete()
    enqueue(actor, project, KIND, takedown=takedown.pk, files=files)
    record_event(actor, project, Verb.TAKEN_DOWN, takedown=takedown.pk, kind=kind, target=subject.public_id)
    return takedown


def _mark(actor: User, takedown: Takedown, release: Release, rows: QuerySet[ReleaseItem]) -> list[str]:
    """Returns the archives that still hold it."""
    ids = sorted(rows.values_list("item__public_id", flat=True))
    TakedownMark.objects.create(
        takedown=takedown, release=release, item_ids=ids, sha256_before=release.sha256
    )
    if takedown.kind == Kind.PASSAGE and not release.passage_in_question:
        for row in list(rows):
            data = row.record
            data["source"]["passage"] = None
            data.pop("extra", None)
            redact(ReleaseItem.objects.filter(pk=row.pk), line=json_text(data))
    else:
        # A question without its picture, or its reading passage, cannot be answered, so it goes whole.
        redact(rows, line="", taken_down=True)
    stale = [archive_name(release, variant) for variant in release.variants]
    release.item_count, release.sha256 = release.held().count(), content_hash(release)
    release.edition, release.archives = release.edition + 1, {}
    queue_build(actor, release)
    return stale


def _drop_exports(project: Project) -> list[str]:
    """Any earlier export may hold it, and a new one is quickly made."""
    jobs = [job for job in project.jobs.filter(kind=exporting.KIND) if job.state != Job.State.QUEUED]
    # Counting an attempt fences a worker that is writing one right now.
    for job in jobs:
        job.state, job.attempts = Job.State.FAILED, job.attempts + 1
        job.error = _("A takedown deleted this export. Start a new one.")
    Job.objects.bulk_update(jobs, ["state", "attempts", "error"])
    return [exporting.storage_name(job) for job in jobs]


def _drop_uploads(takedown: Takedown, items: QuerySet[Item]) -> list[str]:
    """Any earlier upload may hold it, even as a skipped row. Another import that is running keeps its own."""
    project, earlier = takedown.project, Q(created_at__lte=takedown.created_at)
    names, running = [], project.jobs.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])
    for job in project.jobs.filter(earlier, kind__in=lists.JOBS).exclude(pk__in=running):
        names += [file["stored"] for file in job.params["files"]]
        if job.params["what"] == "sources" and job.result:
            job.result["changes"] = []
            job.save(update_fields=["result"])
    for job in project.jobs.filter(earlier, params__has_key="uploads"):
        names += [file["stored"] for file in job.params["uploads"]]
    for batch in project.batches.filter(earlier, Q(pk__in=items.values("batch")) | ~Q(job__in=running)):
        names += [file["stored"] for file in batch.files if file["stored"]]
        batch.files = [file | {"stored": ""} for file in batch.files]
        batch.save(update_fields=["files"])
    return names


@transaction.atomic
def _catch_up(attempt: Attempt, takedown: Takedown) -> None:
    """An upgrade queues a job without `files` for each takedown of 0.1.0, which erased less."""
    for item in erasing.lock_items(takedown.kind, takedown.item) if takedown.item else []:
        erasing.erase_notes(item)
    unseal_taken_down(takedown.project)
    attempt.job.params["files"] = _drop_uploads(takedown, Item.objects.none())
    attempt.write(params=attempt.job.params)


def delete_files(attempt: Attempt) -> dict[str, Any]:
    takedown = Takedown.objects.get(pk=attempt.job.params["takedown"])
    if "files" not in attempt.job.params:
        _catch_up(attempt, takedown)
    # Another project may have uploaded the same picture since.
    uploaded = Image.objects.filter(sha256=takedown.image_sha256).first()
    names = set(attempt.job.params["files"]) - set(picture_files(uploaded) if uploaded else [])
    for name in sorted(names):
        default_storage.delete(name)
    transaction.on_commit(lambda: scrub_database(attempt))
    return {"files": len(names)}
