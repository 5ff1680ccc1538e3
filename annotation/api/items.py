from collections.abc import Sequence
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, PlainSerializer, Text
from annotation.api.item_serializers import (
    AmendSerializer,
    EditSerializer,
    ItemSerializer,
    NewItemSerializer,
    describe_item,
    describe_record,
)
from annotation.core.kinds import KINDS
from annotation.importing.placing import find_locale
from annotation.items import amending, drafts, history
from annotation.items.filters import ItemFilter
from annotation.items.records import revision_record, with_drafts
from annotation.models import Item, Locale, Role, Source
from annotation.sources.collecting import add_source

AXES = [axis for kind in KINDS.values() for axis in kind.axes]


class HistorySerializer(PlainSerializer):
    at = serializers.DateTimeField()
    actor = serializers.CharField(source="actor.username")
    verb = serializers.CharField()
    revision = serializers.IntegerField(allow_null=True)
    note = serializers.CharField(allow_blank=True)
    defects = serializers.ListField(child=serializers.CharField())
    fix = serializers.DictField(help_text="The changes that a validator proposes, if any.")


class CommentSerializer(PlainSerializer):
    text = Text(required=True)


class RevisionSerializer(PlainSerializer):
    number = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    record = serializers.DictField()


def _with_source(member: access.Member, changes: dict[str, Any]) -> dict[str, Any]:
    if "source_id" in changes:
        public_id = changes.pop("source_id")
        changes["source"] = access.sources(member).filter(public_id=public_id).first() if public_id else None
        if public_id and not changes["source"]:
            raise ValidationError({"source_id": _("There is no such source in your countries.")})
    return changes


def _inline_source(member: access.Member, inline: dict[str, str], changes: dict[str, Any]) -> Source | None:
    if found := access.sources(member).filter(public_id=inline.get("id", "")).first():
        return found
    if not inline.get("passage", "").strip():
        return None
    details: dict[str, Any] = {name: value for name, value in inline.items() if name != "id"}
    return add_source(member.user, _locale_of(member, changes), **details)


def _written(member: access.Member, item: Item, request: Request, *used: str) -> dict[str, Any]:
    """The item, and the request's fields that went nowhere."""
    body = dict(request.data)
    ignored = set(body) - {*ItemSerializer().fields, *EditSerializer().fields, *used}
    brought = {"external_id": item.external_id, "extra": item.draft.extra}
    ignored |= {name for name, stored in brought.items() if body.get(name) and body[name] != stored}
    if not item.source:
        ignored |= {name for name in ("image", "source") if body.get(name)}
    return describe_item(member, item) | ({"ignored": sorted(ignored)} if ignored else {})


def _locale_of(member: access.Member, changes: dict[str, Any]) -> Locale:
    country, language = changes.get("country", ""), changes.get("language", "")
    if changes.get("locale"):
        return changes["locale"]
    if changes.get("source") and not country:
        return member.writes_from(changes["source"]).first() or changes["source"].locale
    for locales in (member.writing_locales(), member.project.locales.all()):
        if locale := find_locale(list(locales), country, language):
            return locale
    known = ", ".join(locale.code for locale in member.writing_locales())
    message = _("Give the country and language of one of: %(known)s.") % {"known": known}
    raise ValidationError({"country": message, "language": message})


@extend_schema(tags=["items"])
class Items(Endpoint):
    @extend_schema(
        summary="List the items that you may read",
        parameters=[OpenApiParameter(name) for name in (*ItemFilter.base_fields, *AXES)],
        responses=ItemSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug)
        form = ItemFilter(member, request.query_params)
        if not form.is_valid():
            raise ValidationError(form.errors.as_data())
        # The page is chosen first, or SQLite would join every item's text before it sorts them.
        ids = form.items().order_by("pk").values_list("pk", flat=True)
        whole = with_drafts(Item.objects.order_by("pk")).select_related("author", "revision")
        return self.listing(ids, lambda page: self.shown(member, list(whole.in_bulk(page).values())))

    @extend_schema(
        summary="Create a draft, which may hold errors",
        request=NewItemSerializer,
        responses={201: ItemSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require_writer()
        changes = self.read(NewItemSerializer, member)
        inline = changes.pop("source", None) or {}
        changes = _with_source(member, changes)
        # A refused item must leave no source behind.
        with transaction.atomic():
            if inline and not changes.get("source"):
                changes["source"] = _inline_source(member, inline, changes)
            item = drafts.create_item(self.actor, _locale_of(member, changes), changes)
        return Response(_written(member, item, request), 201)

    def shown(self, member: access.Member, items: Sequence[Item]) -> list[dict[str, Any]]:
        access.note_reveals(self.actor, items)
        return [describe_item(member, item, listed=True) for item in items]


@extend_schema(tags=["items"])
class ItemDetail(Endpoint):
    @extend_schema(summary="Read an item", responses=ItemSerializer)
    def get(self, request: Request, public_id: str) -> Response:
        member, item = access.item(self.actor, public_id)
        access.note_reveals(self.actor, [item])
        return Response(describe_item(member, item))

    @extend_schema(
        summary="Edit a draft or a returned item", request=EditSerializer, responses=ItemSerializer
    )
    def patch(self, request: Request, public_id: str) -> Response:
        member, item = access.item(self.actor, public_id)
        changes = self.read(EditSerializer)
        # A whole record may come back, and a translation's source is another country's.
        if item.source and changes.get("source_id") == item.source.public_id:
            del changes["source_id"]
        changes = _with_source(member, changes)
        item = drafts.save_draft(self.actor, item, changes, version=changes.get("version"))
        return Response(_written(member, item, request))


@extend_schema(tags=["items"])
class Amend(Endpoint):
    @extend_schema(
        summary="Correct tags or a typo, without a new review",
        request=AmendSerializer,
        responses=ItemSerializer,
    )
    def post(self, request: Request, public_id: str) -> Response:
        member, item = access.item(self.actor, public_id)
        member.require(Role.ADMIN, Role.ANALYST)
        changes, shown = self.read(AmendSerializer), describe_item(member, item, listed=True)
        fixed = (
            "source_id",
            "evidence",
            "evidence_occurrence",
            "dismissals",
            "country",
            "language",
            "locale",
        )
        sent = dict(cast("dict[str, Any]", request.data).items()) | changes
        if moved := [
            name for name in fixed if name in sent and (sent[name] or None) != (shown[name] or None)
        ]:
            raise ValidationError(dict.fromkeys(moved, _("An amendment changes only tags and typos.")))
        options = {name: changes.pop(name) for name in ("reason", "review", "version") if name in changes}
        item = amending.amend_item(self.actor, item, changes, **options)
        access.note_reveals(self.actor, [item])
        return Response(_written(member, item, request, *options))


@extend_schema(tags=["items"])
class HistoryView(Endpoint):
    @extend_schema(
        summary="An item's history, with feedback and comments", responses=HistorySerializer(many=True)
    )
    def get(self, request: Request, public_id: str) -> Response:
        member, item = access.item(self.actor, public_id)
        access.note_reveals(self.actor, [item])
        return self.listing_of(history.history(member, item), HistorySerializer)


@extend_schema(tags=["items"])
class Comments(Endpoint):
    @extend_schema(
        summary="Comment on an item", request=CommentSerializer, responses={201: CommentSerializer}
    )
    def post(self, request: Request, public_id: str) -> Response:
        item = access.item(self.actor, public_id)[1]
        event = history.add_comment(self.actor, item, **self.read(CommentSerializer))
        return Response({"text": event.data["note"]}, 201)


@extend_schema(tags=["items"])
class Revisions(Endpoint):
    @extend_schema(summary="Every version of an item that was sent", responses=RevisionSerializer(many=True))
    def get(self, request: Request, public_id: str) -> Response:
        member, item = access.item(self.actor, public_id)
        access.note_reveals(self.actor, [item])
        revisions = (
            item.revisions.select_related("source__image").prefetch_related("renditions").order_by("number")
        )
        rows = [
            {
                "number": each.number,
                "created_at": each.created_at,
                "record": describe_record(member, revision_record(item, each), each.source_id),
            }
            for each in revisions
        ]
        return self.listing_of(rows, RevisionSerializer)
