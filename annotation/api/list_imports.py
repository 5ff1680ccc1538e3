"""Previewing and importing lists."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, LocaleCode, PlainSerializer, TextByName
from annotation.api.import_serializers import FilesSerializer
from annotation.api.jobs import JobSerializer
from annotation.importing import lists
from annotation.importing.list_kinds import LIST_KINDS
from annotation.models import Job, Role
from annotation.people.accounts import link_url


class ListSerializer(FilesSerializer):
    what = serializers.ChoiceField(list(LIST_KINDS))
    locale = LocaleCode(allow_null=True, default=None, help_text="For rows that name no country.")
    dry_run = serializers.BooleanField(default=False, help_text="Say what would change, and change nothing.")


class ListCellSerializer(PlainSerializer):
    column = serializers.CharField()
    old = serializers.CharField(allow_null=True, help_text="Null in a new row.")
    new = serializers.CharField()


class ListChangeSerializer(PlainSerializer):
    place = serializers.CharField(help_text="The file and row.")
    action = serializers.CharField(help_text="`new` or `update`.")
    cells = ListCellSerializer(many=True)


class ListOutcomeSerializer(PlainSerializer):
    dry_run = serializers.BooleanField()
    added = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    changes = ListChangeSerializer(many=True)
    problems = serializers.ListField(child=serializers.CharField())
    notes = serializers.ListField(child=serializers.CharField())
    links = TextByName(help_text="By username: where a new account's owner sets a password.")


@extend_schema(tags=["imports"])
class Lists(Endpoint):
    @extend_schema(
        summary="Import or preview people at once, or another list as a job",
        request=ListSerializer,
        responses={200: ListOutcomeSerializer, 202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require(Role.ADMIN)
        started = lists.start_list(self.actor, member.project, **self.read(ListSerializer, member))
        if isinstance(started, Job):
            return Response(JobSerializer(started).data, 202)
        links = {username: link_url(request, secret) for username, secret in started.secrets.items()}
        return Response(ListOutcomeSerializer({**vars(started), "links": links}).data)


@extend_schema(tags=["imports"])
class ConfirmList(Endpoint):
    @extend_schema(
        summary="Import the list that a job previewed", request=None, responses={202: JobSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        return Response(
            JobSerializer(lists.confirm_list(self.actor, access.job(self.actor, pk)[1])).data, 202
        )
