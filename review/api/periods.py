from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Body, Endpoint
from annotation.models import Role
from review.api.pay import MoneyShape
from review.models.pay import PayPeriod
from review.pay import payees, periods


class PeriodShape(Body):
    number = serializers.IntegerField()
    ends_at = serializers.DateTimeField()
    closed_at = serializers.DateTimeField()
    totals = serializers.SerializerMethodField()
    reference = serializers.CharField(source="payment.reference", allow_null=True)
    paid_at = serializers.DateTimeField(source="payment.paid_at", allow_null=True)

    @extend_schema_field(MoneyShape(many=True))
    def get_totals(self, period: PayPeriod) -> Any:
        return MoneyShape(periods.period_totals(period), many=True).data


class ClosingShape(Body):
    last_day = serializers.DateField(
        required=False, allow_null=True, help_text="In UTC. By default, up to now."
    )
    number = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=10**6,
        help_text="The number you expect. It makes a retry safe.",
    )


class PaymentShape(Body):
    reference = serializers.CharField()


class StatementLineShape(Body):
    activity = serializers.CharField()
    each = serializers.IntegerField()
    count = serializers.IntegerField()


class StatementShape(MoneyShape):
    id = serializers.IntegerField()
    period = serializers.IntegerField(source="period.number")
    user = serializers.CharField(source="user.username")
    lines = StatementLineShape(many=True)
    reference = serializers.CharField(source="payment.reference", allow_null=True)
    paid_at = serializers.DateTimeField(source="payment.paid_at", allow_null=True)
    written_off = serializers.BooleanField()


@extend_schema(tags=["pay"])
class Periods(Endpoint):
    @extend_schema(summary="List closed pay periods", responses=PeriodShape(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(periods.periods(self.enter(slug)), PeriodShape)

    @extend_schema(summary="Close a pay period", request=ClosingShape, responses={201: PeriodShape})
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        return Response(
            PeriodShape(periods.close_period(self.actor, project, **self.read(ClosingShape))).data, 201
        )


@extend_schema(tags=["pay"])
class Payment(Endpoint):
    @extend_schema(summary="Mark a period as paid", request=PaymentShape, responses=PeriodShape)
    def post(self, request: Request, slug: str, number: int) -> Response:
        mine = self.enter(slug)
        periods.mark_paid(self.actor, periods.period(mine, number), **self.read(PaymentShape))
        return Response(PeriodShape(periods.period(mine, number)).data)


@extend_schema(tags=["pay"])
class Statements(Endpoint):
    @extend_schema(
        summary="Statements: your own or, for an admin, everyone's", responses=StatementShape(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(periods.statements(payees.enter(self.actor, slug)), StatementShape)
