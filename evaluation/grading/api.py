from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, PlainSerializer, Text
from annotation.items.sending import MAX_NOTE
from evaluation import access
from evaluation.grading.overview import entries
from evaluation.grading.starting import start_grading
from evaluation.judging.api.serializers import GateSerializer, JudgingSerializer
from evaluation.judging.core.grades import GRADE
from evaluation.judging.rating import grade_answer, rating_claim


class NewGradingSerializer(GateSerializer):
    models = serializers.ListField(
        child=serializers.CharField(max_length=320), max_length=500, help_text="Names on the leaderboard."
    )


class GradingSerializer(PlainSerializer):
    model = serializers.CharField()
    answers = serializers.IntegerField(help_text="Its unmatched short answers, and its long answers.")
    unsent = serializers.IntegerField(help_text="Each of these would be one request to each judge.")
    judging = JudgingSerializer(allow_null=True, help_text="Steer it by its id, like any judging.")
    audited = serializers.IntegerField(help_text="Grades that the judges agreed on and a validator checked.")
    confirmed = serializers.IntegerField(help_text="Those that the validator found the same.")


class GradingsSerializer(PlainSerializer):
    gradings = GradingSerializer(many=True)


class GradeSerializer(PlainSerializer):
    grade = serializers.ChoiceField(GRADE.labels)
    note = Text(max_length=MAX_NOTE)


@extend_schema(tags=["judging"])
class Gradings(Endpoint):
    @extend_schema(summary="List whose short and long answers need grades", responses=GradingsSerializer)
    def get(self, request: Request, slug: str, name: str) -> Response:
        release = access.results_of(self.actor, slug, name)[1]
        return Response(GradingsSerializer({"gradings": entries(release)}).data)

    @extend_schema(
        summary="Send them to the judges or, with no judges, to the validators",
        request=NewGradingSerializer,
        responses={202: GradingsSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        release = access.results_of(self.actor, slug, name)[1]
        start_grading(self.actor, release, **self.read(NewGradingSerializer))
        return Response(GradingsSerializer({"gradings": entries(release)}).data, 202)


@extend_schema(tags=["judging"])
class GiveGrade(Endpoint):
    @extend_schema(
        summary="Grade the answer that you claimed at the stage “reply_rating”",
        request=GradeSerializer,
        responses=GradeSerializer,
    )
    def post(self, request: Request, pk: int) -> Response:
        rating = grade_answer(self.actor, rating_claim(self.actor, pk), **self.read(GradeSerializer))
        return Response(GradeSerializer(rating).data)
