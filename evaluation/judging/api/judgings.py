from django.http import HttpResponse, StreamingHttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Download, Endpoint
from evaluation.api.results import ERRATA
from evaluation.api.run_serializers import CapSerializer
from evaluation.judging import access, results, starting, steering
from evaluation.judging.api import serializers
from evaluation.judging.models import Judging
from evaluation.judging.progress import current_progress, progress
from evaluation.judging.rating import rate_reply, rating_claim
from evaluation.results.choices import read_choices

FILE = {(200, "*/*"): OpenApiTypes.BINARY}


def _corrected(request: Request) -> bool:
    return bool(read_choices(request.query_params, strict=True)["errata"])


def _attachment(pk: int, name: str, corrected: bool = False) -> dict[str, str]:
    disposition = f'attachment; filename="judging-{pk}-{"errata-" * corrected}{name}"'
    return {"Content-Disposition": disposition, "Cache-Control": "private, no-store"}


@extend_schema(tags=["judging"])
class JudgingEndpoint(Endpoint):
    def plan(self, slug: str, name: str) -> starting.JudgingPlan:
        release = access.release(self.actor, slug, name)[1]
        return starting.plan_judging(self.actor, release, **self.read(serializers.NewJudgingSerializer))

    def judging(self, pk: int) -> Judging:
        return access.judging(self.actor, pk, or_grading=True)[1].judging

    def as_it_stands(self, pk: int, status: int = 200) -> Response:
        return Response(serializers.JudgingSerializer(current_progress(pk)).data, status)


class Judgings(JudgingEndpoint):
    @extend_schema(summary="List a project's judgings", responses=serializers.JudgingSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        rows = access.judgings(self.enter(slug))
        return self.listing(
            rows, lambda page: [serializers.JudgingSerializer(progress(each)).data for each in page]
        )


class Start(JudgingEndpoint):
    @extend_schema(
        summary="Collect a model's replies to a release, and have them judged",
        request=serializers.NewJudgingSerializer,
        responses={202: serializers.JudgingSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        return self.as_it_stands(starting.start_judging(self.actor, self.plan(slug, name)).pk, 202)


class EstimateJudgingView(JudgingEndpoint):
    @extend_schema(
        summary="Count the requests that a judging would send",
        request=serializers.NewJudgingSerializer,
        responses=serializers.JudgingEstimateSerializer,
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        return Response(serializers.JudgingEstimateSerializer(self.plan(slug, name)).data)


class JudgingDetailView(JudgingEndpoint):
    @extend_schema(summary="Follow a judging", responses=serializers.JudgingSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return self.as_it_stands(self.judging(pk).pk)

    @extend_schema(
        summary="Pause the validators' rating, or let it go on",
        request=serializers.PausingSerializer,
        responses=serializers.JudgingSerializer,
    )
    def patch(self, request: Request, pk: int) -> Response:
        steering.pause_rating(self.actor, self.judging(pk), **self.read(serializers.PausingSerializer))
        return self.as_it_stands(pk)


class CancelJudgingView(JudgingEndpoint):
    @extend_schema(summary="Stop asking the models", request=None, responses=serializers.JudgingSerializer)
    def post(self, request: Request, pk: int) -> Response:
        steering.cancel_judging(self.actor, self.judging(pk))
        return self.as_it_stands(pk)


class ResumeJudgingView(JudgingEndpoint):
    @extend_schema(
        summary="Go on where it stopped",
        request=CapSerializer,
        responses={202: serializers.JudgingSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        steering.resume_judging(self.actor, self.judging(pk), **self.read(CapSerializer))
        return self.as_it_stands(pk, 202)


class Settle(JudgingEndpoint):
    @extend_schema(
        summary="Go on without the missing votes", request=None, responses=serializers.JudgingSerializer
    )
    def post(self, request: Request, pk: int) -> Response:
        steering.settle_judging(self.actor, self.judging(pk))
        return self.as_it_stands(pk)


class Replies(JudgingEndpoint):
    @extend_schema(
        summary="List the replies with their ratings",
        parameters=[OpenApiParameter("show", enum=list(results.SHOWN), default="all")],
        responses=serializers.JudgedReplySerializer(many=True),
    )
    def get(self, request: Request, pk: int) -> Response:
        now = access.replies_of(self.actor, pk)[1]
        if (show := request.query_params.get("show", "all")) not in results.SHOWN:
            known = ", ".join(results.SHOWN)
            raise ValidationError({"show": [_("Choose one of: %(known)s.") % {"known": known}]})
        rows = results.gated_cases(now.judging, show)
        return self.listing(rows, lambda page: results.describe_cases(now, page))


class RatingsFile(JudgingEndpoint, Download):
    @extend_schema(summary="Download every reply with its ratings", responses=FILE)
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        lines, headers = (
            results.rating_lines(access.replies_of(self.actor, pk)[1]),
            _attachment(pk, "ratings.jsonl"),
        )
        return StreamingHttpResponse(lines, "application/jsonl; charset=utf-8", headers=headers)


class JudgingSummaryView(JudgingEndpoint, Download):
    @extend_schema(
        summary="Download the figures and settings", parameters=[ERRATA], responses=OpenApiTypes.OBJECT
    )
    def get(self, request: Request, pk: int) -> Response:
        now, corrected = access.judging(self.actor, pk)[1], _corrected(request)
        return Response(results.summary(now, corrected), headers=_attachment(pk, "results.json", corrected))


class SummaryTable(JudgingEndpoint, Download):
    @extend_schema(summary="Download the figures as a table", parameters=[ERRATA], responses=FILE)
    def get(self, request: Request, pk: int) -> HttpResponse:
        now, corrected = access.judging(self.actor, pk)[1], _corrected(request)
        headers = _attachment(pk, "results.csv", corrected)
        return HttpResponse(results.summary_csv(now, corrected), "text/csv; charset=utf-8", headers=headers)


class JudgingRatingView(JudgingEndpoint):
    @extend_schema(
        summary="Rate the reply that you claimed at the stage “reply_rating”",
        request=serializers.RatingSerializer,
        responses=serializers.RatingSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        rating = rate_reply(
            self.actor, rating_claim(self.actor, pk), **self.read(serializers.RatingSerializer)
        )
        return Response(serializers.RatingSerializer(rating).data)
