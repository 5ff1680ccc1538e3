"""Dated rates, and which one prices a piece of work."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.models import Project, User, Verb
from annotation.projects.configuration import lock_project
from review.models.pay import Rate, RateEnding


def rates_of(project: Project | int) -> QuerySet[Rate]:
    return Rate.objects.filter(project=project).select_related("ending")


def visible_rates(member: access.Member) -> QuerySet[Rate]:
    """Admins see every rate, and others those of their own countries."""
    rates = rates_of(member.project).select_related("locale")
    own = [m.locale_id for m in member.memberships if m.locale_id]
    return (rates if member.is_admin else rates.filter(Q(locale=None) | Q(locale__in=own))).order_by("pk")


def rates_in_force(rates: Iterable[Rate], at: datetime) -> list[Rate]:
    """Ending a rate does not bring back the one that it replaced."""
    started = [rate for rate in rates if rate.starts_at <= at and not rate.cancelled]
    started.sort(key=lambda rate: (rate.starts_at, rate.pk))
    newest = {(rate.locale_id, rate.activity, rate.format, rate.difficulty): rate for rate in started}
    return [rate for rate in newest.values() if not rate.ends_at or at < rate.ends_at]


def current_and_coming(member: access.Member) -> list[Rate]:
    rates, now = list(visible_rates(member)), timezone.now()
    return [
        *rates_in_force(rates, now),
        *(rate for rate in rates if rate.starts_at > now and not rate.cancelled),
    ]


@transaction.atomic
def end_rate(actor: User, rate: Rate) -> Rate:
    """Cancel a rate that has not begun, or end one that is not general. What it paid stays."""
    access.require_admin(actor, rate.project_id)
    lock_project(rate.project)
    rates, now = rates_of(rate.project), timezone.now()
    rate = rates.get(pk=rate.pk)
    if rate.ends_at:
        return rate
    if rate.starts_at <= now and rate not in rates_in_force(rates, now):
        raise Conflict(_("A newer rate has replaced this one already."))
    if not rate.can_end:
        raise Conflict(_("A general rate that has begun cannot be ended. Set a new one in its place."))
    RateEnding.objects.create(rate=rate, at=now)
    record_event(
        actor, rate.project, Verb.RATE_CANCELLED if rate.cancelled else Verb.RATE_ENDED, rate=rate.pk
    )
    return rate


def pick_rate(
    rates: Iterable[Rate], activity: str, locale_id: int, format: str, difficulty: str, at: datetime
) -> Rate | None:
    """A country's own rate beats a general one, then a format's own, then a difficulty's, then the newer."""
    fitting = (
        rate
        for rate in rates
        if rate.activity == activity
        and rate.locale_id in (None, locale_id)
        and rate.format in ("", format)
        and rate.difficulty in ("", difficulty)
    )
    return max(rates_in_force(fitting, at), key=_narrowness, default=None)


def outranking(new: Rate) -> list[Rate]:
    """The rates that will go on pricing some of the work that `new` fits."""
    others = rates_of(new.project).filter(activity=new.activity).select_related("locale")
    if new.locale_id:
        others = others.filter(locale=new.locale_id)
    if new.format:
        others = others.filter(format__in=["", new.format])
    if new.difficulty:
        others = others.filter(difficulty__in=["", new.difficulty])
    return [rate for rate in rates_in_force(others, new.starts_at) if _narrowness(rate) > _narrowness(new)]


def in_words(rate: Rate) -> str:
    scope = (
        str(rate.locale or _("every country")),
        rate.format_label,
        rate.difficulty or _("any difficulty"),
    )
    return f"{rate.money} ({', '.join(filter(None, scope))})"


def _narrowness(rate: Rate) -> tuple[bool, bool, bool]:
    return bool(rate.locale_id), bool(rate.format), bool(rate.difficulty)
