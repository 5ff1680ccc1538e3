from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, PlainSerializer
from evaluation import access
from evaluation.audit.models import Audit
from evaluation.audit.opening import close_audit, open_audit


class AuditSerializer(PlainSerializer):
    release = serializers.CharField(source="release.name")
    items = serializers.IntegerField(source="release.item_count")
    quorum = serializers.IntegerField(source="release.project.quorum", help_text="The project's.")
    closed = serializers.BooleanField()
    created_at = serializers.DateTimeField()


@extend_schema(tags=["audits"])
class AuditView(Endpoint):
    @extend_schema(summary="Say whether the release's audit is open", responses=AuditSerializer)
    def get(self, request: Request, slug: str, name: str) -> Response:
        return Response(AuditSerializer(self._audit(slug, name)).data)

    @extend_schema(
        summary="Open or continue the release's audit, and close any other of the project",
        request=None,
        responses={201: AuditSerializer},
    )
    def post(self, request: Request, slug: str, name: str) -> Response:
        audit = open_audit(self.actor, access.release(self.actor, slug, name)[1])
        return Response(AuditSerializer(audit).data, status=201)

    @extend_schema(summary="Close the audit. Its verdicts stand", responses={204: None})
    def delete(self, request: Request, slug: str, name: str) -> Response:
        close_audit(self.actor, self._audit(slug, name))
        return Response(status=204)

    def _audit(self, slug: str, name: str) -> Audit:
        return get_object_or_404(Audit, release=access.release(self.actor, slug, name)[1])
