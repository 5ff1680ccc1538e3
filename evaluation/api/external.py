"""Importing answers made elsewhere."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import job as own_job
from annotation.api.base import Endpoint
from annotation.api.import_serializers import FilesSerializer
from annotation.api.jobs import JobSerializer
from evaluation import access
from evaluation.external import uploading
from evaluation.external.matching import MAX_NAME


class AnswerFilesSerializer(FilesSerializer):
    label = serializers.CharField(  # type: ignore[assignment]
        default="",
        allow_blank=True,
        max_length=MAX_NAME,
        help_text="The model's name, if not the files'.",
    )
    dry_run = serializers.BooleanField(default=False, help_text="Only report what the files hold.")


@extend_schema(tags=["runs"])
class ImportPredictions(Endpoint):
    @extend_schema(
        summary="Import or preview answers made elsewhere. The job's result is the report",
        request=AnswerFilesSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        release = access.results_of(self.actor, slug, name)[1]
        job = uploading.upload_answers(self.actor, release, **self.read(AnswerFilesSerializer))
        return Response(JobSerializer(job).data, 202)


@extend_schema(tags=["runs"])
class ConfirmPredictions(Endpoint):
    @extend_schema(summary="Store a preview's answers", request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        job = uploading.confirm_answers(self.actor, own_job(self.actor, pk)[1])
        return Response(JobSerializer(job).data, 202)
