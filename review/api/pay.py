from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, LocaleCode, PlainSerializer, Text
from annotation.core.answer_formats import FORMATS
from annotation.models import Role
from annotation.people import team
from review.models.pay import ENTRY_KINDS, Activity, Adjustment
from review.pay import adjustments, budget, earnings, ledger, payees, rates
from review.pay.filters import LedgerFilter
from review.pay.money import exponent, validate_currency


class MoneySerializer(PlainSerializer):
    amount = serializers.IntegerField(help_text="In minor units, such as cents. See `currencies/{code}/`.")
    currency = serializers.CharField()


class EntrySerializer(MoneySerializer):
    id = serializers.IntegerField()
    user = serializers.CharField(source="user.username")
    item = serializers.CharField(source="item.public_id", allow_null=True)
    activity = serializers.ChoiceField(ENTRY_KINDS)
    created_at = serializers.DateTimeField()
    reason = serializers.CharField(source="reason.text", allow_null=True)
    reverses = serializers.IntegerField(source="reverses_id", allow_null=True)
    statement = serializers.IntegerField(source="stated.statement_id", allow_null=True)


class ReversalSerializer(PlainSerializer):
    reason = serializers.CharField()


class AdjustmentSerializer(MoneySerializer, ReversalSerializer):
    user = serializers.CharField()
    activity = serializers.ChoiceField(Adjustment.choices[:2])
    key = Text(help_text="Any text of your own. A request that repeats it makes no second entry.")


class BalanceSerializer(PlainSerializer):
    currency = serializers.CharField()
    earned = serializers.IntegerField()
    paid = serializers.IntegerField()
    due = serializers.IntegerField(help_text="On statements that are not yet paid.")
    open = serializers.IntegerField(help_text="On no statement yet.")


class SpendSerializer(PlainSerializer):
    balance = BalanceSerializer()
    budget = serializers.IntegerField(allow_null=True)
    to_finish_low = serializers.IntegerField()
    to_finish_high = serializers.IntegerField()


class OutlookSerializer(PlainSerializer):
    remaining = serializers.IntegerField(help_text="Questions still wanted.")
    without_rates = serializers.ListField(child=LocaleCode())
    currencies = SpendSerializer(many=True)


class EarningsSerializer(PlainSerializer):
    user = serializers.CharField(source="user.username")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Paid work by activity.")
    unpriced = serializers.IntegerField()
    totals = MoneySerializer(many=True)
    balances = BalanceSerializer(many=True)


class RateSerializer(MoneySerializer):
    id = serializers.IntegerField(read_only=True)
    activity = serializers.ChoiceField(Activity.choices)
    locale = LocaleCode(required=False, allow_null=True)
    format = serializers.ChoiceField(list(FORMATS), required=False, allow_blank=True)
    difficulty = Text()
    starts_at = serializers.DateTimeField(required=False, help_text="Now, unless it is later.")
    ends_at = serializers.DateTimeField(
        read_only=True, allow_null=True, help_text="When it was ended or, if before its start, cancelled."
    )


class CurrencySerializer(PlainSerializer):
    code = serializers.CharField()
    exponent = serializers.IntegerField(help_text="Decimal places: with 2, an amount of 150 is 1.50.")


@extend_schema(tags=["pay"])
class Ledger(Endpoint):
    @extend_schema(
        summary="Ledger entries: your own or, for an admin, everyone's",
        parameters=[OpenApiParameter(name) for name in LedgerFilter.base_fields],
        responses=EntrySerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        form = LedgerFilter(payees.enter(self.actor, slug), request.query_params)
        if not form.is_valid():
            raise ValidationError(form.errors.as_data())
        return self.listing_of(form.entries().order_by("pk"), EntrySerializer)

    @extend_schema(
        summary="Enter a bonus or a correction",
        request=AdjustmentSerializer,
        responses={201: EntrySerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        values = self.read(AdjustmentSerializer)
        user = team.person_named(project, values.pop("user"))
        return Response(EntrySerializer(adjustments.adjust(self.actor, project, user, **values)).data, 201)


@extend_schema(tags=["pay"])
class Reversal(Endpoint):
    @extend_schema(summary="Reverse an entry", request=ReversalSerializer, responses={201: EntrySerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        entry = get_object_or_404(ledger.entries(self.enter(slug).require(Role.ADMIN)), pk=pk)
        reversal = adjustments.reverse_entry(self.actor, entry, **self.read(ReversalSerializer))
        return Response(EntrySerializer(reversal).data, 201)


@extend_schema(tags=["pay"])
class BudgetView(Endpoint):
    @extend_schema(summary="Spend against budget, and the cost to finish", responses=OutlookSerializer)
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require(Role.ADMIN)
        return Response(
            OutlookSerializer(budget.outlook(member, earnings.combined(earnings.earnings(member)))).data
        )

    @extend_schema(
        summary="Set the budget in one currency; 0 removes it",
        request=MoneySerializer,
        responses=OutlookSerializer,
    )
    def put(self, request: Request, slug: str) -> Response:
        budget.set_budget(
            self.actor, self.enter(slug).require(Role.ADMIN).project, **self.read(MoneySerializer)
        )
        return self.get(request, slug)


@extend_schema(tags=["pay"])
class EarningsView(Endpoint):
    @extend_schema(summary="What each person has earned", responses=EarningsSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(earnings.earnings(payees.enter(self.actor, slug)), EarningsSerializer)


@extend_schema(tags=["pay"])
class Rates(Endpoint):
    @extend_schema(summary="Every rate that has applied", responses=RateSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(rates.visible_rates(self.enter(slug)), RateSerializer)

    @extend_schema(summary="Set a rate", request=RateSerializer, responses={201: RateSerializer})
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require(Role.ADMIN)
        rate = ledger.add_rate(self.actor, member.project, **self.read(RateSerializer, member))
        return Response(RateSerializer(rate).data, 201)


@extend_schema(tags=["pay"])
class EndRate(Endpoint):
    @extend_schema(
        summary="Cancel a future rate, or end one that is not general",
        request=None,
        responses=RateSerializer,
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        rate = get_object_or_404(rates.visible_rates(self.enter(slug).require(Role.ADMIN)), pk=pk)
        return Response(RateSerializer(rates.end_rate(self.actor, rate)).data)


@extend_schema(tags=["pay"])
class CurrencyDetail(Endpoint):
    @extend_schema(summary="How many decimal places a currency's amounts have", responses=CurrencySerializer)
    def get(self, request: Request, slug: str, code: str) -> Response:
        payees.enter(self.actor, slug)
        validate_currency(code := code.upper())
        return Response({"code": code, "exponent": exponent(code)})
