"""The endpoints that change everything that matches a filter, and that merge terms."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, PlainSerializer, Text, TextByName
from annotation.api.jobs import JobSerializer
from annotation.items import bulk_changes, merging
from annotation.items.bulk_changes import Action, BulkChange
from annotation.items.corrections import Correction, Effect
from annotation.items.filters import ItemFilter
from annotation.models import Item, Role, State, Term


class BulkPreviewSerializer(PlainSerializer):
    filter = TextByName(help_text="The item list's query parameters. With none, every item matches.")
    action = serializers.ChoiceField(Action.choices)
    tag = Text(help_text="For set_tag: the tag's code.")
    term = Text(help_text="For set_tag. Null takes the tag off.")
    find = Text(help_text="For replace.")
    replacement = Text(help_text="For replace.")
    whole_words = serializers.BooleanField(required=False)
    review = serializers.BooleanField(
        required=False, help_text="What is more than a typo goes back to review, and is not refused."
    )
    state = serializers.ChoiceField(
        [State.IN_REVIEW.value, State.CHANGES_REQUESTED.value], required=False, help_text="For reopen."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """A misspelled name must not be taken for the wish to remove a tag or a word."""
        needed = {Action.SET_TAG: "term", Action.REPLACE: "replacement"}.get(attrs["action"])
        if needed and needed not in attrs:
            raise serializers.ValidationError({needed: _("This field is required.")})
        return attrs


class BulkChangeSerializer(BulkPreviewSerializer):
    reason = Text(required=True)


class PlannedSerializer(PlainSerializer):
    id = serializers.CharField()
    effect = serializers.ChoiceField(
        Effect.choices, allow_null=True, help_text="Null for reopen and withdraw."
    )
    refusal = Text()
    before = serializers.DictField(help_text="The record fields that would differ.")
    after = serializers.DictField()


class MergeSerializer(PlainSerializer):
    into = serializers.IntegerField(min_value=1, max_value=2**31, help_text="The id of the term that stays.")


def matching(member: access.Member, chosen: dict[str, str]) -> QuerySet[Item]:
    """A filter that was ignored would widen the change to items that nobody meant."""
    form = ItemFilter(member, chosen)
    if unusable := sorted(
        name for name, value in chosen.items() if name not in form.fields or not value.strip()
    ):
        raise ValidationError({"filter": _("These filters are unknown or empty: %s.") % ", ".join(unusable)})
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
    return form.items()


def _planned(correction: Correction, change: BulkChange) -> dict[str, Any]:
    old, new = correction.old.as_dict(), correction.new.as_dict()
    names = [name for name in old | new if old.get(name) != new.get(name)]
    return {
        "id": correction.item.public_id,
        "effect": correction.effect if change.corrects else None,
        "refusal": correction.why_refused or None,
        "before": {name: old.get(name) for name in names},
        "after": {name: new.get(name) for name in names},
    }


@extend_schema(tags=["items"])
class Preview(Endpoint):
    @extend_schema(
        summary="See what a bulk change would do to each item",
        request=BulkPreviewSerializer,
        responses=PlannedSerializer(many=True),
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require(Role.ADMIN, Role.ANALYST)
        body = self.read(BulkPreviewSerializer)
        items, change = matching(member, body.pop("filter")), BulkChange(**body)

        def describe(ids: Sequence[int]) -> list[dict[str, Any]]:
            return [_planned(each, change) for each in bulk_changes.preview(member, list(ids), change)]

        return self.listing(bulk_changes.touched(member, items, change), describe)


@extend_schema(tags=["items"])
class BulkChanges(Endpoint):
    @extend_schema(
        summary="Change everything that matches a filter",
        request=BulkChangeSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require(Role.ADMIN, Role.ANALYST)
        body = self.read(BulkChangeSerializer)
        items, reason = matching(member, body.pop("filter")), body.pop("reason")
        job = bulk_changes.start_bulk_change(member, items, BulkChange(**body), reason)
        return Response(JobSerializer(job).data, 202)


@extend_schema(tags=["projects"])
class MergeTerm(Endpoint):
    @extend_schema(
        summary="Merge this term into another", request=MergeSerializer, responses={202: JobSerializer}
    )
    def post(self, request: Request, slug: str, pk: int) -> Response:
        terms = Term.objects.filter(axis__project=self.enter(slug).require(Role.ADMIN).project)
        term = get_object_or_404(terms, pk=pk)
        if not (into := terms.filter(pk=self.read(MergeSerializer)["into"]).first()):
            raise ValidationError({"into": _("This project has no such term.")})
        return Response(JobSerializer(merging.merge_term(self.actor, term, into)).data, 202)
