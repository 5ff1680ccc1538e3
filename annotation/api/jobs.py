from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, PlainSerializer
from annotation.jobs import health
from annotation.jobs.retrying import retry_job
from annotation.models import Job, Role
from annotation.models.jobs import Heartbeat


class JobSerializer(serializers.ModelSerializer[Job]):
    obstacle = serializers.CharField(read_only=True, help_text="Why a queued job cannot start, if known.")

    class Meta:
        model = Job
        fields = (
            "id",
            "kind",
            "params",
            "state",
            "done",
            "total",
            "result",
            "error",
            "obstacle",
            "created_at",
            "finished_at",
            "retried_as",
        )


class JobFilterSerializer(PlainSerializer):
    state = serializers.ChoiceField(Job.State.choices, required=False)


class ProcessSerializer(serializers.ModelSerializer[Heartbeat]):
    class Meta:
        model = Heartbeat
        fields = ("host", "pid", "started_at", "seen_at")


class DutySerializer(PlainSerializer):
    name = serializers.ChoiceField(Heartbeat.Duty.choices)
    alive = ProcessSerializer(many=True)
    last_seen_at = serializers.DateTimeField(allow_null=True)
    waiting = serializers.IntegerField(help_text="Jobs that are due, in every project.")
    missed = serializers.BooleanField(help_text="It is needed, and nobody does it.")


class WorkersSerializer(PlainSerializer):
    ok = serializers.BooleanField()
    broker = serializers.ChoiceField(health.Broker.choices)
    disk_full = serializers.BooleanField(help_text="The data directory's disk has no room left.")
    duties = DutySerializer(many=True)


@extend_schema(tags=["jobs"])
class JobDetail(Endpoint):
    @extend_schema(summary="Follow a job", responses=JobSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(JobSerializer(access.job(self.actor, pk)[1]).data)


@extend_schema(tags=["jobs"])
class Jobs(Endpoint):
    @extend_schema(
        summary="List jobs, newest first: the project's for an admin, and otherwise your own",
        parameters=[JobFilterSerializer],
        responses=JobSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        jobs = health.whole_jobs(self.enter(slug))
        return self.listing_of(jobs.filter(**self.read_query(JobFilterSerializer)), JobSerializer)


@extend_schema(tags=["jobs"])
class Retry(Endpoint):
    @extend_schema(summary="Start a failed job's work again", request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        return Response(JobSerializer(retry_job(self.actor, access.job(self.actor, pk)[1])).data, 202)


@extend_schema(tags=["jobs"])
class Workers(Endpoint):
    @extend_schema(summary="Whether the installation's workers are alive", responses=WorkersSerializer)
    def get(self, request: Request, slug: str) -> Response:
        self.enter(slug).require(Role.ADMIN)
        return Response(WorkersSerializer(health.survey()).data)
