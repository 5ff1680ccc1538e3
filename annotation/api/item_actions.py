"""The endpoints that move items between states."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, PlainSerializer, Text
from annotation.api.item_serializers import BlockedSerializer, ItemSerializer, describe_item
from annotation.core.defects import Defect
from annotation.families.holding import report_fault
from annotation.items import bulk, sending, translation
from annotation.models import Item, State


class SubmitSerializer(PlainSerializer):
    version = serializers.IntegerField(
        required=False, help_text="If given and out of date, the reply is 409."
    )


class WithdrawSerializer(PlainSerializer):
    reason = Text()


class ReopenSerializer(PlainSerializer):
    reason = Text(required=True)
    state = serializers.ChoiceField([State.CHANGES_REQUESTED.value, State.IN_REVIEW.value], required=False)


class FaultSerializer(PlainSerializer):
    defects = serializers.ListField(child=serializers.ChoiceField(Defect.choices), max_length=len(Defect))
    note = Text(required=True)


class BulkSerializer(PlainSerializer):
    action = serializers.ChoiceField(bulk.LABELS)
    items = serializers.ListField(child=serializers.CharField(), max_length=bulk.MAX_ITEMS)


class OutcomeSerializer(PlainSerializer):
    done = serializers.ListField(child=serializers.CharField())
    failed = serializers.DictField(child=serializers.CharField())


def action_route(name: str, rule: Callable[..., Item], summary: str, serializer: Any = None) -> URLPattern:
    @extend_schema(tags=["items"])
    class Action(Endpoint):
        @extend_schema(
            summary=summary, request=serializer, responses={200: ItemSerializer, 400: BlockedSerializer}
        )
        def post(self, request: Request, public_id: str) -> Response:
            member, item = access.item(self.actor, public_id)
            item = rule(self.actor, item, **(self.read(serializer) if serializer else {}))
            access.note_reveals(self.actor, [item])
            return Response(describe_item(member, item))

    return path(
        f"items/<slug:public_id>/{name}/", Action.as_view(), name=f"api_item_{name.replace('-', '_')}"
    )


ACTION_ROUTES = [
    action_route(
        "submit",
        sending.submit_item,
        "Send for review or, with one language, for translation",
        SubmitSerializer,
    ),
    action_route("recall", sending.recall_item, "Take a sent or withdrawn item back as a draft"),
    action_route("withdraw", sending.withdraw_item, "Withdraw an item", WithdrawSerializer),
    action_route("reopen", sending.reopen_item, "Reopen an approved item", ReopenSerializer),
    action_route("translate", translation.send_for_translation, "Queue a one-language item for translation"),
    action_route("follow", translation.follow_original, "Go on with a stale translation's new original"),
    action_route("report-fault", report_fault, "Report a fault in a translation's original", FaultSerializer),
    action_route("give-back", translation.give_back_translation, "Return a translation to the queue"),
]


@extend_schema(tags=["items"])
class Bulk(Endpoint):
    @extend_schema(
        summary="Apply one action to many items", request=BulkSerializer, responses=OutcomeSerializer
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require_writer()
        body = self.read(BulkSerializer)
        return Response(asdict(bulk.apply_to_items(member, body["action"], body["items"])))


@extend_schema(tags=["items"])
class Translations(Endpoint):
    @extend_schema(
        summary="Take the next item to translate", request=None, responses={200: ItemSerializer, 204: None}
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug)
        item = translation.take_translation(self.actor, member.project.pk)
        return Response(describe_item(member, item)) if item else Response(status=204)
