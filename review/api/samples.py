"""Spot checks. They are worked through the claims, at stage "spot_check"."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, PlainSerializer, Text
from review import statistics
from review.api.item_actions import ReasonSerializer
from review.models import Sample
from review.quality import results, samples, staffing
from review.quality.batches import FACETS, Facets
from review.quality.sending_back import send_back


def _rate(help_text: str = "") -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=help_text)


class DesignSerializer(PlainSerializer):
    purpose = serializers.ChoiceField([results.SPOT_CHECK], default=results.SPOT_CHECK)
    size = serializers.IntegerField(
        required=False, allow_null=True, help_text="By default, what the goal needs."
    )
    max_rate = serializers.FloatField(required=False, allow_null=True, help_text="The goal, such as 0.05.")
    confidence = serializers.FloatField(required=False, help_text="Of the goal. By default, 0.95.")
    locale = Text(help_text="Limits the batch, as do the next five.")
    question_type = Text()
    category = Text(help_text="For open prompts, in place of question_type.")
    modality = Text()
    author = Text(help_text="A username.")
    validator = Text(help_text="A username.")
    stratify_by = serializers.ChoiceField(list(FACETS), required=False, allow_blank=True, allow_null=True)
    allocation = serializers.ChoiceField(statistics.ALLOCATIONS, required=False)
    only_checkable = serializers.BooleanField(
        required=False, help_text="Leaves out what every analyst wrote, validated or adjudicated."
    )


class PlanSerializer(PlainSerializer):
    size = serializers.IntegerField()
    population = serializers.IntegerField()
    left_out = serializers.IntegerField(help_text="Questions that `only_checkable` kept out of the batch.")
    allowed = serializers.IntegerField(allow_null=True, help_text="The most defects with which it passes.")
    chance_good_passes = _rate("For a batch with a fifth of the goal's defect rate.")
    warning = Text(help_text="Set when the batch could not pass even with no defects.")
    staffing_warning = Text(help_text="Set when no analyst may check some of the questions.")


class StratumSerializer(PlainSerializer):
    group = serializers.CharField(allow_blank=True)
    population = serializers.IntegerField()
    size = serializers.IntegerField()
    checked = serializers.IntegerField()
    defective = serializers.IntegerField()


class SampleSerializer(PlanSerializer):
    id = serializers.IntegerField()
    purpose = serializers.CharField()
    checked = serializers.IntegerField()
    defective = serializers.IntegerField()
    upper_bound = _rate("One-sided at 95%. Null until every drawn item is checked.")
    status = serializers.ChoiceField(list(results.STATUSES))
    passed = serializers.BooleanField(
        allow_null=True, help_text="Null with no goal, and until it is finished."
    )
    max_rate = _rate()
    confidence = serializers.FloatField()
    goal_bound = _rate("The bound that decides: at the goal's confidence, or a census's exact rate.")
    rate = _rate()
    low = _rate("With `high`, the two-sided 95% interval.")
    high = _rate()
    method = Text()
    approximate = serializers.BooleanField(allow_null=True)
    exact_rate = _rate("Set when the whole batch was checked.")
    limits = serializers.DictField(child=serializers.CharField())
    limited_by = serializers.ListField(child=serializers.CharField())
    stratify_by = Text()
    allocation = serializers.CharField()
    strata = StratumSerializer(many=True)
    seed = serializers.CharField()
    drawn_at = serializers.DateTimeField()
    sent_back = serializers.BooleanField()


class CheckSerializer(PlainSerializer):
    item = serializers.CharField(source="claim.revision.item.public_id")
    checker = serializers.CharField(source="claim.user.username")
    decision = serializers.CharField()
    defects = serializers.ListField(child=serializers.CharField())
    note = Text()


def describe_plan(result: results.Result) -> dict[str, Any]:
    plan = result.plan
    return {
        "size": result.sample.size,
        "population": result.sample.population_size,
        "left_out": result.sample.left_out,
        "allowed": plan.allowed if plan else None,
        "chance_good_passes": plan.chance_good_passes if plan else None,
        "warning": result.warning or None,
        "staffing_warning": staffing.sample_warning(result) or None,
    }


def describe_sample(result: results.Result, facets: Facets) -> dict[str, Any]:
    sample = result.sample
    strata = [
        {
            "group": facets.code(sample.stratify_by, label),
            "population": size,
            "size": result.drawn[label],
            "checked": result.checks[label],
            "defective": result.defects[label],
        }
        for label, size in sample.strata.items()
    ]
    limits = {facet: facets.code(facet, value) for facet, value in sample.limits.items()}
    return {**result.as_dict(), **describe_plan(result), "limits": limits, "strata": strata}


class SampleEndpoint(Endpoint):
    def design(self) -> samples.Design:
        body = self.read(DesignSerializer)
        del body["purpose"]
        limits = {facet: body.pop(facet, "") for facet in FACETS}
        return samples.Design(limits=limits, stratify_by=body.pop("stratify_by", "") or "", **body)

    def analyst(self, slug: str) -> access.Member:
        return self.enter(slug).require(*samples.ROLES)

    def reply(self, sample: Sample, status: int = 200) -> Response:
        return Response(describe_sample(results.result_of(sample), Facets(sample.project)), status)


@extend_schema(tags=["quality"])
class Samples(SampleEndpoint):
    @extend_schema(summary="List every spot check ever drawn", responses=SampleSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        project = self.analyst(slug).project
        facets = Facets(project)
        return self.listing(
            results.spot_checks(project),
            lambda page: [describe_sample(result, facets) for result in results.results(page)],
        )

    @extend_schema(
        summary="Draw a spot check, or get your open one of the same design",
        request=DesignSerializer,
        responses={201: SampleSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        return self.reply(samples.draw_sample(self.actor, self.analyst(slug).project, self.design()), 201)


@extend_schema(tags=["quality"])
class SamplePlan(SampleEndpoint):
    @extend_schema(
        summary="Size a spot check without drawing it", request=DesignSerializer, responses=PlanSerializer
    )
    def post(self, request: Request, slug: str) -> Response:
        plan = samples.plan_sample(self.actor, self.analyst(slug).project, self.design())
        return Response(describe_plan(plan))


@extend_schema(tags=["quality"])
class SampleDetail(SampleEndpoint):
    @extend_schema(summary="A spot check's progress and result", responses=SampleSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return self.reply(samples.find_sample(self.actor, pk)[1])


@extend_schema(tags=["quality"])
class SampleChecks(SampleEndpoint):
    @extend_schema(summary="The checks made so far", responses=CheckSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        member, sample = samples.find_sample(self.actor, pk)
        made = results.checks([sample.pk]).filter(claim__revision__item__in=access.items(member))
        return self.listing_of(
            made.select_related("claim__user", "claim__revision__item").order_by("pk"), CheckSerializer
        )


@extend_schema(tags=["quality"])
class Abandon(SampleEndpoint):
    @extend_schema(summary="Give up an open spot check", request=ReasonSerializer, responses=SampleSerializer)
    def post(self, request: Request, pk: int) -> Response:
        sample = samples.find_sample(self.actor, pk)[1]
        return self.reply(samples.abandon_sample(self.actor, sample, **self.read(ReasonSerializer)))


@extend_schema(tags=["quality"])
class SendBack(SampleEndpoint):
    @extend_schema(summary="Send a failed batch back to validation", request=None, responses=SampleSerializer)
    def post(self, request: Request, pk: int) -> Response:
        return self.reply(send_back(self.actor, samples.find_sample(self.actor, pk)[1]))
