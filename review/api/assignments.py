from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, LocaleCode, PlainSerializer, Text, TextByName
from annotation.core.answer_formats import FORMATS
from annotation.items import priority
from annotation.people import team
from review.assignments import giving
from review.assignments.standing import MODALITIES, STATUSES, Kind, Standing, assignments, standings


def _ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(max_length=80), max_length=giving.MOST_NAMED, **options
    )


class DueSerializer(PlainSerializer):
    due = serializers.DateField(help_text="It is overdue after this day, in UTC.")


class NewAssignmentSerializer(DueSerializer):
    locale = LocaleCode()
    user = Text(help_text="A username. Leave it out for everyone in the locale.")
    count = serializers.IntegerField(required=False, help_text="Of new items. Or give `sources`, or `items`.")
    format = serializers.ChoiceField(list(FORMATS), required=False)
    modality = serializers.ChoiceField(list(MODALITIES), required=False)
    tags = TextByName(required=False)
    sources = _ids(required=False, help_text="One new item is asked for from each.")
    items = _ids(required=False, help_text="To review, translate or revise. They get priority.")
    note = Text()


class AssignmentSerializer(PlainSerializer):
    id = serializers.IntegerField(source="assignment.pk")
    kind = serializers.ChoiceField(Kind.values, source="assignment.kind")
    locale = LocaleCode(source="assignment.locale")
    user = serializers.CharField(source="assignment.user.username", allow_null=True)
    count = serializers.IntegerField(source="assignment.count")
    left = serializers.IntegerField()
    status = serializers.ChoiceField(list(STATUSES))
    due = serializers.DateField(source="assignment.due")
    format = serializers.CharField(source="assignment.format")
    modality = serializers.CharField(source="assignment.modality")
    tags = serializers.DictField(source="assignment.tags")
    note = serializers.CharField(source="assignment.note")
    created_by = serializers.CharField(source="assignment.created_by.username")


class AssignmentDetailSerializer(AssignmentSerializer):
    sources_left = _ids()
    items_left = _ids(help_text="Only those that you may read.")


class PrioritySerializer(PlainSerializer):
    items = _ids(write_only=True)
    priority = serializers.BooleanField(write_only=True, default=True)
    changed = serializers.IntegerField(read_only=True, help_text="Finished items are left as they are.")


def _described(member: access.Member, pk: int) -> dict[str, Any]:
    standing = Standing(get_object_or_404(assignments(member), pk=pk))
    left = {
        "sources_left": standing.sources_left().filter(pk__in=access.sources(member)),
        "items_left": access.items(member).filter(pk__in=standing.items_left()).order_by("pk"),
    }
    named = {name: list(rows.values_list("public_id", flat=True)) for name, rows in left.items()}
    return {**AssignmentSerializer(standing).data, **named}


@extend_schema(tags=["assignments"])
class Assignments(Endpoint):
    @extend_schema(
        summary="Your assignments, and those of the locales that you manage",
        responses=AssignmentSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug)
        return self.listing(
            assignments(member), lambda page: AssignmentSerializer(standings(member, page), many=True).data
        )

    @extend_schema(
        summary="Give an assignment",
        request=NewAssignmentSerializer,
        responses={201: AssignmentDetailSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require_manager()
        values = self.read(NewAssignmentSerializer, member)
        member.require_manager(values["locale"].pk)
        username = values.pop("user", "")
        user = team.person_named(member.project, username) if username else None
        given = giving.give_assignment(self.actor, member.project, user=user, **values)
        return Response(_described(member, given.pk), 201)


@extend_schema(tags=["assignments"])
class AssignmentDetail(Endpoint):
    @extend_schema(summary="An assignment, with what is left of it", responses=AssignmentDetailSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        return Response(_described(self.enter(slug), pk))

    @extend_schema(summary="Move its date", request=DueSerializer, responses=AssignmentDetailSerializer)
    def patch(self, request: Request, slug: str, pk: int) -> Response:
        member = self.enter(slug).require_manager()
        found = get_object_or_404(assignments(member), pk=pk)
        giving.move_due_date(self.actor, found, **self.read(DueSerializer))
        return Response(_described(member, pk))

    @extend_schema(summary="Cancel it", responses={204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        member = self.enter(slug).require_manager()
        giving.cancel_assignment(self.actor, get_object_or_404(assignments(member), pk=pk))
        return Response(status=204)


@extend_schema(tags=["assignments"])
class Priority(Endpoint):
    @extend_schema(
        summary="Put items first in their queues, or back",
        request=PrioritySerializer,
        responses=PrioritySerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require_manager()
        values = self.read(PrioritySerializer)
        items = access.items(member).filter(member.managed())
        message = _("These are not items of the countries that you manage: %(ids)s.")
        named = items.filter(pk__in=giving.all_named(items, values["items"], "items", message))
        return Response({"changed": priority.set_priority(member, named, values["priority"])})
