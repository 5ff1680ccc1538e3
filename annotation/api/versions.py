"""A project's own words in other languages."""

from dataclasses import asdict
from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, PlainSerializer
from annotation.core import catalogues
from annotation.models.versions import Versioned, fingerprint
from annotation.projects import versions


class VersionSerializer(PlainSerializer):
    subject = serializers.ChoiceField(list(versions.SUBJECTS))
    id = serializers.IntegerField(min_value=1, max_value=2**31 - 1)
    field = serializers.CharField(max_length=40)
    original = serializers.CharField(trim_whitespace=False, help_text="The text that was translated.")
    text = serializers.CharField(allow_blank=True, help_text="An empty one removes the version.")
    translated = serializers.BooleanField(read_only=True, help_text="If not, `text` is the original.")
    stale = serializers.BooleanField(read_only=True, help_text="The original has changed since.")
    from_preset = serializers.BooleanField(read_only=True, help_text="It is the preset's, model-written.")


@extend_schema(tags=["projects"])
class Versions(Endpoint):
    @extend_schema(summary="The project's words in a language", responses=VersionSerializer(many=True))
    def get(self, request: Request, slug: str, language: str) -> Response:
        member = self._writer(slug, language)
        listed = [
            _described(subject, row, name, language)
            for subject, rows in versions.SUBJECTS.items()
            for row in rows(member)
            for name in versions.written_fields(row)
        ]
        return self.listing_of(listed, VersionSerializer)

    @extend_schema(summary="Write one of them", request=VersionSerializer, responses=VersionSerializer)
    def post(self, request: Request, slug: str, language: str) -> Response:
        member, sent = self._writer(slug, language), self.read(VersionSerializer)
        subject, name = sent["subject"], sent["field"]
        row = versions.SUBJECTS[subject](member).filter(pk=sent["id"]).first()
        if not row or name not in versions.written_fields(row):
            raise serializers.ValidationError("No listed text has this subject, id and field.")
        texts = {name: (sent["text"], fingerprint(sent["original"]))}
        versions.save_version(self.actor, member.project, subject, row.pk, language, texts)
        row.refresh_from_db()
        return Response(VersionSerializer(_described(subject, row, name, language)).data)

    def _writer(self, slug: str, language: str) -> access.Member:
        member = self.enter(slug).require_manager()
        if language not in catalogues.offered():
            raise Http404
        versions.require_language(member, language)
        return member


def _described(subject: str, row: Versioned, name: str, language: str) -> dict[str, Any]:
    with catalogues.speaking(language):
        version = row.version(name)
    return {
        "subject": subject,
        "id": row.pk,
        "field": name,
        "translated": version.translated,
        **asdict(version),
    }
