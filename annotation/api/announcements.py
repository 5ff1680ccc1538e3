from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.activity import announcements
from annotation.api.base import Endpoint, LocaleCode, PlainSerializer
from annotation.items.changes import MAX_NOTE
from annotation.models import Role


class AnnouncementSerializer(PlainSerializer):
    id = serializers.IntegerField(read_only=True)
    text = serializers.CharField(max_length=MAX_NOTE)
    locale = LocaleCode(required=False, allow_null=True, help_text="Only admins may leave it out, for all.")
    role = serializers.ChoiceField(Role.choices, required=False, allow_blank=True)
    author = serializers.CharField(source="author.username", read_only=True)
    created_at = serializers.DateTimeField(read_only=True)
    unread = serializers.BooleanField(read_only=True, help_text="By you.")
    sent_to = serializers.IntegerField(read_only=True, help_text="Among the people whom you manage.")
    read_by = serializers.IntegerField(read_only=True)


class RecipientSerializer(PlainSerializer):
    user = serializers.CharField(source="user.username")
    read_at = serializers.DateTimeField(allow_null=True)


@extend_schema(tags=["notices"])
class Announcements(Endpoint):
    @extend_schema(summary="Announcements, newest first", responses=AnnouncementSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(announcements.announcements(self.enter(slug)), AnnouncementSerializer)

    @extend_schema(
        summary="Send an announcement",
        request=AnnouncementSerializer,
        responses={201: AnnouncementSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require_manager()
        values = self.read(AnnouncementSerializer, member)
        sent = announcements.send_announcement(self.actor, member.project, **values)
        return Response(AnnouncementSerializer(announcements.announcements(member).get(pk=sent.pk)).data, 201)


@extend_schema(tags=["notices"])
class Readers(Endpoint):
    @extend_schema(summary="Who has read an announcement", responses=RecipientSerializer(many=True))
    def get(self, request: Request, slug: str, pk: int) -> Response:
        member = self.enter(slug).require_manager()
        found = get_object_or_404(announcements.announcements(member), pk=pk)
        return self.listing_of(announcements.recipients(member, found), RecipientSerializer)

    @extend_schema(summary="Say that you have read it", request=None, responses={204: None})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        member = self.enter(slug)
        announcements.mark_read(member, get_object_or_404(announcements.announcements(member), pk=pk))
        return Response(status=204)
