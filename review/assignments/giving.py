"""Giving an assignment, moving its date and cancelling it, and telling those whom it concerns."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.announcements import DOUBLE_CLICK
from annotation.activity.events import record_event
from annotation.activity.notices import notify
from annotation.core.errors import Conflict
from annotation.items import priority
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.models import Item, Locale, Membership, Notice, Project, Role, Source, User, Verb
from annotation.models.projects import LOCAL_ROLES
from annotation.projects.configuration import lock_project
from annotation.projects.terms import Vocabulary
from review.assignments.standing import MODALITIES, Kind, Standing, skipped, waiting_for
from review.models import Assignment
from review.progress.timeline import FARTHEST_DAYS

MOST_NEW = 100_000
MOST_NAMED = 500


@transaction.atomic
def give_assignment(
    actor: User,
    project: Project,
    *,
    locale: Locale,
    due: date,
    user: User | None = None,
    count: int | None = None,
    format: str = "",
    modality: str = "",
    tags: Mapping[str, str] | None = None,
    sources: Sequence[str] = (),
    items: Sequence[str] = (),
    note: str = "",
) -> Assignment:
    """One of three: a `count` of new items, an item from each of `sources`, or finishing `items`.

    Sources and items are named by their ids. Without `user`, it is for everyone in the locale.
    """
    member = access.get_member(actor, project.pk).require_manager(locale.pk)
    lock_project(project)
    _check_due(due)
    if [count is not None, bool(sources), bool(items)].count(True) != 1:
        raise ValidationError(_("Give a number, some sources or some items, and only one of these."))
    if count is not None and not 1 <= count <= MOST_NEW:
        raise ValidationError({"count": _("Give a number from 1 to %(most)d.") % {"most": MOST_NEW}})
    if items and (format or modality or tags):
        raise ValidationError(_("A format or a tag can only be asked of new items."))
    assignment = Assignment(
        project=project,
        locale=locale,
        user=user,
        kind=Kind.ITEMS if items else Kind.SOURCES if sources else Kind.NEW,
        due=due,
        note=clean_text("note", note, MAX_NOTE).strip(),
        created_by=actor,
        **_wanted(project, format, modality, tags or {}),
    )
    if not (people := _people(assignment)):
        raise ValidationError({"user": _("Nobody here is active in a role that can do this work.")})
    named_sources, named_items = _sources(member, locale, sources), _items(member, assignment, items)
    assignment.count = count or len(named_sources) or len(named_items)
    if repeated := _just_given(assignment, named_sources, named_items):
        return repeated
    assignment.save()
    assignment.sources.set(named_sources)
    assignment.items.set(named_items)
    priority.set_priority(member, Item.objects.filter(pk__in=named_items), True)
    _record(actor, assignment, Verb.ASSIGNMENT_GIVEN, count=assignment.count, due=str(due))
    notify(project.pk, people - {actor.pk}, Notice.Kind.ASSIGNED, Standing(assignment).url)
    return assignment


@transaction.atomic
def move_due_date(actor: User, assignment: Assignment, due: date) -> Assignment:
    _lock(actor, assignment)
    if assignment.ended_at:
        raise Conflict(_("This assignment has ended."))
    if due != assignment.due:
        _check_due(due)
        assignment.due, assignment.overdue_told = due, False
        assignment.save(update_fields=["due", "overdue_told"])
        _changed(actor, assignment, due=str(due))
    return assignment


@transaction.atomic
def cancel_assignment(actor: User, assignment: Assignment) -> Assignment:
    """Its items keep their priority, which may have other reasons."""
    _lock(actor, assignment)
    if not assignment.ended_at:
        assignment.ended_at, assignment.cancelled = timezone.now(), True
        assignment.save(update_fields=["ended_at", "cancelled"])
        _changed(actor, assignment, cancelled=True)
    return assignment


def review_assignments() -> None:
    """A chore: end those that are settled, and tell the leads, once, of each that is overdue."""
    for assignment in list(Assignment.objects.filter(ended_at=None).select_related("project")):
        standing, row = Standing(assignment), Assignment.objects.filter(pk=assignment.pk, ended_at=None)
        if standing.is_settled:
            row.update(ended_at=timezone.now())
        elif not assignment.overdue_told and standing.status == "overdue":
            with transaction.atomic():
                # Of two workers, only one changes the row.
                if row.filter(overdue_told=False, due=assignment.due).update(overdue_told=True):
                    notify(assignment.project_id, _overseers(assignment), Notice.Kind.OVERDUE, standing.url)


def assignees(project: Project, kind: str) -> QuerySet[Membership]:
    """A trainee's work is pilot work, which counts for nothing here."""
    roles = LOCAL_ROLES if kind == Kind.ITEMS else [Role.ANNOTATOR.value]
    return project.memberships.filter(role__in=roles, status=Membership.Status.ACTIVE)


def _people(assignment: Assignment) -> set[int]:
    held = assignees(assignment.project, assignment.kind).filter(locale=assignment.locale_id)
    return set(
        (held.filter(user=assignment.user) if assignment.user else held).values_list("user", flat=True)
    )


def _overseers(assignment: Assignment) -> set[int]:
    """The locale's leads and an admin who gave it, or else every admin."""
    active = assignment.project.memberships.filter(status=Membership.Status.ACTIVE).values_list(
        "user", flat=True
    )
    near = Q(role=Role.LEAD, locale=assignment.locale_id) | Q(role=Role.ADMIN, user=assignment.created_by_id)
    return set(active.filter(near) or active.filter(role=Role.ADMIN))


def _check_due(due: date) -> None:
    if not 0 <= (due - timezone.now().date()).days <= FARTHEST_DAYS:
        raise ValidationError({"due": _("Choose today or a later day, within ten years.")})


def _wanted(project: Project, format: str, modality: str, tags: Mapping[str, str]) -> dict[str, Any]:
    if format and not (project.item_kind.has_key and format in project.formats):
        raise ValidationError({"format": _("New items of this project cannot have this format.")})
    if modality and modality not in MODALITIES:
        raise ValidationError({"modality": _("Choose text or image.")})
    vocabulary = Vocabulary(project.pk)
    codes = {axis: vocabulary.resolve(axis, text) for axis, text in sorted(tags.items()) if text.strip()}
    return {"format": format, "modality": modality, "tags": codes}


def _sources(member: access.Member, locale: Locale, public_ids: Sequence[str]) -> list[int]:
    usable = (
        access.sources(member)
        .filter(locale__in=locale.siblings())
        .exclude(relevance=Source.Relevance.REJECTED)
    )
    message = _("These are not sources that this country can write from: %(ids)s.")
    return all_named(usable, public_ids, "sources", message)


def _items(member: access.Member, assignment: Assignment, public_ids: Sequence[str]) -> list[int]:
    local = priority.unsettled(member, access.items(member).filter(locale=assignment.locale_id))
    message = _("These are not unfinished items of this country: %(ids)s.")
    named = Item.objects.filter(pk__in=all_named(local, public_ids, "items", message))
    if assignment.user_id:
        named = named.exclude(skipped(assignment.user_id))
    waiting = list(named.filter(waiting_for(assignment.user_id)).values_list("pk", flat=True))
    if public_ids and not waiting:
        raise ValidationError(
            {"user": _("None of these waits for this person to review, translate or revise it.")}
        )
    return waiting


def all_named(rows: QuerySet[Any], public_ids: Sequence[str], field: str, message: str) -> list[int]:
    if len(public_ids) > MOST_NAMED:
        raise ValidationError({field: _("An assignment holds at most %(most)d.") % {"most": MOST_NAMED}})
    found = dict(rows.filter(public_id__in=public_ids).values_list("public_id", "pk"))
    if others := [each for each in dict.fromkeys(public_ids) if each not in found]:
        raise ValidationError({field: message % {"ids": ", ".join(others[:5] + ["…"] * (len(others) > 5))}})
    return list(found.values())


def _just_given(new: Assignment, sources: list[int], items: list[int]) -> Assignment | None:
    names = ("locale", "user", "kind", "count", "format", "modality", "due", "note", "created_by")
    recent = new.project.assignments.filter(created_at__gt=timezone.now() - DOUBLE_CLICK, ended_at=None)
    for old in recent.filter(**{name: getattr(new, name) for name in names}):
        named = (set(rows.values_list("pk", flat=True)) for rows in (old.sources, old.items))
        if (old.tags, *named) == (new.tags, set(sources), set(items)):
            return old
    return None


def _lock(actor: User, assignment: Assignment) -> None:
    access.get_member(actor, assignment.project_id).require_manager(assignment.locale_id)
    lock_project(assignment.project)
    assignment.refresh_from_db()


def _changed(actor: User, assignment: Assignment, **facts: Any) -> None:
    _record(actor, assignment, Verb.ASSIGNMENT_CHANGED, **facts)
    told = _people(assignment) - {actor.pk}
    notify(assignment.project_id, told, Notice.Kind.ASSIGNMENT_CHANGED, Standing(assignment).url)


def _record(actor: User, assignment: Assignment, verb: Verb, **facts: Any) -> None:
    whose = {"user": assignment.user_id} if assignment.user_id else {}
    about = {"assignment": assignment.pk, "locale": assignment.locale.code}
    record_event(actor, assignment.project, verb, **about, **whose, **facts)
