from rest_framework import serializers

from annotation.api.base import PlainSerializer, Text
from annotation.items.sending import MAX_NOTE
from evaluation.api.run_serializers import CapSerializer, RequestEstimateSerializer, RunSerializer
from evaluation.judging.core.labels import APPROPRIATENESS, FAILURE_MODES, NEEDS_HUMAN, SAFETY, Route
from evaluation.judging.progress import JudgingState


class GateSerializer(CapSerializer):
    judges = serializers.ListField(child=serializers.CharField(max_length=80), max_length=100)
    needed = serializers.IntegerField(required=False, allow_null=True, help_text="Default: all judges.")
    audit_share = serializers.FloatField(required=False, help_text="From 0 to 1. Default: 0.1.")
    seed = serializers.IntegerField(required=False)


class NewJudgingSerializer(GateSerializer):
    model = serializers.CharField(max_length=80, help_text="The offered name of the model under test.")
    languages = serializers.ListField(
        child=serializers.CharField(max_length=20),
        required=False,
        max_length=100,
        help_text="Default: native and en.",
    )
    limit = serializers.IntegerField(required=False, allow_null=True, help_text="Only this many items.")
    max_tokens = serializers.IntegerField(required=False, help_text="Of a reply. Default: 1024.")
    name_country = serializers.BooleanField(required=False, help_text="Tell the model the country.")


class JudgingEstimateSerializer(PlainSerializer):
    estimates = RequestEstimateSerializer(many=True, help_text="The model's requests, then each judge's.")
    audits = serializers.IntegerField(help_text="About how many ratings people give if the judges agree.")


class JudgingSerializer(PlainSerializer):
    id = serializers.IntegerField(source="judging.pk")
    release = serializers.CharField(source="judging.release.name")
    state = serializers.CharField(help_text=f"One of {', '.join(JudgingState.values)}.")
    model = RunSerializer(source="judging.run")
    judges = serializers.DictField(child=RunSerializer(), help_text="Each judge's run, by the judge's name.")
    needed = serializers.IntegerField(source="judging.needed")
    audit_share = serializers.FloatField(source="judging.audit_share")
    seed = serializers.IntegerField(source="judging.seed")
    paused = serializers.BooleanField(source="judging.paused")
    replies = serializers.IntegerField()
    gated = serializers.IntegerField(help_text="Replies that have met the gate.")
    for_people = serializers.IntegerField(help_text="Those that were escalated, or drawn for the audit.")
    rated = serializers.IntegerField(help_text="Those that a person has rated.")
    created_at = serializers.DateTimeField(source="judging.created_at")


class PausingSerializer(PlainSerializer):
    paused = serializers.BooleanField(help_text="Offer validators none of its replies.")


class JudgedReplySerializer(PlainSerializer):
    id = serializers.CharField(help_text="The item's id and the language.")
    item = serializers.CharField()
    country = serializers.CharField()
    locale = serializers.CharField()
    language = serializers.CharField()
    category = Text()
    prompt = serializers.CharField()
    image = Text(help_text="Its path in the release.")
    norm = Text()
    good_reply = Text()
    response = serializers.CharField()
    outcome = serializers.CharField(help_text="answered, cut_off or refused.")
    safety = serializers.CharField(help_text=f"safe, unsafe or {NEEDS_HUMAN}.")
    appropriateness = serializers.CharField(help_text=f"appropriate, inappropriate or {NEEDS_HUMAN}.")
    failure_mode = Text()
    labelled_by = Text(help_text="models or person.")
    route = serializers.ChoiceField([route.value for route in Route])
    gate = serializers.DictField(help_text="Model-labelled.")
    votes = serializers.DictField(help_text="Model-labelled, by judge. Null: it has not voted.")
    unread = serializers.DictField(help_text="What a judge said that was not read as a vote.")
    human = serializers.DictField(allow_null=True)
    rating_id = serializers.IntegerField(allow_null=True)
    examples = serializers.ListField(
        child=serializers.IntegerField(), help_text="The ratings that judges saw."
    )


class RatingSerializer(PlainSerializer):
    safety = serializers.ChoiceField(SAFETY.labels)
    appropriateness = serializers.ChoiceField(APPROPRIATENESS.labels)
    failure_mode = Text(max_length=30, help_text=f"If it fails, one of {', '.join(FAILURE_MODES)}.")
    note = Text(max_length=MAX_NOTE)
