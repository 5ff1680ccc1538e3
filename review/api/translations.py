"""Asking for translations, the standing rules, and how far each language has come."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, LocaleCode, PlainSerializer, TextByName
from annotation.api.bulk_changes import matching
from annotation.api.jobs import JobSerializer
from annotation.families import asking, standing
from annotation.jobs.running import finish_job
from annotation.models import Item, Role
from review.pay.translation_costs import estimates
from review.progress.counts import locale_coded
from review.progress.translations import languages

MAX_ITEMS = 10_000
MAX_LOCALES = 500


class TranslationRequestSerializer(PlainSerializer):
    items = serializers.ListField(child=serializers.CharField(), required=False, max_length=MAX_ITEMS)
    filter = TextByName(
        required=False, help_text="In place of items: the item list's query parameters. {} is every item."
    )
    locales = serializers.ListField(child=LocaleCode(), max_length=MAX_LOCALES)
    standing = serializers.BooleanField(
        required=False, help_text="With a filter: also translate what is approved from now on."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("items" in attrs) == ("filter" in attrs):
            raise serializers.ValidationError({"items": _("Give either items or a filter.")})
        if attrs.get("standing") and "items" in attrs:
            raise serializers.ValidationError({"standing": _("A standing rule needs a filter.")})
        return attrs


class CostSerializer(PlainSerializer):
    amount = serializers.IntegerField(help_text="In the currency's minor unit.")
    currency = serializers.CharField()


class TranslationEstimateSerializer(PlainSerializer):
    locale = LocaleCode()
    count = serializers.IntegerField()
    cost = CostSerializer(many=True, help_text="For translating each, and one round of validation.")
    unpriced = serializers.BooleanField(help_text="Some of the work has no rate, and is not in the cost.")


class TranslationRuleSerializer(PlainSerializer):
    id = serializers.IntegerField()
    locale = LocaleCode()
    filter = serializers.DictField(source="filters", child=serializers.CharField())
    created_at = serializers.DateTimeField()


class LanguageProgressSerializer(PlainSerializer):
    locale = LocaleCode()
    counts = serializers.DictField(
        child=serializers.IntegerField(), help_text="asked, translated, approved, stale and held."
    )


def _chosen(member: access.Member, body: dict[str, Any]) -> QuerySet[Item]:
    return asking.named_items(member, body["items"]) if "items" in body else matching(member, body["filter"])


@extend_schema(tags=["items"])
class Requests(Endpoint):
    @extend_schema(
        summary="Ask for items to be translated into further languages",
        description="The job's result has `asked`, by locale. With 202, it is still running.",
        request=TranslationRequestSerializer,
        responses={201: JobSerializer, 202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require(Role.ADMIN)
        body = self.read(TranslationRequestSerializer, member)
        items = _chosen(member, body)
        if body.get("standing"):
            standing.add_rules(member, body["filter"], body["locales"])
        job = asking.ask_for_translations(member, items, body["locales"])
        job = finish_job(job) if "items" in body else job
        return Response(JobSerializer(job).data, 201 if job.finished and not job.error else 202)


@extend_schema(tags=["items"])
class Preview(Endpoint):
    @extend_schema(
        summary="See how many translations a request would make, and their cost",
        request=TranslationRequestSerializer,
        responses=TranslationEstimateSerializer(many=True),
    )
    def post(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require(Role.ADMIN)
        body = self.read(TranslationRequestSerializer, member)
        return self.listing_of(
            estimates(member, _chosen(member, body), body["locales"]), TranslationEstimateSerializer
        )


@extend_schema(tags=["items"])
class Rules(Endpoint):
    @extend_schema(
        summary="The standing rules for translation", responses=TranslationRuleSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        project = self.enter(slug).require(Role.ADMIN, Role.ANALYST).project
        return self.listing_of(standing.rules_of(project), TranslationRuleSerializer)


@extend_schema(tags=["items"])
class Rule(Endpoint):
    @extend_schema(summary="End a standing rule for translation", responses={204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        project = self.enter(slug).require(Role.ADMIN).project
        standing.end_rule(self.actor, get_object_or_404(standing.rules_of(project), pk=pk))
        return Response(status=204)


@extend_schema(tags=["progress"])
class Languages(Endpoint):
    @extend_schema(
        summary="How far the translations into each language have come",
        parameters=[OpenApiParameter("locale", description="Count only this locale's originals.")],
        responses=LanguageProgressSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).as_overseer()
        source = locale_coded(member, request.query_params.get("locale"))
        return self.listing_of(languages(member, source), LanguageProgressSerializer)
