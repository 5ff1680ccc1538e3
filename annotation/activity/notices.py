"""Telling people what concerns them."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from annotation import access
from annotation.activity.mentions import mentioned
from annotation.jobs.kinds import job_page
from annotation.models import Event, Item, Job, Notice, Phase, State, Verb

SETBACKS = {State.CHANGES_REQUESTED.value: Notice.Kind.RETURNED, State.REJECTED.value: Notice.Kind.REJECTED}


def notify(project_id: int, user_ids: Iterable[int], kind: str, path: str, **about: Any) -> None:
    Notice.objects.bulk_create(
        Notice(project_id=project_id, user_id=pk, kind=kind, path=path, **about)
        for pk in sorted(set(user_ids))
    )


def announce(event: Event, item: Item) -> None:
    """A setback goes to the item's author, and a comment also to everyone who has commented or is named."""
    named = mentioned(item, event.data["note"]) - {event.actor_id} if event.verb == Verb.COMMENTED else set()
    if named:
        notify(
            item.project_id, named, Notice.Kind.MENTIONED, reverse("item", args=[item.public_id]), item=item
        )
    if item.phase == Phase.GOLD:
        # Its verdicts test the validator, and ask nothing of the author.
        return
    audience = {item.author_id}
    if event.verb == Verb.COMMENTED:
        kind = Notice.Kind.COMMENT
        audience.update(item.events.filter(verb=Verb.COMMENTED).values_list("actor", flat=True))
    elif event.data.get("state") not in SETBACKS:
        return
    elif "audit" in event.data and item.imported_as_approved:
        _announce_to_importer(item)
        return
    else:
        kind = SETBACKS[event.data["state"]]
    notify(
        item.project_id,
        audience - named - {event.actor_id},
        kind,
        reverse("item", args=[item.public_id]),
        item=item,
    )


def _announce_to_importer(item: Item) -> None:
    """One file can have thousands of defects, so an unread notice stands for those that follow."""
    path = reverse("items", args=[item.project.slug], query={"batch": item.batch_id, "state": item.state})
    if not unread(item.author_id, item.project_id).filter(path=path).exists():
        notify(item.project_id, [item.author_id], Notice.Kind.AUDITED, path)


def announce_job(job: Job) -> None:
    if "part_of" in job.params:
        # The job that it is a part of will be announced.
        return
    kind = Notice.Kind.JOB_FAILED if job.state == Job.State.FAILED else Notice.Kind.JOB_DONE
    notify(job.project_id, [job.created_by_id], kind, job_page(job), job=job)


def notices(member: access.Member) -> QuerySet[Notice]:
    return member.project.notices.filter(user=member.user).order_by("-pk")


def unread(user_id: int, project_id: int) -> QuerySet[Notice]:
    return Notice.objects.filter(user=user_id, project=project_id, read=False)


def unread_count(member: access.Member) -> int:
    return unread(member.user.pk, member.project.pk).count()


def mark_read(member: access.Member, *, ids: Iterable[int] | None = None, up_to: int | None = None) -> None:
    """With `up_to`, a notice that came after the list was shown stays unread."""
    chosen = unread(member.user.pk, member.project.pk)
    if ids is not None:
        chosen = chosen.filter(pk__in=ids)
    if up_to is not None:
        chosen = chosen.filter(pk__lte=up_to)
    chosen.update(read=True)
