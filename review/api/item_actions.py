"""What review lets people do with one item."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, PlainSerializer, Text
from annotation.api.item_actions import action_route
from annotation.core.defects import Defect
from annotation.items.fixes import accept_fix
from annotation.models import Role
from review.api.claims import FixSerializer
from review.quality import appeals, gold, sensitivity


class ReasonSerializer(PlainSerializer):
    reason = Text(required=True)


class AcceptSerializer(PlainSerializer):
    validator = Text(help_text="Whose fix to accept. By default all of them, unless they conflict.")


class GoldSerializer(PlainSerializer):
    item = serializers.CharField(source="item.public_id", read_only=True)
    locale = serializers.CharField(source="item.locale.code", read_only=True)
    defect = serializers.ChoiceField(Defect.choices, required=False, allow_blank=True)
    planted = FixSerializer(required=False, help_text="The changes that plant it, in the item's own order.")
    retired = serializers.BooleanField(read_only=True)
    reviews = serializers.IntegerField(read_only=True)
    approvals = serializers.IntegerField(read_only=True)


ACTION_ROUTES = [
    action_route("flag", sensitivity.flag_item, "Flag an item for a sensitivity review", ReasonSerializer),
    action_route(
        "appeal", appeals.appeal_item, "Appeal against the rejection or return of your item", ReasonSerializer
    ),
    action_route(
        "accept-fix", accept_fix, "Accept a validator's fix, and send the item again", AcceptSerializer
    ),
    action_route("retire-gold", gold.retire_gold, "Stop offering a gold item"),
]


@extend_schema(tags=["quality"])
class MakeGold(Endpoint):
    @extend_schema(
        summary="Set an item aside as gold", request=GoldSerializer, responses={201: GoldSerializer}
    )
    def post(self, request: Request, public_id: str) -> Response:
        member, item = access.item(self.actor, public_id)
        member.require(Role.ADMIN, Role.ANALYST)
        made = gold.make_gold(self.actor, item, **self.read(GoldSerializer))
        return Response(GoldSerializer(gold.gold_items(member).get(pk=made.pk)).data, 201)


@extend_schema(tags=["quality"])
class GoldItems(Endpoint):
    @extend_schema(summary="List the gold items", responses=GoldSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.listing_of(gold.gold_items(self.enter(slug)), GoldSerializer)
