"""The downloads that have a row for each stored row."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.forms import Form
from import_export.fields import Field
from import_export.resources import Resource

from annotation import access
from annotation.activity import audit_log
from annotation.models import Membership
from annotation.models.chunks import in_chunks
from annotation.people import team
from review.models.pay import Rate, Statement
from review.pay import earnings, periods, rates
from review.pay.filters import LedgerFilter
from review.pay.money import Money

Filter = TypeVar("Filter", bound=Form)


class DownloadResource(Resource):
    """Values are left as they are, so that a number stays one. Our writer formats them."""

    def __init__(self, member: access.Member, query: Mapping[str, Any]) -> None:
        super().__init__()
        self.member, self.query = member, query

    def get_queryset(self) -> Iterable[Any]:
        raise NotImplementedError

    def rows(self) -> Iterator[Sequence[Any]]:
        """The header, then each row. `export` would hold them all, and work out the columns for each."""
        stored = self.get_queryset()
        yield self.get_export_headers()
        readers = [field.dehydrate_method or field.get_value for field in self.get_export_fields()]
        for each in stored:
            yield [read(each) for read in readers]


def _selected(name: str) -> Field:
    """A column of a named `values_list`, which is far quicker to read than models are."""
    return Field(dehydrate_method=attrgetter(name))


def _valid(form: Filter) -> Filter:
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form


def _major(entry: Any) -> Decimal:
    return Money(entry.amount, entry.currency).major


def _count(activity: str, statement: Statement) -> int:
    return sum(line["count"] for line in statement.lines if line["activity"] == activity)


class MemberDownload(DownloadResource):
    username = Field("user__username")
    name = Field("user__name")
    email = Field("user__email")
    role = Field("role")
    locale = Field("locale__code")
    status = Field("status")

    def get_queryset(self) -> Iterable[Membership]:
        return team.memberships(self.member)


class LedgerDownload(DownloadResource):
    id = _selected("pk")
    at = _selected("created_at")
    username = _selected("user__username")
    activity = _selected("activity")
    item = _selected("item__public_id")
    amount = Field(dehydrate_method=_major)
    currency = _selected("currency")
    period = _selected("stated__statement__period__number")
    reason = _selected("reason__text")

    def get_queryset(self) -> Iterable[Any]:
        entries = _valid(LedgerFilter(self.member, self.query)).entries().order_by("pk")
        own = ("pk", "created_at", "activity", "amount", "currency")
        joined = ("user__username", "item__public_id", "stated__statement__period__number", "reason__text")
        return in_chunks(entries.values_list(*own, *joined, named=True))


class RateDownload(DownloadResource):
    activity = Field("activity")
    locale = Field("locale__code")
    difficulty = Field("difficulty")
    amount = Field("money__major")
    currency = Field("currency")
    starts_at = Field("starts_at")
    ends_at = Field("ends_at")
    format = Field("format")

    def get_queryset(self) -> Iterable[Rate]:
        return rates.visible_rates(self.member)


class StatementDownload(DownloadResource):
    """Of one period or of all."""

    period = Field("period__number")
    username = Field("user__username")
    name = Field("user__name")
    email = Field("user__email")
    amount = Field("money__major")
    currency = Field("currency")
    minor_units = Field("amount")

    def __init__(self, member: access.Member, query: Mapping[str, Any], period: int | None = None) -> None:
        super().__init__(member, query)
        self.number = period
        for activity in map(str, earnings.activities_of(member.project)):
            self.fields[activity] = Field(column_name=activity, dehydrate_method=partial(_count, activity))
        self.fields["reference"] = Field("payment__reference", "reference")

    def get_queryset(self) -> Iterable[Statement]:
        statements = periods.statements(self.member).filter(write_off=None)
        return statements.filter(period__number=self.number) if self.number else statements


class AuditDownload(DownloadResource):
    at = _selected("event.created_at")
    username = _selected("event.actor__username")
    action = _selected("event.verb")
    item = _selected("event.item__public_id")
    details = _selected("details")

    def get_queryset(self) -> Iterable[audit_log.AuditLine]:
        events = _valid(audit_log.AuditFilter(self.member, self.query)).events()
        columns = ("created_at", "actor__username", "verb", "item__public_id", "data")
        selected: Iterable[Any] = in_chunks(events.values_list(*columns, named=True))
        return audit_log.lines(self.member.project, selected)
