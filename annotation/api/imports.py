import io
from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.http import FileResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import import_serializers
from annotation.api.base import Download, Endpoint
from annotation.files import write_template
from annotation.importing import batches, findings
from annotation.importing.undoing import undo_batch
from annotation.models import Batch, User
from annotation.sources.missing_pictures import supply_by_name

WORKBOOK = {(200, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"): OpenApiTypes.BINARY}


def _workbook(write: Callable[[io.BytesIO], None], name: str) -> FileResponse:
    stream = io.BytesIO()
    write(stream)
    stream.seek(0)
    return FileResponse(stream, as_attachment=True, filename=name)


@extend_schema(tags=["imports"])
class Batches(Endpoint):
    @extend_schema(summary="List imports", responses=import_serializers.BatchSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(batches.visible(self.enter(slug)), import_serializers.BatchSerializer)

    @extend_schema(
        summary="Upload question files",
        request=import_serializers.UploadSerializer,
        responses={201: import_serializers.BatchSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require_writer().project
        return Response(
            import_serializers.BatchSerializer(
                batches.upload_batch(self.actor, project, **self.read(import_serializers.UploadSerializer))
            ).data,
            201,
        )


@extend_schema(tags=["imports"])
class BatchDetail(Endpoint):
    @extend_schema(summary="Read an import's step and counts", responses=import_serializers.BatchSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(import_serializers.BatchSerializer(batches.find(self.actor, pk)[1]).data)

    @extend_schema(
        summary="Say how the files are read and stored",
        request=import_serializers.AdjustSerializer,
        responses=import_serializers.BatchSerializer,
    )
    def patch(self, request: Request, pk: int) -> Response:
        member, batch = batches.find(self.actor, pk)
        choices = self.read(import_serializers.AdjustSerializer, member)
        if "author" in choices:
            choices["author"] = batches.possible_authors(member).filter(username=choices["author"]).first()
            if not choices["author"]:
                raise ValidationError({"author": _("Choose an annotator or an admin of this project.")})
        return Response(
            import_serializers.BatchSerializer(batches.adjust_batch(self.actor, batch, **choices)).data
        )


@extend_schema(tags=["imports"])
class Sheets(Endpoint):
    @extend_schema(
        summary="Each sheet's mapping, and its first rows",
        responses=import_serializers.SheetSerializer(many=True),
    )
    def get(self, request: Request, pk: int) -> Response:
        return self.listing_of(
            batches.sheets(batches.find(self.actor, pk)[1]), import_serializers.SheetSerializer
        )


@extend_schema(tags=["imports"])
class Findings(Endpoint):
    @extend_schema(
        summary="Rows with findings",
        parameters=[OpenApiParameter("code")],
        responses=import_serializers.LineSerializer(many=True),
    )
    def get(self, request: Request, pk: int) -> Response:
        batch = batches.find(self.actor, pk)[1]
        return self.listing_of(
            findings.lines(batch, request.query_params.get("code", "")), import_serializers.LineSerializer
        )


@extend_schema(tags=["imports"])
class FindingsWorkbook(Download):
    @extend_schema(summary="The findings as a workbook", responses=WORKBOOK)
    def get(self, request: Request, pk: int) -> FileResponse:
        batch = batches.find(self.actor, pk)[1]
        return _workbook(lambda stream: findings.write_workbook(batch, stream), f"findings-{pk}.xlsx")


@extend_schema(tags=["imports"])
class Template(Download):
    @extend_schema(summary="A blank workbook to fill in", responses=WORKBOOK)
    def get(self, request: Request, slug: str) -> FileResponse:
        member = self.enter(slug).require_writer()
        locales = member.writing_locales()
        language = locales[0].language if len(locales) == 1 else ""
        count, kind = member.project.option_count, member.project.item_kind
        formats = member.project.allowed_formats
        return _workbook(
            lambda stream: write_template(stream, count, language, kind, formats), f"{kind.asked.name}s.xlsx"
        )


@extend_schema(tags=["imports"])
class Pictures(Endpoint):
    @extend_schema(
        summary="Supply missing pictures, matched by name",
        request=import_serializers.FilesSerializer,
        responses=import_serializers.SuppliedSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        batch = batches.find(self.actor, pk)[1]
        problems = supply_by_name(
            self.actor,
            batches.lacking_pictures(batch),
            self.read(import_serializers.FilesSerializer)["files"],
        )
        return Response({"problems": problems, "still_missing": batches.lacking_pictures(batch).count()})


def step_route(name: str, rule: Callable[[User, Batch], Batch], summary: str) -> URLPattern:
    @extend_schema(tags=["imports"])
    class Step(Endpoint):
        @extend_schema(summary=summary, request=None, responses=import_serializers.BatchSerializer)
        def post(self, request: Request, pk: int) -> Response:
            return Response(
                import_serializers.BatchSerializer(rule(self.actor, batches.find(self.actor, pk)[1])).data
            )

    return path(f"imports/<int:pk>/{name}/", Step.as_view(), name=f"api_import_{name}")


STEP_ROUTES = [
    step_route("check", batches.check_batch, "Check every row as a job, and store no item"),
    step_route("confirm", batches.confirm_batch, "Start the import as a job, or resume a failed one"),
    step_route("undo", undo_batch, "Withdraw an import's items, while they are untouched"),
]
