from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, PlainSerializer
from annotation.models import Role
from review.api.pay import MoneySerializer
from review.models.pay import PayPeriod
from review.pay import payees, periods


class PeriodSerializer(PlainSerializer):
    number = serializers.IntegerField()
    ends_at = serializers.DateTimeField()
    closed_at = serializers.DateTimeField()
    totals = serializers.SerializerMethodField()
    reference = serializers.CharField(source="payment.reference", allow_null=True)
    paid_at = serializers.DateTimeField(source="payment.paid_at", allow_null=True)

    @extend_schema_field(MoneySerializer(many=True))
    def get_totals(self, period: PayPeriod) -> Any:
        return MoneySerializer(periods.period_totals(period), many=True).data


class ClosingSerializer(PlainSerializer):
    last_day = serializers.DateField(
        required=False, allow_null=True, help_text="In UTC. By default, up to now."
    )
    number = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=10**6,
        help_text="The number you expect. It makes a retry safe.",
    )


class PaymentSerializer(PlainSerializer):
    reference = serializers.CharField(max_length=120)


class StatementLineSerializer(PlainSerializer):
    activity = serializers.CharField()
    each = serializers.IntegerField()
    count = serializers.IntegerField()


class StatementSerializer(MoneySerializer):
    id = serializers.IntegerField()
    period = serializers.IntegerField(source="period.number")
    user = serializers.CharField(source="user.username")
    lines = StatementLineSerializer(many=True)
    reference = serializers.CharField(source="payment.reference", allow_null=True)
    paid_at = serializers.DateTimeField(source="payment.paid_at", allow_null=True)
    written_off = serializers.BooleanField()


@extend_schema(tags=["pay"])
class Periods(Endpoint):
    @extend_schema(summary="List closed pay periods", responses=PeriodSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(periods.periods(self.enter(slug)), PeriodSerializer)

    @extend_schema(summary="Close a pay period", request=ClosingSerializer, responses={201: PeriodSerializer})
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        period = periods.close_period(self.actor, project, **self.read(ClosingSerializer))
        return Response(PeriodSerializer(period).data, 201)


@extend_schema(tags=["pay"])
class PaymentView(Endpoint):
    @extend_schema(summary="Mark a period as paid", request=PaymentSerializer, responses=PeriodSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        member = self.enter(slug)
        periods.mark_paid(self.actor, periods.period(member, number), **self.read(PaymentSerializer))
        return Response(PeriodSerializer(periods.period(member, number)).data)


@extend_schema(tags=["pay"])
class Statements(Endpoint):
    @extend_schema(
        summary="Statements: your own or, for an admin, everyone's", responses=StatementSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(periods.statements(payees.enter(self.actor, slug)), StatementSerializer)
