from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, LocaleCode, PlainSerializer
from annotation.models import Role
from review.progress import balance, pace, people
from review.progress.counts import locale_coded, locales_coded, locales_of
from review.progress.timeline import set_schedule, timeline

LOCALE = OpenApiParameter("locale")


class NextActionSerializer(PlainSerializer):
    label = serializers.CharField()  # type: ignore[assignment]
    url = serializers.CharField(help_text="The page on which to do it.")


class AwaitedSerializer(PlainSerializer):
    user = serializers.CharField(source="user.username")
    last_active = serializers.DateTimeField(allow_null=True)


class CauseSerializer(PlainSerializer):
    code = serializers.CharField(source="reason.code")
    count = serializers.IntegerField()
    blocked = serializers.BooleanField(help_text="Nothing moves until an admin acts.")
    message = serializers.CharField()
    people = AwaitedSerializer(
        many=True, help_text="Whom it waits for. Only for admins, analysts and its leads."
    )
    items_url = serializers.CharField(allow_null=True)
    action = NextActionSerializer(allow_null=True)


class LocaleProgressSerializer(PlainSerializer):
    locale = LocaleCode(source="counts.locale")
    target = serializers.IntegerField(source="counts.locale.target")
    states = serializers.DictField(source="counts.states", child=serializers.IntegerField())
    remaining = serializers.IntegerField(source="counts.remaining")
    per_week = serializers.FloatField(help_text="Approvals by review, over the last 28 days.")
    finish = serializers.DateField(allow_null=True, help_text="At that pace.")
    oldest_waiting = serializers.CharField(source="oldest_id", allow_null=True)
    waiting_since = serializers.DateTimeField(source="oldest_since", allow_null=True)
    bottleneck = serializers.CharField()
    causes = CauseSerializer(many=True)


class ScheduleSerializer(PlainSerializer):
    start = serializers.DateField()
    end = serializers.DateField(help_text="The day by which every target should be met.")


class DayTotalSerializer(PlainSerializer):
    day = serializers.DateField()
    approved = serializers.IntegerField()


class TimelineSerializer(PlainSerializer):
    days = DayTotalSerializer(many=True, help_text="The running total, on each day on which it rose.")
    target = serializers.IntegerField()
    plan = ScheduleSerializer(allow_null=True)
    planned = serializers.IntegerField(allow_null=True, help_text="By today.")


class ProgressSerializer(PlainSerializer):
    locales = LocaleProgressSerializer(many=True, help_text="The slowest first.")
    timeline = TimelineSerializer()


class BalanceCellSerializer(PlainSerializer):
    term = serializers.CharField(
        source="code", allow_null=True, help_text="Null for questions without the tag."
    )
    count = serializers.IntegerField()
    expected = serializers.FloatField()
    target = serializers.IntegerField(allow_null=True, help_text="Only a format has one.")
    under_represented = serializers.BooleanField(source="thin")


class SpreadSerializer(PlainSerializer):
    locale = LocaleCode()
    cells = BalanceCellSerializer(many=True)


class TagBalanceSerializer(PlainSerializer):
    by = serializers.CharField()
    locales = SpreadSerializer(many=True)


class WeekSerializer(PlainSerializer):
    start = serializers.DateField()
    approved = serializers.IntegerField()


class LocaleWeeksSerializer(PlainSerializer):
    locale = LocaleCode()
    weeks = WeekSerializer(many=True)


class OutputSerializer(PlainSerializer):
    user = serializers.CharField(source="user.username")
    states = serializers.DictField(child=serializers.IntegerField())
    translations = serializers.IntegerField()
    reviews = serializers.IntegerField()
    last_active = serializers.DateTimeField(allow_null=True)


@extend_schema(tags=["progress"])
class ProgressView(Endpoint):
    @extend_schema(
        summary="Counts and pace, for the countries that you work on",
        parameters=[OpenApiParameter("locale", many=True)],
        responses=ProgressSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug)
        rows = pace.paces(member, locales_coded(member, request.query_params.getlist("locale")))
        drawn = timeline(member, [row.counts.locale for row in rows])
        return Response(ProgressSerializer({"locales": rows, "timeline": drawn}).data)


@extend_schema(tags=["progress"])
class ScheduleView(Endpoint):
    @extend_schema(summary="Set the plan's days", request=ScheduleSerializer, responses=ScheduleSerializer)
    def put(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require(Role.ADMIN)
        plan = set_schedule(self.actor, member.project, **self.read(ScheduleSerializer))
        return Response(ScheduleSerializer(plan).data)


@extend_schema(tags=["progress"])
class BalanceView(Endpoint):
    @extend_schema(
        summary="Each country's spread over one tag",
        parameters=[
            OpenApiParameter("by", description="A tag's code, modality, answer_format or true_or_false."),
            LOCALE,
        ],
        responses=TagBalanceSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).as_overseer()
        by, only = (
            request.query_params.get("by", ""),
            locale_coded(member, request.query_params.get("locale")),
        )
        return Response(TagBalanceSerializer(balance.balance(member, by, only)).data)


@extend_schema(tags=["progress"])
class Weeks(Endpoint):
    @extend_schema(
        summary="Approvals in each recent week",
        parameters=[LOCALE],
        responses=LocaleWeeksSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).as_overseer()
        locales = locales_of(member, locale_coded(member, request.query_params.get("locale")))
        return self.listing_of(
            [{"locale": at, "weeks": pace.weeks(member, at)} for at in locales], LocaleWeeksSerializer
        )


@extend_schema(tags=["progress"])
class OutputView(Endpoint):
    @extend_schema(
        summary="What each person has written and reviewed; without a wider role, your own",
        parameters=[LOCALE],
        responses=OutputSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug)
        locale = locale_coded(member, request.query_params.get("locale"))
        rows = people.outputs(member, locale=locale, user=None if member.oversees else member.user)
        return self.listing_of(rows, OutputSerializer)
