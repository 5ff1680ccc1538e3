"""Crediting work, once, at the rate in force when it was done."""

from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.items.filters import day_start
from annotation.models import Event, Item, Locale, Project, User, Verb
from annotation.models.base import fill
from annotation.prepared import Prepared
from annotation.projects.configuration import lock_project
from annotation.projects.terms import Vocabulary
from review.models import Activity, LedgerEntry, Rate, Work
from review.pay.money import store_exponent
from review.pay.rates import pick_rate, rates_of

REVIEWS = (Activity.VALIDATION, Activity.OTHER_REVIEW)


def entries(member: access.Member) -> QuerySet[LedgerEntry]:
    """Admins see the whole ledger, and everyone else their own entries."""
    ledger = LedgerEntry.objects.filter(project=member.project)
    return ledger if member.is_admin else ledger.filter(user=member.user)


def unpriced(project: Project) -> QuerySet[Work]:
    """That of someone who was anonymised is written off."""
    return Work.objects.filter(project=project, entry=None, user__is_active=True)


def reviewed_by(username: str) -> QuerySet[Work, Any]:
    return Work.objects.filter(user__username=username, activity__in=REVIEWS).values("item")


def unpriced_of(username: str) -> QuerySet[Work, Any]:
    return Work.objects.filter(user__username=username, entry=None).values("item")


def credit(key: str, user_id: int, item: Item, activity: str) -> None:
    """Call inside the transaction that holds the item's lock. A key that was seen before pays nothing."""
    if _work(key):
        return
    work = Work.objects.create(
        key=key,
        project_id=item.project_id,
        user_id=user_id,
        item=item,
        activity=activity,
        difficulty=item.difficulty,
    )
    # A question can be approved long after its writer or translator was anonymised.
    if activity not in REVIEWS and _anonymised(user_id):
        return
    if not _price(work, _rates_for(work), work.done_at):
        # A rate being added right now cannot see this work yet. Wait for it, and look again.
        lock_project(item.project)
        _price(work, _rates_for(work), timezone.now())


def credit_approval(item: Item) -> None:
    """The author and any translator are each paid for an item once, however often it is approved."""
    if not item.imported_as_approved:
        credit(f"authoring:{item.pk}", item.author_id, item, Activity.AUTHORING)
    if translator_id := _translators.first(item.pk, item.author_id):
        credit(f"translation:{item.pk}", translator_id, item, Activity.TRANSLATION)


@transaction.atomic
def add_rate(
    actor: User,
    project: Project,
    *,
    activity: str,
    amount: int,
    currency: str,
    locale: Locale | None = None,
    difficulty: str = "",
    starts_at: datetime | None = None,
) -> Rate:
    """Work that is already priced keeps its price. Unpriced work that the rate fits is credited now."""
    access.require_admin(actor, project.pk)
    lock_project(project)
    if locale and locale.project_id != project.pk:
        raise ValidationError({"locale": _("This country is not part of the project.")})
    now = timezone.now()
    if starts_at and starts_at < day_start(now.date()):
        raise ValidationError({"starts_at": _("A rate cannot start in the past. Make a correction instead.")})
    rate = Rate(project=project, locale=locale, starts_at=max(starts_at or now, now))
    difficulty = difficulty and Vocabulary(project.pk).resolve("difficulty", difficulty)
    fill(
        rate, {"activity": activity, "amount": amount, "currency": currency.upper(), "difficulty": difficulty}
    )
    rate.save()
    store_exponent(rate.currency)
    record_event(actor, project, Verb.RATE_ADDED, rate=rate.pk, amount=rate.amount, currency=rate.currency)
    price_waiting_work(project)
    return rate


@transaction.atomic
def price_waiting_work(project: Project) -> None:
    """Needed when a rate is added, and again when one that was set for a later date begins."""
    lock_project(project)
    rates = list(rates_of(project))
    for work in unpriced(project).select_related("item").order_by("pk"):
        _price(work, rates, timezone.now())


def price_work_everywhere() -> None:
    for project in Project.objects.all():
        rates, now = list(rates_of(project)), timezone.now()
        kinds = unpriced(project).values_list("activity", "item__locale", "difficulty").distinct()
        # Looking first spares SQLite a write lock.
        if any(pick_rate(rates, *kind, now) for kind in kinds):
            price_waiting_work(project)


def _rates_for(work: Work) -> list[Rate]:
    return _rates(work.project_id, work.item.locale_id, work.activity)


@Prepared
def _rates(project_id: int, locale_id: int, activity: str) -> QuerySet[Rate]:
    return rates_of(project_id).filter(Q(locale=None) | Q(locale=locale_id), activity=activity)


@Prepared
def _anonymised(user_id: int) -> QuerySet[User, int]:
    return User.objects.filter(pk=user_id, is_active=False).values_list("pk", flat=True)


@Prepared
def _work(key: str) -> QuerySet[Work]:
    return Work.objects.filter(key=key)


@Prepared
def _translators(item_id: int, author_id: int) -> QuerySet[Event, int]:
    translated = Event.objects.filter(item=item_id, verb=Verb.TRANSLATED).exclude(actor=author_id)
    return translated.order_by("pk").values_list("actor", flat=True)


def _price(work: Work, rates: list[Rate], at: datetime) -> bool:
    rate = pick_rate(rates, work.activity, work.item.locale_id, work.difficulty, at)
    if rate:
        LedgerEntry.objects.create(
            key=work.key,
            project_id=work.project_id,
            user_id=work.user_id,
            item_id=work.item_id,
            work=work,
            rate=rate,
            activity=work.activity,
            amount=rate.amount,
            currency=rate.currency,
        )
    return rate is not None
