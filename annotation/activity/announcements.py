"""Announcements to a project, a locale or a role, and who has read them."""

from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity import notices
from annotation.activity.events import record_event
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.models import Announcement, Locale, Membership, Notice, Project, Recipient, User, Verb
from annotation.models.base import fill
from annotation.projects.configuration import lock_project

DOUBLE_CLICK = timedelta(minutes=1)


@transaction.atomic
def send_announcement(
    actor: User, project: Project, *, text: str, locale: Locale | None = None, role: str = ""
) -> Announcement:
    access.get_member(actor, project.pk).require_manager(locale.pk if locale else None)
    lock_project(project)
    values = {
        "author": actor,
        "locale": locale,
        "role": role,
        "text": clean_text("text", text, MAX_NOTE).strip(),
    }
    if sent := project.announcements.filter(created_at__gt=timezone.now() - DOUBLE_CLICK, **values).first():
        return sent
    announcement = Announcement(project=project)
    fill(announcement, values)
    held = project.memberships.filter(Q(locale=locale) if locale else Q(), Q(role=role) if role else Q())
    readers = held.exclude(status=Membership.Status.SUSPENDED).exclude(user=actor)
    if not (emails := dict(readers.values_list("user", "user__email"))):
        raise ValidationError({"role": _("Nobody would get this. Choose another country or role.")})
    announcement.save()
    Recipient.objects.bulk_create(
        Recipient(announcement=announcement, user_id=pk, mail_due=bool(settings.SENDS_MAIL and email))
        for pk, email in sorted(emails.items())
    )
    # It has an email of its own, so the daily one leaves it out.
    notices.notify(project.pk, emails, Notice.Kind.ANNOUNCEMENT, page_of(announcement), mailed=True)
    record_event(actor, project, Verb.ANNOUNCED, locale=locale and locale.code, role=role, people=len(emails))
    return announcement


def page_of(announcement: Announcement) -> str:
    return reverse("announcement", args=[announcement.project.slug, announcement.pk])


def announcements(member: access.Member) -> QuerySet[Announcement]:
    """Those that this person got, and those to the locales that they manage. The newest first."""
    own = Recipient.objects.filter(announcement=OuterRef("pk"), user=member.user)
    everything = member.project.announcements.select_related("author", "locale")
    found = everything if member.is_admin else everything.filter(Q(Exists(own)) | member.managed())
    counted = Q(recipients__user__in=_managed_people(member))
    return found.annotate(
        unread=Exists(own.filter(read_at=None)),
        sent_to=Count("recipients", filter=counted),
        read_by=Count("recipients__read_at", filter=counted),
    ).order_by("-pk")


def unread(member: access.Member) -> QuerySet[Announcement]:
    own = Recipient.objects.filter(user=member.user, read_at=None).values("announcement")
    return member.project.announcements.filter(pk__in=own).order_by("pk")


def recipients(member: access.Member, announcement: Announcement) -> QuerySet[Recipient]:
    """Only those whom this person manages. Whoever has not read it comes first."""
    found = announcement.recipients.filter(user__in=_managed_people(member)).select_related("user")
    return found.order_by(F("read_at").asc(nulls_first=True), "user__username")


@transaction.atomic
def mark_read(member: access.Member, announcement: Announcement) -> None:
    announcement.recipients.filter(user=member.user, read_at=None).update(read_at=timezone.now())
    notices.unread(member.user.pk, member.project.pk).filter(path=page_of(announcement)).update(read=True)


def _managed_people(member: access.Member) -> QuerySet[Membership, int]:
    return member.project.memberships.filter(member.managed()).values_list("user", flat=True)
