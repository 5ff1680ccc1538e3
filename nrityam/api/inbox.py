from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, LocaleCode, PlainSerializer
from nrityam.inbox import inbox
from nrityam.inbox.first_steps import first_steps
from review.api.progress import NextActionSerializer
from review.progress.counts import locales_coded


class InboxEntrySerializer(PlainSerializer):
    message = serializers.CharField()
    locale = LocaleCode(allow_null=True)
    user = serializers.CharField(source="user.username", allow_null=True)
    count = serializers.IntegerField(allow_null=True)
    items_url = serializers.CharField(allow_null=True)
    action = NextActionSerializer()


class InboxSectionSerializer(PlainSerializer):
    kind = serializers.CharField(source="kind.code")
    title = serializers.CharField(source="kind.title")
    entries = InboxEntrySerializer(many=True)


class FirstStepSerializer(PlainSerializer):
    code = serializers.CharField()
    done = serializers.BooleanField()
    help = serializers.CharField()
    action = NextActionSerializer()


class InboxSerializer(PlainSerializer):
    sections = InboxSectionSerializer(many=True)
    first_steps = FirstStepSerializer(many=True, help_text="Empty once an item is approved.")


@extend_schema(tags=["progress"])
class Inbox(Endpoint):
    @extend_schema(
        summary="What waits for an admin or a lead",
        parameters=[OpenApiParameter("locale", many=True)],
        responses=InboxSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require_manager()
        sections = inbox(member, locales_coded(member, request.query_params.getlist("locale")))
        steps = first_steps(member.project) if member.is_admin else []
        return Response(InboxSerializer({"sections": sections, "first_steps": steps}).data)
