"""The quality page's figures."""

import functools
from dataclasses import asdict
from typing import Any

from django.core.exceptions import ValidationError
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, PlainSerializer
from annotation.core.kinds import Kind
from annotation.models import Role
from review import statistics
from review.quality import drilldown, shortcuts
from review.quality.figures import Figures, proportion_dict
from review.quality.report import QualityReport


class FiguresSerializer(PlainSerializer):
    first_pass = serializers.DictField(help_text="count, n, rate, low, high; as are the next two.")
    blind_agreement = serializers.DictField(
        required=False, help_text="Of multiple choice. Absent for open prompts, as are the next two."
    )
    blind_agreement_by_format = serializers.DictField(required=False, help_text="Each with its `chance`.")
    gold = serializers.DictField(required=False)
    kappa = serializers.DictField(help_text="n, value, low, high, and the reason where it is not defined.")
    alpha = serializers.DictField()
    same_defects = serializers.DictField(help_text="Rounds whose validators ticked the same defects.")
    seconds = serializers.DictField(help_text="The median time per review: n, value, low, high.")
    too_fast = serializers.BooleanField()
    defects = serializers.DictField(help_text="Defect code to its share of the verdicts.")


class GapSerializer(PlainSerializer):
    locale = serializers.CharField(source="locale.code")
    stage = serializers.CharField(source="stage.name")
    count = serializers.IntegerField()


class PostEditingSerializer(PlainSerializer):
    drafts = serializers.IntegerField(help_text="Drafted texts that are approved or in review.")
    edited = serializers.IntegerField()
    share_edited = serializers.FloatField()
    changed = serializers.IntegerField(help_text="Characters inserted, deleted or replaced.")
    characters = serializers.IntegerField()
    amount = serializers.FloatField(help_text="`changed` as a share of `characters`.")


class QualitySerializer(PlainSerializer):
    overall = FiguresSerializer()
    by_locale = serializers.DictField(child=FiguresSerializer())
    by_validator = serializers.DictField(child=FiguresSerializer())
    by_author = serializers.DictField(child=FiguresSerializer())
    unstaffed = GapSerializer(many=True)
    post_editing = serializers.DictField(child=PostEditingSerializer(), help_text="By language.")


class ShortcutQuery(PlainSerializer):
    group = serializers.ChoiceField(["locale", "author"], default="locale")
    language = serializers.ChoiceField(["native", "english"], default="native")


class ShortcutsSerializer(PlainSerializer):
    overall = serializers.DictField(help_text="n, key_positions, longest_option and word_overlap.")
    groups = serializers.DictField(help_text="The same, by locale code or username.")


class DrilldownSerializer(PlainSerializer):
    item = serializers.CharField()
    went_well = serializers.BooleanField()


def describe_figures(figures: Figures, kind: Kind) -> dict[str, Any]:
    keyed = {"blind_agreement": figures.blind, "gold": figures.gold} if kind.has_key else {}
    by_format = {each.format.code: each.as_dict() for each in figures.blind_by_format}
    return {
        **{name: proportion_dict(share) for name, share in keyed.items()},
        **({"blind_agreement_by_format": by_format} if keyed else {}),
        "first_pass": proportion_dict(figures.first_pass),
        "same_defects": proportion_dict(figures.same_defects),
        **{name: asdict(getattr(figures, name)) for name in ("kappa", "alpha", "seconds")},
        "too_fast": figures.too_fast,
        "defects": {defect.value: proportion_dict(share) for defect, share in figures.defects},
    }


def describe_shortcuts(counts: statistics.Shortcuts) -> dict[str, Any]:
    guesses = {"longest_option": counts.longest_option, "word_overlap": counts.word_overlap}
    return {
        "n": counts.n,
        "key_positions": [
            {"positions": [proportion_dict(share) for share in keys.positions], "p_value": keys.p_value}
            for keys in counts.key_positions
        ],
        **{name: {**proportion_dict(guess.right), "chance": guess.chance} for name, guess in guesses.items()},
    }


@extend_schema(tags=["quality"])
class Quality(Endpoint):
    @extend_schema(summary="Quality figures by country and person", responses=QualitySerializer)
    def get(self, request: Request, slug: str) -> Response:
        report = QualityReport(self.enter(slug))
        describe = functools.partial(describe_figures, kind=report.project.item_kind)
        return Response(
            {
                "overall": describe(report.overall),
                "by_locale": {at.code: describe(figures) for at, figures in report.by_locale()},
                "by_validator": {who.username: describe(each) for who, each in report.by_validator()},
                "by_author": {who.username: describe(each) for who, each in report.by_author()},
                "unstaffed": GapSerializer(report.gaps(), many=True).data,
                "post_editing": report.post_edits(),
            }
        )


@extend_schema(tags=["quality"])
class ShortcutsView(Endpoint):
    @extend_schema(
        summary="Shortcuts that a model could exploit",
        parameters=[ShortcutQuery],
        responses=ShortcutsSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).require(Role.ADMIN, Role.ANALYST)
        overall, rows = shortcuts.measure(member, **self.read_query(ShortcutQuery))
        groups = {code: describe_shortcuts(counts) for code, _label, counts in rows}
        return Response({"overall": describe_shortcuts(overall), "groups": groups})


@extend_schema(tags=["quality"])
class Drilldown(Endpoint):
    @extend_schema(
        summary="The items behind one figure",
        parameters=[OpenApiParameter(name) for name in drilldown.DrilldownQuery.base_fields],
        responses=DrilldownSerializer(many=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug).as_overseer()
        query = drilldown.DrilldownQuery(request.query_params)
        if not query.is_valid():
            raise ValidationError(query.errors.as_data())
        return self.listing(
            query.pairs(member),
            lambda page: [
                {"item": item.public_id, "went_well": well} for item, well in query.items(member, page)
            ],
        )
