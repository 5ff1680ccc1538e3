"""Crediting work, once, at the rate in force when it was done."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.items.changes import named_format
from annotation.items.filters import day_start
from annotation.models import Item, Locale, Project, State, User, Verb
from annotation.models.base import fill
from annotation.models.reuse import built_once
from annotation.projects.configuration import lock_project
from annotation.projects.terms import Vocabulary
from review.models import Activity, LedgerEntry, Rate, Work
from review.pay.money import store_exponent
from review.pay.rates import pick_rate, rates_of
from review.pay.translators import translation_work

REVIEWS = (Activity.VALIDATION, Activity.OTHER_REVIEW)
# An item's author and first translator, unless their work on it is stored already.
UNCREDITED = """
    SELECT id, is_active, EXISTS (SELECT 1 FROM annotation_machinedraft WHERE item_id = %(item)s) AS drafted
    FROM annotation_user person
    WHERE id IN (%(author)s, (
        SELECT actor_id FROM annotation_event
        WHERE item_id = %(item)s AND verb = %(translated)s AND actor_id <> %(author)s ORDER BY id LIMIT 1
    )) AND NOT EXISTS (
        SELECT 1 FROM review_work
        WHERE key = CASE WHEN person.id = %(author)s THEN %(authoring)s ELSE %(translation)s END
    )
"""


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
    """A key that was seen before pays nothing."""
    if not Work.objects.filter(key=key).exists():
        credit_work(item, [Work(key=key, user_id=user_id, activity=activity)])


def approval_work(item: Item) -> list[Work]:
    """What a round's end earns. Author and translator are paid once, however often the item is approved."""
    if item.state != State.APPROVED or item.copy_of_id:
        return []
    if item.original_id:
        return translation_work(item)
    keys = {
        activity.value: f"{activity}:{item.pk}" for activity in (Activity.AUTHORING, Activity.TRANSLATION)
    }
    facts = {"item": item.pk, "author": item.author_id, "translated": Verb.TRANSLATED.value, **keys}
    earned = []
    for user in User.objects.raw(UNCREDITED, facts):
        activity = Activity.AUTHORING if user.pk == item.author_id else Activity.TRANSLATION
        if not (activity == Activity.AUTHORING and item.imported_as_approved):
            post_edits = activity == Activity.TRANSLATION and user.drafted  # type: ignore[attr-defined]
            paid_as = Activity.POST_EDITING if post_edits else activity
            earned.append(Work(key=keys[activity], user=user, activity=paid_as))
    return earned


def credit_work(item: Item, done: list[Work]) -> None:
    """Store new work on this item, and price it. Call inside the transaction that holds the item's lock."""
    for work in done:
        work.project_id, work.item, work.difficulty = item.project_id, item, item.difficulty
        work.save()
    # A question can be approved long after its writer or translator was anonymised.
    payable = [work for work in done if work.activity in REVIEWS or work.user.is_active]
    if payable and (left := _price(payable, _rates_for(item, payable))):
        # A rate being added right now cannot see this work yet. Wait for it, and look again.
        lock_project(item.project)
        _price(left, _rates_for(item, left), timezone.now())


@transaction.atomic
def add_rate(
    actor: User,
    project: Project,
    *,
    activity: str,
    amount: int,
    currency: str,
    locale: Locale | None = None,
    format: str = "",
    difficulty: str = "",
    starts_at: datetime | None = None,
) -> Rate:
    """Work that is already priced keeps its price. Unpriced work that the rate fits is credited now."""
    access.require_admin(actor, project.pk)
    lock_project(project)
    if locale and locale.project_id != project.pk:
        raise ValidationError({"locale": _("This country is not part of the project.")})
    if format and not project.item_kind.has_key:
        raise ValidationError({"format": _("This project's items have no right answer, and so no format.")})
    now = timezone.now()
    if starts_at and starts_at < day_start(now.date()):
        raise ValidationError({"starts_at": _("A rate cannot start in the past. Make a correction instead.")})
    rate = Rate(
        project=project,
        locale=locale,
        format=format and named_format(format).code,
        starts_at=max(starts_at or now, now),
    )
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
    _price(unpriced(project).select_related("item").order_by("pk"), list(rates_of(project)), timezone.now())


def price_work_everywhere() -> None:
    for project in Project.objects.all():
        rates, now = list(rates_of(project)), timezone.now()
        kinds = (
            unpriced(project).values_list("activity", "item__locale", "item__format", "difficulty").distinct()
        )
        # Looking first spares SQLite a write lock.
        if any(pick_rate(rates, *kind, now) for kind in kinds):
            price_waiting_work(project)


def _rates_for(item: Item, done: list[Work]) -> QuerySet[Rate]:
    return _rates_in(item.project_id, item.locale_id, *(work.activity for work in done))


@built_once
def _rates_in(project_id: int, locale_id: int, *activities: str) -> QuerySet[Rate]:
    return rates_of(project_id).filter(Q(locale=None) | Q(locale=locale_id), activity__in=activities)


def _price(done: Iterable[Work], rates: Iterable[Rate], at: datetime | None = None) -> list[Work]:
    """Enter each at the rate in force `at`, or when it was done. Returns the work that no rate fits."""
    priced, left = [], []
    for work in done:
        scope = (work.activity, work.item.locale_id, work.item.format, work.difficulty)
        if rate := pick_rate(rates, *scope, at or work.done_at):
            same = {
                name: getattr(work, name) for name in ("key", "project_id", "user_id", "item_id", "activity")
            }
            priced.append(
                LedgerEntry(work=work, rate=rate, amount=rate.amount, currency=rate.currency, **same)
            )
        else:
            left.append(work)
    LedgerEntry.objects.bulk_create(priced, batch_size=500)
    return left
