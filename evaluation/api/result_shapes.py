"""Rates are fractions, and `low` and `high` are 95% limits."""

from functools import partial

from rest_framework import serializers

from annotation.api.base import Body
from evaluation.models import DoubtDecision
from evaluation.scores import Reason

Rate = partial(serializers.FloatField, allow_null=True)


class ScoreShape(Body):
    n = serializers.IntegerField(help_text="With unparsed and refused replies, which are wrong. No errors.")
    right = serializers.IntegerField()
    unparsed = serializers.IntegerField()
    refused = serializers.IntegerField()
    errors = serializers.IntegerField()  # type: ignore[assignment]
    accuracy, low, high, chance = Rate(), Rate(), Rate(), Rate()
    clusters = serializers.IntegerField(help_text="The sources, pictures and lone items behind the interval.")


class PairedTestShape(Body):
    n = serializers.IntegerField()
    first, second, difference, low, high, p_value = Rate(), Rate(), Rate(), Rate(), Rate(), Rate()
    significant = serializers.BooleanField()


class StandingShape(Body):
    model = serializers.CharField()
    micro, macro = ScoreShape(), ScoreShape(help_text="Over languages.")
    lead = PairedTestShape(allow_null=True, help_text="Against the next row.")


class BoardShape(Body):
    modality = serializers.CharField()
    standings = StandingShape(many=True)
    people = StandingShape(allow_null=True)
    uneven = serializers.BooleanField(help_text="The models did not all answer the same questions.")


class RankedRunShape(Body):
    id = serializers.IntegerField()
    model = serializers.CharField(source="label")
    model_class = serializers.CharField()
    state = serializers.CharField(source="status")
    low_letter_mass = serializers.IntegerField()
    caveat = serializers.CharField(help_text="Why its score is not for the whole release, or empty.")


class LeaderboardsShape(Body):
    boards = BoardShape(many=True)
    runs = RankedRunShape(many=True)
    errata = serializers.IntegerField(help_text="How many items have one.")


class BreakdownRowShape(Body):
    model = serializers.CharField()
    scores = serializers.DictField(child=ScoreShape())
    micro, macro = ScoreShape(allow_null=True), ScoreShape(allow_null=True)


class BreakdownShape(Body):
    title = serializers.CharField()
    labels = serializers.DictField(child=serializers.CharField())
    rows = BreakdownRowShape(many=True)


class LanguageGapShape(Body):
    gap = PairedTestShape(help_text="English minus native.")
    agreement, agreement_low, agreement_high = Rate(), Rate(), Rate()


class ModelGapsShape(Body):
    model, modality = serializers.CharField(), serializers.CharField()
    overall = LanguageGapShape()
    by_language = serializers.DictField(child=LanguageGapShape())


class ControlScoreShape(Body):
    score = ScoreShape()
    drop = PairedTestShape(allow_null=True)
    above_chance = serializers.BooleanField()


class PositionBiasShape(Body):
    n = serializers.IntegerField()
    picked = serializers.ListField(child=Rate())
    by_key_position = ScoreShape(many=True)
    consistent, always_right, bias = Rate(), Rate(), Rate()


class ModelControlsShape(Body):
    model, modality = serializers.CharField(), serializers.CharField()
    hidden = serializers.DictField(child=ControlScoreShape())
    position = PositionBiasShape(allow_null=True)


class PairedTestsShape(Body):
    text, image = PairedTestShape(allow_null=True), PairedTestShape(allow_null=True)


class SignalShape(Body):
    reason = serializers.ChoiceField([reason.value for reason in Reason])
    language = serializers.CharField()
    models = serializers.ListField(child=serializers.CharField())
    asked = serializers.IntegerField()
    option = serializers.IntegerField(allow_null=True)


class ReopenedShape(Body):
    item, state = serializers.CharField(), serializers.CharField()


class SuspectShape(ReopenedShape):
    revised = serializers.BooleanField(help_text="Since the release.")
    decision = serializers.ChoiceField(DoubtDecision.Kind.choices, allow_null=True)
    strength = serializers.FloatField()
    signals = SignalShape(many=True)
    record = serializers.DictField(help_text="As released.")
