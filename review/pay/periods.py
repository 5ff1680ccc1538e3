"""Closing a pay period into statements, and marking it paid."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.activity.notices import notify
from annotation.core.errors import Conflict
from annotation.items.changes import clean_text
from annotation.items.filters import day_start
from annotation.models import Notice, Project, Role, User, Verb
from annotation.models.bulk_insert import insert_rows
from annotation.projects.configuration import lock_project
from review.models.pay import ENTRY_KINDS, Payment, PayPeriod, Statement, StatementEntry
from review.pay.ledger import price_waiting_work
from review.pay.money import Money

# An entry's id, activity and amount.
Row = tuple[int, str, int]


@dataclass(frozen=True)
class StatementLine:
    activity: str
    label: str
    count: int
    each: Money
    total: Money


def periods(member: access.Member) -> QuerySet[PayPeriod]:
    closed = member.require(Role.ADMIN).project.pay_periods.select_related("payment")
    return closed.prefetch_related("statements__write_off").order_by("-number")


def period(member: access.Member, number: int) -> PayPeriod:
    return get_object_or_404(periods(member), number=number)


def period_totals(closed: PayPeriod) -> list[Money]:
    sums: Counter[str] = Counter()
    for each in closed.statements.all():
        sums[each.currency] += 0 if each.written_off else each.amount
    return [Money(amount, currency) for currency, amount in sorted(sums.items())]


def statements(member: access.Member) -> QuerySet[Statement]:
    """Admins see everyone's, and others their own."""
    every = Statement.objects.filter(period__project=member.project)
    every = every.select_related("user", "period__payment", "write_off")
    ordered = every.order_by("-period__number", "user__username", "currency")
    return ordered if member.is_admin else ordered.filter(user=member.user)


def statement(member: access.Member, pk: int) -> Statement:
    return get_object_or_404(statements(member), pk=pk)


def lines(of: Statement) -> list[StatementLine]:
    labels = dict(ENTRY_KINDS)
    return [
        StatementLine(
            line["activity"],
            str(labels[line["activity"]]),
            line["count"],
            Money(line["each"], of.currency),
            Money(line["each"] * line["count"], of.currency),
        )
        for line in of.lines
    ]


@transaction.atomic
def close_period(
    actor: User, project: Project, *, last_day: date | None = None, number: int | None = None
) -> PayPeriod:
    """Freeze what is on no statement yet. Given the `number` of a closed period, returns that one."""
    access.require_admin(actor, project.pk)
    lock_project(project)
    if number and (closed := project.pay_periods.filter(number=number).first()):
        return closed
    price_waiting_work(project)
    ends_at = timezone.now()
    if last_day and last_day > ends_at.date():
        raise ValidationError({"last_day": _("This day has not come yet.")})
    if last_day:
        ends_at = min(ends_at, day_start(last_day) + timedelta(days=1, microseconds=-1))
    # Read once: on PostgreSQL, work that is credited meanwhile must be wholly in or wholly out.
    owed: dict[tuple[int, str], list[Row]] = defaultdict(list)
    # A write-off goes with what it cancels, whichever day the period ends on.
    waiting = project.ledger.filter(_belongs_before(ends_at) | Q(user__is_active=False), stated=None)
    facts = waiting.values_list("user", "currency", "pk", "activity", "amount")
    for user_id, currency, pk, activity, amount in facts:
        owed[user_id, currency].append((pk, activity, amount))
    # Nobody is sent a bill: a debt waits until later earnings cover it.
    payable = {payee: rows for payee, rows in owed.items() if _total(rows) >= 0}
    if not payable:
        raise Conflict(_("Nothing is owed for this period, so there is nothing to close."))
    closed = PayPeriod.objects.create(
        project=project, number=project.pay_periods.count() + 1, ends_at=ends_at
    )
    for (user_id, currency), rows in sorted(payable.items()):
        _tell(project, _freeze(closed, user_id, currency, rows), Notice.Kind.STATEMENT)
    record_event(actor, project, Verb.PERIOD_CLOSED, period=closed.number, statements=len(payable))
    return closed


@transaction.atomic
def mark_paid(actor: User, closed: PayPeriod, reference: str) -> Payment:
    """Doing it again only corrects the reference."""
    access.require_admin(actor, closed.project_id)
    lock_project(closed.project)
    reference = clean_text("reference", reference, 120).strip()
    if not reference:
        raise ValidationError(
            {"reference": _("Give the payment's reference, such as the transfer's number.")}
        )
    payment, first = Payment.objects.get_or_create({"reference": reference}, period=closed)
    if first:
        record_event(actor, closed.project, Verb.PERIOD_PAID, period=closed.number)
        for each in closed.statements.filter(write_off=None):
            _tell(closed.project, each, Notice.Kind.PAID)
    elif payment.reference != reference:
        payment.reference = reference
        payment.save()
        record_event(actor, closed.project, Verb.PAYMENT_REFERENCE_CHANGED, period=closed.number)
    return payment


def _belongs_before(end: datetime) -> Q:
    """Work counts from when it was done, however late it was priced. A reversal goes with its entry."""
    own = Q(created_at__lte=end) | Q(work__done_at__lte=end)
    return own | Q(reverses__created_at__lte=end) | Q(reverses__work__done_at__lte=end)


def _total(rows: list[Row]) -> int:
    return sum(amount for _pk, _activity, amount in rows)


def _freeze(closed: PayPeriod, user_id: int, currency: str, rows: list[Row]) -> Statement:
    order = [kind for kind, _label in ENTRY_KINDS]
    counts = Counter((order.index(activity), amount) for _pk, activity, amount in rows)
    summary = [{"activity": order[at], "each": each, "count": n} for (at, each), n in sorted(counts.items())]
    made = Statement.objects.create(
        period=closed, user_id=user_id, currency=currency, amount=_total(rows), lines=summary
    )
    insert_rows(StatementEntry, [{"entry_id": row[0]} for row in rows], statement_id=made.pk)
    return made


def _tell(project: Project, about: Statement, kind: str) -> None:
    notify(project.pk, [about.user_id], kind, reverse("statement", args=[project.slug, about.pk]))
