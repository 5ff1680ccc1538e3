from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Download, PlainSerializer
from annotation.api.jobs import JobSerializer
from annotation.models import Role
from evaluation import access
from evaluation.api.result_serializers import TypedCount
from evaluation.api.results import ERRATA, Section
from evaluation.results import archive, public
from exports.api.releases import OpenIfPublished
from exports.models import Release


class ChosenRowsSerializer(PlainSerializer):
    runs = serializers.ListField(
        child=serializers.IntegerField(), max_length=500, help_text="Any others are taken off."
    )


class TotalSerializer(PlainSerializer):
    n = serializers.IntegerField(help_text="Answers in the test split.")
    accuracy, low, high = serializers.FloatField(), serializers.FloatField(), serializers.FloatField()
    chance, rounded_to = serializers.FloatField(), serializers.FloatField()
    unmatched, ungraded, model_labelled = TypedCount(), TypedCount(), TypedCount()


class PublicRowSerializer(PlainSerializer):
    run = serializers.IntegerField(source="run.pk")
    model = serializers.CharField(source="run.label")
    caveat = serializers.CharField(source="run.caveat")
    total = TotalSerializer()


class PublicBoardsSerializer(PlainSerializer):
    text, image = PublicRowSerializer(many=True, default=()), PublicRowSerializer(many=True, default=())

    def get_fields(self) -> dict[str, Any]:
        """Those two are of choices. Other formats, such as text_true_false, appear if they have rows."""
        others = {name: PublicRowSerializer(many=True, required=False) for name in public.BOARDS}
        return others | super().get_fields()


class Archive(Section, Download):
    @extend_schema(
        summary="Start a job that puts every table and figure in a ZIP",
        parameters=[ERRATA],
        request=None,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        return Response(JobSerializer(archive.start_archive(self.actor, self.open(slug, name)[0])).data, 202)

    @extend_schema(
        summary="Download that ZIP",
        parameters=[ERRATA],
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str, name: str) -> FileResponse:
        results = self.open(slug, name)[0]
        return archive.download_archive(access.evaluator(self.actor, results.release.project_id), results)


@extend_schema(tags=["results"], responses=PublicBoardsSerializer)
class PublicLeaderboard(OpenIfPublished):
    @extend_schema(summary="Read the public leaderboard")
    def get(self, request: Request, slug: str, name: str) -> Response:
        release = self.reach(slug, name)[1]
        return _boards(release if release.published else access.results_of(self.actor, slug, name)[1])

    @extend_schema(summary="Choose its rows", request=ChosenRowsSerializer)
    def put(self, request: Request, slug: str, name: str) -> Response:
        if not self.actor.is_authenticated:
            raise NotAuthenticated
        member, release = access.release(self.actor, slug, name)
        member.require(Role.ADMIN)
        public.publish_rows(self.actor, release, **self.read(ChosenRowsSerializer))
        return _boards(release)


def _boards(release: Release) -> Response:
    return Response(PublicBoardsSerializer(public.public_boards(release)).data)
