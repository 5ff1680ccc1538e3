"""The tables of progress, pay and the audit log, as spreadsheets. Each shows what its page would."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, BinaryIO

from django.core.exceptions import ValidationError

from annotation import access
from annotation.activity import audit_log
from annotation.files.formats.xlsx_writer import Cell
from annotation.files.writing import write_table
from annotation.models import Role
from annotation.models.chunks import in_chunks
from annotation.people import team
from annotation.projects.terms import Vocabulary
from review.models import Activity
from review.pay import earnings, periods, rates
from review.pay.filters import LedgerFilter
from review.pay.money import Money
from review.progress import TABLE_STATES, balance, pace, people
from review.progress.counts import locale_coded, locales_of

# The header, then the rows.
Rows = Iterator[Sequence[Any]]
Query = Mapping[str, Any]


def write(rows: Rows, stream: BinaryIO, format: str) -> None:
    header = next(rows)
    write_table(header, ([_cell(value, format) for value in row] for row in rows), stream, format)


def _cell(value: Any, format: str) -> Cell:
    if isinstance(value, Decimal):
        return float(value) if format == "xlsx" else str(value)
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return value.isoformat() if isinstance(value, date) else value


def _progress(member: access.Member, query: Query) -> Rows:
    rows = pace.paces(member.require(Role.ADMIN, Role.ANALYST))
    yield [
        *("locale", "country", *(state.value for state in TABLE_STATES), "text_target", "image_target"),
        *("remaining", "per_week", "projected_finish", "oldest_waiting", "waiting_since", "bottleneck"),
    ]
    for row in rows:
        at = row.counts.locale
        yield [
            *(at.code, at.country_name, *(row.counts.states[state] for state in TABLE_STATES)),
            *(at.text_target, at.image_target, row.counts.remaining, round(row.per_week, 1), row.finish),
            *(row.oldest_id, row.oldest_since, row.bottleneck),
        ]


def _balance(member: access.Member, query: Query) -> Rows:
    member.require(Role.ADMIN, Role.ANALYST)
    vocabulary, only = Vocabulary(member.project.pk), locale_coded(member, query.get("locale"))
    yield ["locale", "tag", "term", "questions", "even_share", "under_represented"]
    for by in [query["by"]] if query.get("by") else balance.dimensions(vocabulary):
        for spread in balance.balance(member, vocabulary, by, only).locales:
            for cell in spread.cells:
                yield [
                    spread.locale.code,
                    by,
                    cell.code,
                    cell.count,
                    round(cell.expected, 1),
                    "yes" * cell.thin,
                ]


def _weeks(member: access.Member, query: Query) -> Rows:
    member.require(Role.ADMIN, Role.ANALYST)
    yield ["locale", "week_of", "approved"]
    for locale in locales_of(member, locale_coded(member, query.get("locale"))):
        yield from ([locale.code, week.start, week.approved] for week in pace.weeks(member, locale))


def _output(member: access.Member, query: Query) -> Rows:
    yield ["username", "name", *(state.value for state in TABLE_STATES), "reviews", "last_active"]
    for row in people.outputs(member, locale=locale_coded(member, query.get("locale"))):
        counts = (row.states[state] for state in TABLE_STATES)
        yield [row.user.username, row.user.name, *counts, row.reviews, row.last_active]


def _members(member: access.Member, query: Query) -> Rows:
    yield ["username", "name", "email", "role", "locale", "status"]
    for each in team.memberships(member):
        user = each.user
        yield [user.username, user.name, user.email, each.role, each.locale and each.locale.code, each.status]


def _earnings(member: access.Member, query: Query) -> Rows:
    yield ["username", "name", *Activity.values, "unpriced", "currency", "earned", "paid", "due", "open"]
    for row in earnings.earnings(member):
        counts: list[int | None] = [*(row.counts[activity] for activity in Activity.values), row.unpriced]
        if not row.balances:
            yield [row.user.username, row.user.name, *counts]
        for held in row.balances:
            sums = (
                Money(part, held.currency).major for part in (held.earned, held.paid, held.due, held.open)
            )
            yield [row.user.username, row.user.name, *counts, held.currency, *sums]
            # Once for each person, so that the columns can be summed.
            counts = [None] * len(counts)


def _ledger(member: access.Member, query: Query) -> Rows:
    form = LedgerFilter(member, query)
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    yield ["id", "at", "username", "activity", "item", "amount", "currency", "period", "reason"]
    columns = ("pk", "created_at", "user__username", "activity", "item__public_id", "amount", "currency")
    entries = (
        form.entries()
        .order_by("pk")
        .values_list(*columns, "stated__statement__period__number", "reason__text")
    )
    for *leading, amount, currency, period, reason in in_chunks(entries):
        yield [*leading, Money(amount, currency).major, currency, period, reason]


def _rates(member: access.Member, query: Query) -> Rows:
    yield ["activity", "locale", "difficulty", "amount", "currency", "starts_at", "ends_at"]
    for rate in rates.visible_rates(member):
        yield [
            rate.activity,
            rate.locale and rate.locale.code,
            rate.difficulty,
            rate.money.major,
            rate.currency,
            rate.starts_at,
            rate.ends_at,
        ]


def payout(member: access.Member, query: Query) -> Rows:
    """One row for each statement, of one period or of all."""
    statements = periods.statements(member).filter(write_off=None)
    if number := query.get("period"):
        statements = statements.filter(period__number=number)
    yield [
        "period",
        "username",
        "name",
        "email",
        "amount",
        "currency",
        "minor_units",
        *Activity.values,
        "reference",
    ]
    for each in statements:
        user, payment = each.user, each.payment
        counts = (
            sum(line["count"] for line in each.lines if line["activity"] == kind) for kind in Activity.values
        )
        yield [
            *(
                each.period.number,
                user.username,
                user.name,
                user.email,
                each.money.major,
                each.currency,
                each.amount,
            ),
            *(*counts, payment and payment.reference),
        ]


def _audit(member: access.Member, query: Query) -> Rows:
    form = audit_log.AuditFilter(member, query)
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    yield ["at", "username", "action", "item", "details"]
    for line in audit_log.lines(member.project, in_chunks(form.events())):
        event = line.event
        yield [
            event.created_at,
            event.actor.username,
            event.verb,
            event.item and event.item.public_id,
            line.details,
        ]


TABLES: dict[str, Callable[[access.Member, Query], Rows]] = {
    "progress": _progress,
    "balance": _balance,
    "weeks": _weeks,
    "output": _output,
    "members": _members,
    "earnings": _earnings,
    "ledger": _ledger,
    "rates": _rates,
    "statements": lambda member, query: payout(member, {}),
    "audit": _audit,
}
