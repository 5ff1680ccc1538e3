"""Notices and the audit log."""

from django.core.exceptions import ValidationError
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.activity import audit_log, notices
from annotation.api.base import Endpoint, PlainSerializer
from annotation.models import Notice


class NoticeSerializer(PlainSerializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Notice.Kind.choices)
    text = serializers.CharField()
    item = serializers.CharField(source="item.public_id", allow_null=True)
    job = serializers.IntegerField(source="job_id", allow_null=True)
    path = serializers.CharField(help_text="The page that it opens.")
    read = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class ReadNoticesSerializer(PlainSerializer):
    ids = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**62),
        required=False,
        max_length=1000,
        help_text="Leave it out to mark them all.",
    )


class AuditLineSerializer(PlainSerializer):
    id = serializers.IntegerField(source="event.pk")
    at = serializers.DateTimeField(source="event.created_at")
    actor = serializers.CharField(source="event.actor.username")
    verb = serializers.CharField(source="event.verb")
    item = serializers.CharField(source="event.item.public_id", allow_null=True)
    facts = serializers.DictField(source="data")


@extend_schema(tags=["notices"])
class Notices(Endpoint):
    @extend_schema(summary="Your notices, newest first", responses=NoticeSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(notices.notices(self.enter(slug)).select_related("item"), NoticeSerializer)

    @extend_schema(summary="Mark notices as read", request=ReadNoticesSerializer, responses={204: None})
    def patch(self, request: Request, slug: str) -> Response:
        notices.mark_read(self.enter(slug), **self.read(ReadNoticesSerializer))
        return Response(status=204)


@extend_schema(tags=["projects"])
class AuditLog(Endpoint):
    @extend_schema(
        summary="Who did what, newest first",
        parameters=[OpenApiParameter(name) for name in audit_log.AuditFilter.base_fields],
        responses=AuditLineSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug)
        form = audit_log.AuditFilter(member, request.query_params)
        if not form.is_valid():
            raise ValidationError(form.errors.as_data())
        return self.listing(
            form.events(),
            lambda page: AuditLineSerializer(list(audit_log.lines(member.project, page)), many=True).data,
        )
