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

from annotation.api import import_shapes as shapes
from annotation.api.base import Download, Endpoint
from annotation.api.jobs import JobShape
from annotation.files import write_template
from annotation.importing import batches, findings, lists
from annotation.items.missing_pictures import supply_by_name
from annotation.models import Batch, Job, Role, User
from annotation.pages.team import link_url

WORKBOOK = {(200, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"): OpenApiTypes.BINARY}


def _workbook(write: Callable[[io.BytesIO], None], name: str) -> FileResponse:
    stream = io.BytesIO()
    write(stream)
    stream.seek(0)
    return FileResponse(stream, as_attachment=True, filename=name)


@extend_schema(tags=["imports"])
class Batches(Endpoint):
    @extend_schema(summary="List imports", responses=shapes.BatchShape(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(batches.visible(self.enter(slug)), shapes.BatchShape)

    @extend_schema(
        summary="Upload question files", request=shapes.UploadShape, responses={201: shapes.BatchShape}
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require_writer().project
        return Response(
            shapes.BatchShape(
                batches.upload_batch(self.actor, project, **self.read(shapes.UploadShape))
            ).data,
            201,
        )


@extend_schema(tags=["imports"])
class BatchDetail(Endpoint):
    @extend_schema(summary="Read an import's step and counts", responses=shapes.BatchShape)
    def get(self, request: Request, pk: int) -> Response:
        return Response(shapes.BatchShape(batches.find(self.actor, pk)[1]).data)

    @extend_schema(
        summary="Say how the files are read and stored",
        request=shapes.AdjustShape,
        responses=shapes.BatchShape,
    )
    def patch(self, request: Request, pk: int) -> Response:
        mine, batch = batches.find(self.actor, pk)
        choices = self.read(shapes.AdjustShape, mine)
        if "author" in choices:
            choices["author"] = batches.possible_authors(mine).filter(username=choices["author"]).first()
            if not choices["author"]:
                raise ValidationError({"author": _("Choose an annotator or an admin of this project.")})
        return Response(shapes.BatchShape(batches.adjust_batch(self.actor, batch, **choices)).data)


@extend_schema(tags=["imports"])
class Sheets(Endpoint):
    @extend_schema(summary="Each sheet's mapping, and its first rows", responses=shapes.SheetShape(many=True))
    def get(self, request: Request, pk: int) -> Response:
        return self.listing_of(batches.sheets(batches.find(self.actor, pk)[1]), shapes.SheetShape)


@extend_schema(tags=["imports"])
class Findings(Endpoint):
    @extend_schema(
        summary="Rows with findings",
        parameters=[OpenApiParameter("code")],
        responses=shapes.LineShape(many=True),
    )
    def get(self, request: Request, pk: int) -> Response:
        batch = batches.find(self.actor, pk)[1]
        return self.listing_of(findings.lines(batch, request.query_params.get("code", "")), shapes.LineShape)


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
        mine = self.enter(slug).require_writer()
        locales = mine.writing_locales()
        language = locales[0].language if len(locales) == 1 else ""
        count, kind = mine.project.option_count, mine.project.item_kind
        return _workbook(
            lambda stream: write_template(stream, count, language, kind), f"{kind.asked.name}s.xlsx"
        )


@extend_schema(tags=["imports"])
class Pictures(Endpoint):
    @extend_schema(
        summary="Supply missing pictures, matched by name",
        request=shapes.FilesShape,
        responses=shapes.SuppliedShape,
    )
    def post(self, request: Request, pk: int) -> Response:
        batch = batches.find(self.actor, pk)[1]
        problems = supply_by_name(
            self.actor, batches.lacking_pictures(batch), self.read(shapes.FilesShape)["files"]
        )
        return Response({"problems": problems, "still_missing": batches.lacking_pictures(batch).count()})


@extend_schema(tags=["imports"])
class Lists(Endpoint):
    @extend_schema(
        summary="Import people at once, or sources or a glossary as a job",
        request=shapes.ListShape,
        responses={200: shapes.ListOutcomeShape, 202: JobShape},
    )
    def post(self, request: Request, slug: str) -> Response:
        mine = self.enter(slug).require(Role.ADMIN)
        started = lists.start_list(self.actor, mine.project, **self.read(shapes.ListShape, mine))
        if isinstance(started, Job):
            return Response(JobShape(started).data, 202)
        links = {username: link_url(request, secret) for username, secret in started.secrets.items()}
        return Response(shapes.ListOutcomeShape({**vars(started), "links": links}).data)


def step_route(name: str, rule: Callable[[User, Batch], Batch], summary: str) -> URLPattern:
    @extend_schema(tags=["imports"])
    class Step(Endpoint):
        @extend_schema(summary=summary, request=None, responses=shapes.BatchShape)
        def post(self, request: Request, pk: int) -> Response:
            return Response(shapes.BatchShape(rule(self.actor, batches.find(self.actor, pk)[1])).data)

    return path(f"imports/<int:pk>/{name}/", Step.as_view(), name=f"api_import_{name}")


STEP_ROUTES = [
    step_route("check", batches.check_batch, "Check every row as a job, and store no item"),
    step_route("confirm", batches.confirm_batch, "Start the import as a job, or resume a failed one"),
    step_route("undo", batches.undo_batch, "Withdraw an import's items, while they are untouched"),
]
