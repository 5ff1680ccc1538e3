from typing import Any

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Download, Endpoint
from annotation.models import Role
from evaluation import access
from evaluation.api import run_serializers
from evaluation.baseline import samples
from evaluation.endpoints import offered
from evaluation.results import files, mistakes
from evaluation.results.choices import read_choices
from evaluation.runs import starting, stored
from evaluation.runs.scope import clean_scope


@extend_schema(tags=["runs"])
class RunEndpoint(Endpoint):
    def wanted(self, slug: str, name: str) -> tuple[Any, ...]:
        """The arguments that `start_runs` and `estimate` share."""
        release = access.release(self.actor, slug, name)[1]
        chosen = self.read(run_serializers.NewRunsSerializer)
        models, cap = chosen.pop("models"), chosen.pop("max_requests", None)
        return self.actor, release, models, clean_scope(release, **chosen), cap


class Models(RunEndpoint):
    @extend_schema(
        summary="List the operator's models", responses=run_serializers.OfferedModelSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN, Role.ANALYST).project
        return self.listing_of(offered(project), run_serializers.OfferedModelSerializer)


class Runs(RunEndpoint):
    @extend_schema(summary="List a release's runs", responses=run_serializers.RunSerializer(many=True))
    def get(self, request: Request, slug: str, name: str) -> Response:
        return self.listing_of(
            access.runs(access.release(self.actor, slug, name)[1]), run_serializers.RunSerializer
        )

    @extend_schema(
        summary="Start a run for each model",
        request=run_serializers.NewRunsSerializer,
        responses={202: run_serializers.StartedSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        return Response(
            run_serializers.StartedSerializer({"runs": starting.start_runs(*self.wanted(slug, name))}).data,
            202,
        )


class EstimateRunView(RunEndpoint):
    @extend_schema(
        summary="Count the requests that runs would send",
        request=run_serializers.NewRunsSerializer,
        responses=run_serializers.RequestEstimatesSerializer,
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        found = starting.estimate(*self.wanted(slug, name))
        return Response(run_serializers.RequestEstimatesSerializer({"estimates": found}).data)


class RunDetail(RunEndpoint):
    @extend_schema(summary="Follow a run", responses=run_serializers.RunSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(run_serializers.RunSerializer(access.run(self.actor, pk)[1]).data)

    @extend_schema(
        summary="Hide a run, or show it",
        request=run_serializers.HidingSerializer,
        responses=run_serializers.RunSerializer,
    )
    def patch(self, request: Request, pk: int) -> Response:
        run = access.run(self.actor, pk)[1]
        changed = starting.hide_run(self.actor, run, **self.read(run_serializers.HidingSerializer))
        return Response(run_serializers.RunSerializer(changed).data)


class CancelRunView(RunEndpoint):
    @extend_schema(summary="Cancel a run", request=None, responses=run_serializers.RunSerializer)
    def post(self, request: Request, pk: int) -> Response:
        run = starting.cancel_run(self.actor, access.run(self.actor, pk)[1])
        return Response(run_serializers.RunSerializer(run).data)


class ResumeRunView(RunEndpoint):
    @extend_schema(
        summary="Ask what has no answer yet, errors included",
        request=run_serializers.CapSerializer,
        responses={202: run_serializers.RunSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        run = starting.resume_run(
            self.actor, access.run(self.actor, pk)[1], **self.read(run_serializers.CapSerializer)
        )
        return Response(run_serializers.RunSerializer(run).data, 202)


class Predictions(RunEndpoint):
    @extend_schema(
        summary="List a run's mistakes, or other predictions",
        parameters=[
            OpenApiParameter("show", enum=list(mistakes.KINDS), default="mistakes"),
            OpenApiParameter("language"),
        ],
        responses=run_serializers.PredictionSerializer(many=True),
    )
    def get(self, request: Request, pk: int) -> Response:
        run = access.predictions_of(self.actor, pk)[1]
        chosen = read_choices(request.query_params, strict=True)

        def describe(page: Any) -> Any:
            mistakes.reveal(self.actor, mistakes.pins_of(run, page))
            return [stored.describe(row) for row in page]

        return self.listing(mistakes.predictions(run, chosen["show"], chosen["language"]), describe)


class PredictionsFile(RunEndpoint, Download):
    @extend_schema(summary="Download every prediction", responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        run = access.predictions_of(self.actor, pk)[1]
        name = f"run-{pk}{'-external' * run.external}-predictions.jsonl"
        headers = {
            "Content-Disposition": f'attachment; filename="{name}"',
            "Cache-Control": "private, no-store",
        }
        return StreamingHttpResponse(stored.lines(run), "application/jsonl; charset=utf-8", headers=headers)


class RunSummaryView(RunEndpoint, Download):
    @extend_schema(summary="Download a run's scores and settings", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        summary = files.run_summary(access.predictions_of(self.actor, pk)[1])
        return Response(
            summary, headers={"Content-Disposition": f'attachment; filename="run-{pk}-results.json"'}
        )


class Baselines(RunEndpoint):
    @extend_schema(
        summary="List the samples for raters", responses=run_serializers.BaselineSerializer(many=True)
    )
    def get(self, request: Request, slug: str, name: str) -> Response:
        release = access.release(self.actor, slug, name)[1]
        return self.listing_of(samples.baselines(release), run_serializers.BaselineSerializer)

    @extend_schema(
        summary="Draw a sample for raters, who claim it at the stage “human_baseline”",
        request=run_serializers.BaselineSerializer,
        responses={201: run_serializers.BaselineSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        release = access.release(self.actor, slug, name)[1]
        drawn = samples.draw_baseline(self.actor, release, **self.read(run_serializers.BaselineSerializer))
        return Response(
            run_serializers.BaselineSerializer(samples.baselines(release).get(pk=drawn.pk)).data, 201
        )


class CloseBaseline(RunEndpoint):
    @extend_schema(
        summary="Close a sample for raters", request=None, responses=run_serializers.BaselineSerializer
    )
    def post(self, request: Request, pk: int) -> Response:
        baseline = access.baseline(self.actor, pk)[1]
        samples.close_baseline(self.actor, baseline)
        return Response(
            run_serializers.BaselineSerializer(samples.baselines(baseline.release).get(pk=pk)).data
        )
