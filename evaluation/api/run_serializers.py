from rest_framework import serializers

from annotation.api.base import PlainSerializer
from evaluation.baseline.samples import shortfall
from evaluation.models import MAX_COUNT, Baseline, ModelEndpoint, Run
from evaluation.protocol import Outcome
from evaluation.protocol.templates import LONGEST_TEMPLATE
from evaluation.providers.specs import BASELINES
from evaluation.runs.scope import (
    CONTROLS,
    FORMAT_LABELS,
    INSTRUCTIONS,
    MODALITIES,
    MOST_SHOTS,
    WITHOUT_PASSAGE,
)


class OfferedModelSerializer(serializers.ModelSerializer[ModelEndpoint]):
    class Meta:
        model = ModelEndpoint
        fields = ("name", "spec", "max_requests")


class CapSerializer(PlainSerializer):
    max_requests = serializers.IntegerField(
        required=False, allow_null=True, min_value=1, max_value=MAX_COUNT, help_text="Retries included."
    )


class NewRunsSerializer(CapSerializer):
    models = serializers.ListField(
        child=serializers.CharField(), max_length=100, help_text=f"Offered names, or {', '.join(BASELINES)}."
    )
    languages = serializers.ListField(
        child=serializers.CharField(), required=False, max_length=100, help_text="Default: native and en."
    )
    controls = serializers.ListField(child=serializers.ChoiceField(list(CONTROLS)), required=False)
    modality = serializers.ChoiceField(list(MODALITIES), required=False)
    formats = serializers.ListField(
        child=serializers.ChoiceField(list(FORMAT_LABELS)), required=False, max_length=len(FORMAT_LABELS)
    )
    without_passage = serializers.ChoiceField(
        list(WITHOUT_PASSAGE),
        required=False,
        help_text="For questions that point to a passage that is not shown. By default the run is refused.",
    )
    limit = serializers.IntegerField(required=False, allow_null=True, help_text="Of each format.")
    instruction = serializers.ChoiceField(list(INSTRUCTIONS), required=False, help_text="Default: en.")
    template = serializers.CharField(
        required=False,
        allow_null=True,
        max_length=LONGEST_TEMPLATE,
        help_text="Your own prompt, with {question} and {options}.",
    )
    shots = serializers.IntegerField(
        required=False, min_value=0, max_value=MOST_SHOTS, help_text="Solved examples from the dev split."
    )


class RequestEstimateSerializer(PlainSerializer):
    model = serializers.CharField()
    fewest = serializers.IntegerField(help_text="Requests, if the model turns out to take no images.")
    most = serializers.IntegerField()
    follow_ups = serializers.IntegerField(help_text="The most requests that unclear replies can add.")
    characters = serializers.IntegerField(help_text="In the `most` prompts together, examples included.")
    max_requests = serializers.IntegerField(allow_null=True)


class RunSerializer(serializers.ModelSerializer[Run]):
    state = serializers.ChoiceField(Run.State.choices, source="status")
    message = serializers.CharField(source="reason")
    external = serializers.BooleanField(help_text="Its answers were made elsewhere.")
    missing = serializers.IntegerField(help_text="Of those that are done: unanswered, and counted as wrong.")

    class Meta:
        model = Run
        fields = (
            *("id", "label", "spec", "scope", "options", "settings", "state", "message", "hidden"),
            *("external", "missing"),
            *(
                "total",
                "done",
                "errors",
                "cut_off",
                "low_letter_mass",
                "requests",
                "max_requests",
                "concurrency",
            ),
            *("reader", "waiting_until", "created_at", "active_at"),
        )


class StartedSerializer(PlainSerializer):
    runs = RunSerializer(many=True)


class RequestEstimatesSerializer(PlainSerializer):
    estimates = RequestEstimateSerializer(many=True)


class HidingSerializer(PlainSerializer):
    hidden = serializers.BooleanField(help_text="Leave it out of the release's results.")


class PredictionSerializer(PlainSerializer):
    id = serializers.CharField(help_text="The item's.")
    external_id = serializers.CharField(allow_null=True, help_text="The id that its imported row had.")
    language = serializers.CharField()
    variant = serializers.CharField()
    prompt = serializers.CharField()
    choice = serializers.CharField(allow_null=True, help_text="The letter as shown in the prompt.")
    option = serializers.IntegerField(allow_null=True, help_text="Its position in the release.")
    correct = serializers.BooleanField()
    format = serializers.CharField(required=False, help_text="Left out for a choice.")
    grade = serializers.CharField(
        required=False, help_text="Of a typed answer: right, wrong, unmatched or ungraded."
    )
    labelled_by = serializers.CharField(required=False, allow_null=True, help_text="models or person.")
    outcome = serializers.ChoiceField([outcome.value for outcome in Outcome])
    logprobs = serializers.DictField(child=serializers.FloatField(), allow_null=True)
    letter_mass = serializers.FloatField(allow_null=True)
    method = serializers.CharField(allow_null=True)
    reply = serializers.CharField()
    follow_up = serializers.CharField(allow_null=True, help_text="The reply when asked for the letter alone.")
    error = serializers.CharField(allow_null=True)


class BaselineSerializer(serializers.ModelSerializer[Baseline]):
    answered = serializers.IntegerField(read_only=True)
    wanted = serializers.IntegerField(read_only=True)
    shortfall = serializers.SerializerMethodField(help_text="Wanted answers that no present rater may give.")

    class Meta:
        model = Baseline
        fields = ("id", "size", "raters", "seed", "closed", "answered", "wanted", "shortfall", "created_at")
        read_only_fields = ("closed", "created_at")

    def get_shortfall(self, baseline: Baseline) -> int:
        return shortfall(baseline)
