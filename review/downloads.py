"""The tables of progress, pay and the audit log, as spreadsheets. Each shows what its page would."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, BinaryIO

from django.utils.module_loading import import_string

from annotation import access
from annotation.families.queries import STANDINGS
from annotation.files.formats.xlsx_writer import Cell
from annotation.files.writing import write_table
from review.pay import earnings
from review.pay.money import Money
from review.progress import TABLE_STATES, balance, pace, people
from review.progress.counts import locale_coded, locales_of
from review.progress.translations import languages

# The header, then the rows.
Rows = Iterator[Sequence[Any]]
Query = Mapping[str, Any]
FORMATTED = (Decimal, date)


def write(rows: Rows, stream: BinaryIO, format: str) -> None:
    header = next(rows)
    cells = (
        [_cell(value, format) if isinstance(value, FORMATTED) else value for value in row] for row in rows
    )
    write_table(header, cells, stream, format)


def _cell(value: Decimal | date, format: str) -> Cell:
    if isinstance(value, Decimal):
        return float(value) if format == "xlsx" else str(value)
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value.isoformat()


def _progress(member: access.Member, query: Query) -> Rows:
    rows = pace.paces(member.as_overseer())
    yield [
        *("locale", "country", *(state.value for state in TABLE_STATES), "text_target", "image_target"),
        *("remaining", "per_week", "projected_finish", "oldest_waiting", "waiting_since", "bottleneck"),
    ]
    for row in rows:
        at = row.counts.locale
        yield [
            *(at.code, at.country and at.country_name, *(row.counts.states[state] for state in TABLE_STATES)),
            *(at.text_target, at.image_target, row.counts.remaining, round(row.per_week, 1), row.finish),
            *(row.oldest_id, row.oldest_since, row.bottleneck),
        ]


def _balance(member: access.Member, query: Query) -> Rows:
    member = member.as_overseer()
    only = locale_coded(member, query.get("locale"))
    yield ["locale", "tag", "term", "questions", "even_share", "under_represented"]
    for by in [query["by"]] if query.get("by") else balance.dimensions(member, only):
        for spread in balance.balance(member, by, only).locales:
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
    member = member.as_overseer()
    yield ["locale", "week_of", "approved"]
    for locale in locales_of(member, locale_coded(member, query.get("locale"))):
        yield from ([locale.code, week.start, week.approved] for week in pace.weeks(member, locale))


def _translations(member: access.Member, query: Query) -> Rows:
    rows = languages(member, locale_coded(member.as_overseer(), query.get("locale")))
    yield ["locale", *STANDINGS]
    yield from ([row.locale.code, *(row.counts[name] for name in STANDINGS)] for row in rows)


def _output(member: access.Member, query: Query) -> Rows:
    yield ["username", "name", *(state.value for state in TABLE_STATES), "reviews", "last_active"]
    for row in people.outputs(member, locale=locale_coded(member.as_overseer(), query.get("locale"))):
        counts = (row.states[state] for state in TABLE_STATES)
        yield [row.user.username, row.user.name, *counts, row.reviews, row.last_active]


def _earnings(member: access.Member, query: Query) -> Rows:
    activities = [each.value for each in earnings.activities_of(member.project)]
    yield ["username", "name", *activities, "unpriced", "currency", "earned", "paid", "due", "open"]
    for row in earnings.earnings(member):
        counts: list[int | None] = [*(row.counts[activity] for activity in activities), row.unpriced]
        if not row.balances:
            yield [row.user.username, row.user.name, *counts]
        for held in row.balances:
            sums = (
                Money(part, held.currency).major for part in (held.earned, held.paid, held.due, held.open)
            )
            yield [row.user.username, row.user.name, *counts, held.currency, *sums]
            # Once for each person, so that the columns can be summed.
            counts = [None] * len(counts)


def _resource(name: str) -> Callable[..., Rows]:
    """django-import-export is loaded by the first download, and not by every command."""
    return lambda *asked: import_string(f"review.resources.downloads.{name}")(*asked).rows()


payout = _resource("StatementDownload")
TABLES: dict[str, Callable[[access.Member, Query], Rows]] = {
    "progress": _progress,
    "balance": _balance,
    "weeks": _weeks,
    "translations": _translations,
    "output": _output,
    "members": _resource("MemberDownload"),
    "earnings": _earnings,
    "ledger": _resource("LedgerDownload"),
    "rates": _resource("RateDownload"),
    "statements": payout,
    "audit": _resource("AuditDownload"),
}
