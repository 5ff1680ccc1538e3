"""Rates are fractions, and `low` and `high` are 95% limits."""

from functools import partial

from rest_framework import serializers

from annotation.api.base import PlainSerializer
from evaluation.audit.core.signals import VARIANT_OF
from evaluation.audit.doubts import DECISIONS

Rate = partial(serializers.FloatField, allow_null=True)
# Only in the scores of short and long answers.
TypedCount = partial(serializers.IntegerField, required=False)


class ScoreSerializer(PlainSerializer):
    n = serializers.IntegerField(help_text="With replies that gave no letter, which are wrong. No errors.")
    right = serializers.IntegerField()
    unparsed = serializers.IntegerField()
    refused = serializers.IntegerField()
    cut_off = serializers.IntegerField()
    errors = serializers.IntegerField()  # type: ignore[assignment]
    accuracy, low, high, chance = Rate(), Rate(), Rate(), Rate()
    clusters = serializers.IntegerField(help_text="The sources, pictures and lone items behind the interval.")
    wrong = TypedCount(help_text="Typed answers that the judges or a person found wrong.")
    unmatched = TypedCount(help_text="Short answers that match no accepted one, and have no grade yet.")
    ungraded = TypedCount(help_text="Long answers that have no grade yet.")
    model_labelled, person_labelled = TypedCount(), TypedCount()


class PairedTestSerializer(PlainSerializer):
    n = serializers.IntegerField()
    first, second, difference, low, high, p_value = Rate(), Rate(), Rate(), Rate(), Rate(), Rate()
    significant = serializers.BooleanField()


class StandingSerializer(PlainSerializer):
    model = serializers.CharField()
    micro, macro = ScoreSerializer(), ScoreSerializer(help_text="Over languages.")
    lead = PairedTestSerializer(allow_null=True, help_text="Against the next row.")


class BoardSerializer(PlainSerializer):
    modality = serializers.CharField()
    standings = StandingSerializer(many=True)
    people = StandingSerializer(allow_null=True)
    uneven = serializers.BooleanField(help_text="The models did not all answer the same questions.")


class RankedRunSerializer(PlainSerializer):
    id = serializers.IntegerField()
    model = serializers.CharField(source="label")
    model_class = serializers.CharField()
    state = serializers.CharField(source="status")
    low_letter_mass = serializers.IntegerField()
    caveat = serializers.CharField(help_text="Why its score is not for the whole release, or empty.")


class LeaderboardsSerializer(PlainSerializer):
    boards = BoardSerializer(many=True)
    runs = RankedRunSerializer(many=True)
    errata = serializers.IntegerField(help_text="How many items have one.")
    answer_format = serializers.CharField(required=False, help_text="Left out if all questions are choices.")
    answer_formats = serializers.ListField(child=serializers.CharField(), required=False)


class BreakdownRowSerializer(PlainSerializer):
    model = serializers.CharField()
    group = serializers.CharField(allow_null=True, help_text="Its value of `within`.")
    scores = serializers.DictField(child=ScoreSerializer())
    micro, macro = ScoreSerializer(allow_null=True), ScoreSerializer(allow_null=True)


class BreakdownSerializer(PlainSerializer):
    title = serializers.CharField()
    labels = serializers.DictField(child=serializers.CharField())
    groups = serializers.DictField(child=serializers.CharField(), help_text="Labels of `within`'s values.")
    rows = BreakdownRowSerializer(many=True)


class LanguageGapSerializer(PlainSerializer):
    gap = PairedTestSerializer(help_text="English minus native.")
    agreement, agreement_low, agreement_high = Rate(), Rate(), Rate()


class ModelGapsSerializer(PlainSerializer):
    model, modality = serializers.CharField(), serializers.CharField()
    overall = LanguageGapSerializer()
    by_language = serializers.DictField(child=LanguageGapSerializer())


class LimitedShareSerializer(PlainSerializer):
    value, low, high = Rate(), Rate(), Rate()


class LanguagePairSerializer(PlainSerializer):
    first, second = serializers.CharField(), serializers.CharField()
    test = PairedTestSerializer(help_text="First minus second, on the questions answered in both.")
    agreement = LimitedShareSerializer(help_text="The same option in both, right or wrong.")


class ConsistencySerializer(PlainSerializer):
    n = serializers.IntegerField(help_text="The questions that were answered in several languages.")
    fewest = serializers.IntegerField(help_text="The fewest languages that one of them has.")
    most = serializers.IntegerField()
    same_in_all, right_in_all = LimitedShareSerializer(), LimitedShareSerializer()
    pairs_agreeing = LimitedShareSerializer()


class ModelLanguagesSerializer(PlainSerializer):
    model, modality = serializers.CharField(), serializers.CharField()
    consistency = ConsistencySerializer()
    pairs = LanguagePairSerializer(many=True)


class ControlScoreSerializer(PlainSerializer):
    score = ScoreSerializer()
    drop = PairedTestSerializer(allow_null=True)
    above_chance = serializers.BooleanField()


class PositionBiasSerializer(PlainSerializer):
    n = serializers.IntegerField()
    picked = serializers.ListField(child=Rate())
    even = serializers.ListField(
        child=Rate(), required=False, help_text="The shares with no bias, if the counts of options differ."
    )
    by_key_position = ScoreSerializer(many=True)
    consistent, always_right, bias = Rate(), Rate(), Rate()


class ModelControlsSerializer(PlainSerializer):
    model, modality = serializers.CharField(), serializers.CharField()
    hidden = serializers.DictField(child=ControlScoreSerializer())
    position = PositionBiasSerializer(allow_null=True)


class PairedTestsSerializer(PlainSerializer):
    text, image = PairedTestSerializer(allow_null=True), PairedTestSerializer(allow_null=True)


class SignalSerializer(PlainSerializer):
    reason = serializers.ChoiceField([reason.value for reason in VARIANT_OF])
    language = serializers.CharField()
    models = serializers.ListField(child=serializers.CharField())
    asked = serializers.IntegerField()
    option = serializers.IntegerField(allow_null=True)


class ReopenedSerializer(PlainSerializer):
    item, state = serializers.CharField(), serializers.CharField()


class SuspectSerializer(ReopenedSerializer):
    revised = serializers.BooleanField(help_text="Since the release.")
    decision = serializers.ChoiceField(list(DECISIONS), allow_null=True)
    strength = serializers.FloatField(source="odds", help_text="It orders the items, and is no probability.")
    signals = SignalSerializer(many=True)
    record = serializers.DictField(
        allow_null=True,
        help_text="As released. While the audit is open, an analyst gets neither this nor signals.",
    )
