from typing import Any

from django.core.files.storage import default_storage
from django.http import FileResponse
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Download, Endpoint, LocaleCode, PlainSerializer, Text
from annotation.models import Image, Source
from annotation.sources import collecting, images
from annotation.sources.corrections import correct_source, remove_source
from annotation.sources.missing_pictures import supply_picture


def image_url(image: Image | None) -> str | None:
    return reverse("image", args=[image.sha256, "original"]) if image else None


class KindField(Text):
    """The code or the label of one of the kinds. Any other text is refused by the rule."""

    def to_internal_value(self, data: Any) -> str:
        text = super().to_internal_value(data)
        return collecting.kind_named(text) or text


class SourceDetailsSerializer(PlainSerializer):
    kind = KindField(help_text=f"One of {', '.join(Source.Kind.values)}.")
    url = Text()
    licence = Text()
    credit = Text()


class SourceChangeSerializer(SourceDetailsSerializer):
    passage = Text()
    image = serializers.FileField(required=False, allow_null=True)


class NewSourceSerializer(SourceChangeSerializer):
    locale = LocaleCode()


class SourceCorrectionSerializer(SourceChangeSerializer):
    remove_image = serializers.BooleanField(required=False)


class SourceSerializer(SourceDetailsSerializer):
    id = serializers.CharField(source="public_id")
    locale = LocaleCode()
    passage = Text()
    image_url = serializers.SerializerMethodField()
    missing_image = Text()
    relevance = serializers.ChoiceField(Source.Relevance.choices)
    reason = Text()
    retired = serializers.BooleanField(help_text="Removed, or replaced by a corrected version.")
    repeats = serializers.CharField(required=False, help_text="An older source with this passage or picture.")

    def get_image_url(self, source: Source) -> str | None:
        return image_url(source.image)


class RelevanceSerializer(PlainSerializer):
    relevant = serializers.BooleanField()
    reason = Text()


class PictureSerializer(PlainSerializer):
    image = serializers.FileField()


def _described(source: Source) -> dict[str, Any]:
    earlier = collecting.earlier_copy(source)
    return {**SourceSerializer(source).data, "repeats": earlier and earlier.public_id}


@extend_schema(tags=["sources"])
class Sources(Endpoint):
    @extend_schema(
        summary="List the sources of your countries",
        parameters=[OpenApiParameter(name) for name in ("locale", "relevance", "q")],
        responses=SourceSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        asked = request.query_params
        found = collecting.matching(self.enter(slug), asked.get("locale", ""), asked.get("q", ""))
        if relevance := asked.get("relevance"):
            found = found.filter(relevance=relevance)
        return self.listing_of(found.order_by("pk"), SourceSerializer)

    @extend_schema(
        summary="Add a passage or a picture", request=NewSourceSerializer, responses={201: SourceSerializer}
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require_collector()
        source = collecting.add_source(self.actor, **self.read(NewSourceSerializer, member))
        return Response(_described(source), 201)


@extend_schema(tags=["sources"])
class SourceDetail(Endpoint):
    @extend_schema(summary="Read a source", responses=SourceSerializer)
    def get(self, request: Request, public_id: str) -> Response:
        return Response(_described(access.source(self.actor, public_id)[1]))

    @extend_schema(
        summary="Correct a source",
        description="Once a question was sent with it, a new passage or picture gives it a new id.",
        request=SourceCorrectionSerializer,
        responses=SourceSerializer,
    )
    def patch(self, request: Request, public_id: str) -> Response:
        source = access.source(self.actor, public_id)[1]
        sent = self.read(SourceCorrectionSerializer)
        if (
            sent.get("passage", source.passage) != source.passage
            or sent.get("image")
            or sent.get("remove_image")
        ):
            return Response(_described(correct_source(self.actor, source, **sent)))
        changed = collecting.change_source(self.actor, source, **self.read(SourceDetailsSerializer))
        return Response(_described(changed))

    @extend_schema(summary="Remove a source", responses={204: None})
    def delete(self, request: Request, public_id: str) -> Response:
        remove_source(self.actor, access.source(self.actor, public_id)[1])
        return Response(status=204)


@extend_schema(tags=["sources"])
class Relevance(Endpoint):
    @extend_schema(
        summary="Accept a source, or reject it with a reason",
        request=RelevanceSerializer,
        responses=SourceSerializer,
    )
    def post(self, request: Request, public_id: str) -> Response:
        source = access.source(self.actor, public_id)[1]
        decided = collecting.decide_relevance(self.actor, source, **self.read(RelevanceSerializer))
        return Response(_described(decided))


@extend_schema(tags=["sources"])
class MissingPicture(Endpoint):
    @extend_schema(
        summary="Supply a picture that an import lacked",
        request=PictureSerializer,
        responses=SourceSerializer,
    )
    def post(self, request: Request, public_id: str) -> Response:
        member, source = access.source(self.actor, public_id)
        member.require_collector()
        return Response(_described(supply_picture(self.actor, source, self.read(PictureSerializer)["image"])))


@extend_schema(tags=["sources"])
class PictureView(Download):
    @extend_schema(
        summary="Fetch a picture: original, medium or small",
        responses={(200, "image/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, sha256: str, size: str) -> FileResponse:
        image = access.image(self.actor, sha256)
        name = image.storage_name if size == "original" else images.thumbnail_name(image, size)
        response = FileResponse(
            default_storage.open(name), content_type=images.CONTENT_TYPES[name.rpartition(".")[2]]
        )
        response["Cache-Control"] = "private, max-age=31536000, immutable"
        return response
