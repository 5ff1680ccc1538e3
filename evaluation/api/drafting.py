"""Having drafts made by a model, and importing them."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, PlainSerializer
from annotation.api.import_serializers import FilesSerializer
from annotation.api.jobs import JobSerializer
from annotation.machine_drafts.importing import import_drafts
from annotation.models import Role
from evaluation.api.run_serializers import CapSerializer
from evaluation.drafting import asking

MOST_ITEMS = 500


class ReplacingSerializer(PlainSerializer):
    replace = serializers.BooleanField(
        default=False, help_text="Also replace drafts that no translator has opened. A model leaves its own."
    )


class DraftOrderSerializer(CapSerializer, ReplacingSerializer):
    model = serializers.CharField(help_text="An offered name.")
    languages = serializers.ListField(
        child=serializers.CharField(), required=False, max_length=100, help_text="Default: all that wait."
    )
    items = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        allow_empty=False,
        max_length=MOST_ITEMS,
        help_text="Ids of translations or of their originals. Default: all that wait.",
    )


class DraftEstimateSerializer(PlainSerializer):
    model = serializers.CharField()
    requests = serializers.IntegerField(source="most", help_text="One for each draft, without retries.")
    by_language = serializers.DictField(child=serializers.IntegerField())
    max_requests = serializers.IntegerField(allow_null=True)
    sensitive = serializers.IntegerField(help_text="Not sent, because they wait for a sensitivity review.")


class DraftFilesSerializer(FilesSerializer, ReplacingSerializer):
    language = serializers.CharField(help_text="That of the drafts, such as `ta` or `en`.")


@extend_schema(tags=["machine drafts"])
class MachineDrafts(Endpoint):
    @extend_schema(
        summary="Have a model draft the translations that wait",
        request=DraftOrderSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        job = asking.start_drafts(self.actor, project, asking.Order(**self.read(DraftOrderSerializer)))
        return Response(JobSerializer(job).data, 202)


@extend_schema(tags=["machine drafts"])
class EstimateDrafts(Endpoint):
    @extend_schema(
        summary="Count the requests that drafts would take",
        request=DraftOrderSerializer,
        responses=DraftEstimateSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        found = asking.estimate_drafts(self.actor, project, asking.Order(**self.read(DraftOrderSerializer)))
        return Response(DraftEstimateSerializer(found).data)


@extend_schema(tags=["machine drafts"])
class ImportDrafts(Endpoint):
    @extend_schema(
        summary="Import drafts that were made elsewhere",
        request=DraftFilesSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        job = import_drafts(self.actor, project, **self.read(DraftFilesSerializer))
        return Response(JobSerializer(job).data, 202)


@extend_schema(tags=["machine drafts"])
class StopDrafts(Endpoint):
    @extend_schema(summary="Stop a job that makes drafts", request=None, responses=JobSerializer)
    def post(self, request: Request, pk: int) -> Response:
        job = asking.stop_drafts(self.actor, asking.drafts_job(self.actor, pk)[1])
        return Response(JobSerializer(job).data)
