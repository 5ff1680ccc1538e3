from typing import Any

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Download, Endpoint
from evaluation import access
from evaluation.api import result_serializers
from evaluation.audit import doubts
from evaluation.results import breakdowns, files, languages, sections
from evaluation.results.answers import Results
from evaluation.results.choices import read_choices
from evaluation.results.facets import Cut
from evaluation.runs.scope import FORMAT_LABELS, MODALITIES

ERRATA = OpenApiParameter("errata", bool, description="Apply the release's errata.")
SCORED = [
    ERRATA,
    OpenApiParameter(
        "answer_format",
        enum=list(FORMAT_LABELS),
        description="Default: the first of these that the release has.",
    ),
]
TABLE = [
    *SCORED,
    OpenApiParameter("modality", enum=list(MODALITIES), default="text"),
    OpenApiParameter(
        "by", default="language", description="Or locale, country, continent, origin, modality, or a tag."
    ),
    OpenApiParameter("within", description="A second of these, but not modality: a row for each value."),
    OpenApiParameter("only", many=True, explode=True, style="form", description="Such as language:hi."),
]


@extend_schema(tags=["results"])
class Section(Endpoint):
    def open(self, slug: str, name: str) -> tuple[Results, dict[str, Any]]:
        release = access.results_of(self.actor, slug, name)[1]
        chosen = read_choices(self.request.query_params, strict=True)
        return Results(release, bool(chosen["errata"]), format=chosen["answer_format"]), chosen


class Leaderboards(Section):
    @extend_schema(
        summary="Rank the models", parameters=SCORED, responses=result_serializers.LeaderboardsSerializer
    )
    def get(self, request: Request, slug: str, name: str) -> Response:
        results = self.open(slug, name)[0]
        found: dict[str, Any] = {"boards": sections.boards(results), "runs": results.runs.values()}
        if results.names_format:
            found |= {
                "answer_format": results.format.code,
                "answer_formats": [each.code for each in results.formats],
            }
        return Response(
            result_serializers.LeaderboardsSerializer(found | {"errata": len(results.errata)}).data
        )


class BreakdownView(Section):
    @extend_schema(
        summary="Break accuracy down", parameters=TABLE, responses=result_serializers.BreakdownSerializer
    )
    def get(self, request: Request, slug: str, name: str) -> Response:
        results, chosen = self.open(slug, name)
        found = breakdowns.breakdown(results, Cut.of(chosen))
        return Response(result_serializers.BreakdownSerializer(found).data)


class LanguageGaps(Section):
    @extend_schema(
        summary="Compare English with the native language",
        parameters=SCORED,
        responses=result_serializers.ModelGapsSerializer(many=True),
    )
    def get(self, request: Request, slug: str, name: str) -> Response:
        return self.listing_of(
            sections.gaps(self.open(slug, name)[0]), result_serializers.ModelGapsSerializer
        )


class LanguagesView(Section):
    @extend_schema(
        summary="Test languages against each other, and read the consistency across them all",
        parameters=[
            *SCORED,
            OpenApiParameter("first", description="A language's code. Without it, every pair is tested."),
            OpenApiParameter("second"),
        ],
        responses=result_serializers.ModelLanguagesSerializer(many=True),
    )
    def get(self, request: Request, slug: str, name: str) -> Response:
        results, chosen = self.open(slug, name)
        found = languages.compared(results, chosen["first"], chosen["second"])
        return self.listing_of(found, result_serializers.ModelLanguagesSerializer)


class ControlsView(Section):
    @extend_schema(
        summary="Read the controls",
        parameters=SCORED,
        responses=result_serializers.ModelControlsSerializer(many=True),
    )
    def get(self, request: Request, slug: str, name: str) -> Response:
        return self.listing_of(
            sections.controls(self.open(slug, name)[0]), result_serializers.ModelControlsSerializer
        )


class ComparisonView(Section):
    @extend_schema(
        summary="Test one model against another, on the questions that both answered",
        parameters=[*SCORED, *(OpenApiParameter(name, required=True) for name in ("first", "second"))],
        responses=result_serializers.PairedTestsSerializer,
    )
    def get(self, request: Request, slug: str, name: str) -> Response:
        results, chosen = self.open(slug, name)
        tests = sections.comparison(results, chosen["first"], chosen["second"])
        return Response(
            result_serializers.PairedTestsSerializer({name: tests.get(name) for name in MODALITIES}).data
        )


class File(Section, Download):
    @extend_schema(
        summary="Download a table or a figure",
        parameters=[OpenApiParameter("file", location="path", enum=files.FILES), *TABLE],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, name: str, file: str) -> HttpResponse:
        results, chosen = self.open(slug, name)
        if file not in files.FILES:
            raise Http404
        cut = Cut.of(chosen)
        content = files.results_file(results, file, cut)
        filename = f"{slug}-{name}-{files.file_name(results, file, cut)}"
        response = HttpResponse(content, content_type=files.CONTENT_TYPES[file.partition(".")[2]])
        response["Content-Disposition"] = content_disposition_header(True, filename) or ""
        return response


class Suspects(Section):
    @extend_schema(
        summary="Rank the items that models cast doubt on",
        parameters=[
            OpenApiParameter("decided", bool, description="List the dismissed, reopened and audited ones.")
        ],
        responses=result_serializers.SuspectSerializer(many=True),
    )
    def get(self, request: Request, slug: str, name: str) -> Response:
        member, release = access.results_of(self.actor, slug, name)
        chosen, found = read_choices(request.query_params, strict=True), doubts.Doubts(release)

        def describe(page: Any) -> Any:
            rows = [
                each._asdict() | {"record": each.shown and each.shown.record.as_dict()}
                for each in found.suspects(member, page)
            ]
            return result_serializers.SuspectSerializer(rows, many=True).data

        return self.listing(found.decided if chosen["decided"] else found.waiting, describe)


class Reopen(Section):
    @extend_schema(
        summary="Send a doubted item back to review",
        request=None,
        responses=result_serializers.ReopenedSerializer,
    )
    def post(self, request: Request, slug: str, name: str, public_id: str) -> Response:
        item = doubts.reopen_suspect(self.actor, access.release(self.actor, slug, name)[1], public_id)
        return Response({"item": item.public_id, "state": item.state})


class Dismissal(Section):
    @extend_schema(summary="Take a doubted item off the list", request=None, responses={204: None})
    def put(self, request: Request, slug: str, name: str, public_id: str) -> Response:
        doubts.dismiss_suspect(self.actor, access.release(self.actor, slug, name)[1], public_id)
        return Response(status=204)

    @extend_schema(summary="Put a doubted item back on the list", responses={204: None})
    def delete(self, request: Request, slug: str, name: str, public_id: str) -> Response:
        doubts.dismiss_suspect(self.actor, access.release(self.actor, slug, name)[1], public_id, False)
        return Response(status=204)
