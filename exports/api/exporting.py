from django.core.files.storage import default_storage
from django.http import FileResponse
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Download, Endpoint, PlainSerializer
from annotation.api.jobs import JobSerializer
from annotation.models import Job, Role, State
from exports import exporting
from exports.verdicts import verdict_rows
from review.api.tables import FILE, FORMAT, table_file


class NewExportSerializer(PlainSerializer):
    format = serializers.ChoiceField(list(exporting.FORMATS), default="jsonl")
    state = serializers.ChoiceField(list(exporting.STATES), default=State.APPROVED.value)


class ExportSerializer(JobSerializer):
    download_url = serializers.SerializerMethodField(help_text="It works once the job is done.")

    class Meta(JobSerializer.Meta):
        fields = (*JobSerializer.Meta.fields, "download_url")  # type: ignore[assignment]

    def get_download_url(self, job: Job) -> str:
        return reverse("export_file", args=[job.pk])


@extend_schema(tags=["exports"])
class Exports(Endpoint):
    @extend_schema(summary="List exports", responses=ExportSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(exporting.exports(self.enter(slug)), ExportSerializer)

    @extend_schema(
        summary="Start an export job", request=NewExportSerializer, responses={202: ExportSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        job = exporting.start_export(self.actor, project, **self.read(NewExportSerializer))
        return Response(ExportSerializer(job).data, 202)


@extend_schema(tags=["exports"])
class ExportFile(Download):
    @extend_schema(summary="Download a finished export", responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        job = exporting.finished_export(self.actor, pk)
        file = default_storage.open(exporting.storage_name(job))
        return FileResponse(file, as_attachment=True, filename=job.result["name"])


@extend_schema(tags=["exports"])
class VerdictTable(Download):
    @extend_schema(summary="Download every verdict, under pseudonyms", parameters=[FORMAT], responses=FILE)
    def get(self, request: Request, slug: str, extension: str) -> FileResponse:
        return table_file(verdict_rows(self.enter(slug)), f"{slug}-verdicts", extension)
