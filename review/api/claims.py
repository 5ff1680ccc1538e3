from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Endpoint, PlainSerializer, Text
from annotation.api.item_serializers import FindingSerializer, SourceInfoSerializer, key_fields, text_fields
from annotation.api.sources import image_url
from annotation.checks import rendered
from annotation.core.answer_formats import FORMATS, KEY_FIELDS
from annotation.core.defects import Defect
from annotation.core.records import LETTERS
from annotation.items.changes import MAX_NOTE
from annotation.models import State
from review.models import Claim, Decision
from review.reviewing import blindness, claims
from review.reviewing.checklist import Confirmation, to_confirm
from review.reviewing.verdicts import record_verdict
from review.stages import STAGES, stages_in


class StageSerializer(PlainSerializer):
    stage = serializers.ChoiceField(list(STAGES), default="validation")


class OriginalSerializer(PlainSerializer):
    id = serializers.CharField()
    language = serializers.CharField()
    vars().update(text_fields(Text))
    options = serializers.ListField(
        child=Text(), required=False, allow_null=True, help_text="In the order shown."
    )
    options_en = serializers.ListField(child=Text(), required=False, allow_null=True)
    vars().update(key_fields())


class ClaimSerializer(PlainSerializer):
    id = serializers.IntegerField()
    item = serializers.CharField()
    stage = serializers.CharField()
    locale = serializers.CharField()
    expires_at = serializers.DateTimeField()
    vars().update(text_fields(Text, required_only=True))
    options = serializers.ListField(
        child=Text(), required=False, allow_null=True, help_text="In the order shown."
    )
    options_en = serializers.ListField(child=Text(), required=False, allow_null=True)
    format = serializers.ChoiceField(list(FORMATS), required=False, help_text="Absent for multiple choice.")
    passage = Text(help_text="Only where it is part of the question.")
    image_url = Text()
    # At a stage that is not blind.
    vars().update(key_fields())
    briefing = serializers.DictField(
        allow_null=True, help_text="Null while the stage waits for a blind answer."
    )
    original = OriginalSerializer(required=False, help_text="Of a translation, once no blind answer is due.")
    category = Text(help_text="An open prompt comes whole: with the fields from here on, and no options.")
    source = SourceInfoSerializer(required=False, allow_null=True)  # type: ignore[assignment]
    evidence = Text()
    tags = serializers.DictField(child=serializers.CharField(), required=False)
    findings = FindingSerializer(many=True, required=False)
    to_confirm = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="What an approval must list in `confirmed`."
    )


class QueueSerializer(PlainSerializer):
    stage = serializers.CharField()
    waiting = serializers.IntegerField()
    why_empty = Text()


class QueuesSerializer(PlainSerializer):
    queues = QueueSerializer(many=True)


class ChoiceSerializer(PlainSerializer):
    choice = serializers.IntegerField(required=False, help_text="A position as shown, from 0.")
    text = Text(max_length=MAX_NOTE, help_text="Instead, for a question without options.")

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if ("choice" in data) == ("text" in data):
            message = _("Give choice for a question with options, or else text.")
            raise serializers.ValidationError({"choice": message})
        return data


class RevealedSerializer(PlainSerializer):
    answer_index = serializers.IntegerField(required=False, help_text="A position as shown, from 0.")
    choice = serializers.IntegerField(required=False)
    text = Text(help_text="Without options, this and the next fields replace those two.")
    matched = serializers.BooleanField(required=False, allow_null=True, help_text="Null for a long answer.")
    vars().update(key_fields())
    source = SourceInfoSerializer(allow_null=True)  # type: ignore[assignment]
    evidence = Text()
    explanation = Text()
    explanation_en = Text()
    tags = serializers.DictField(child=serializers.CharField())
    findings = FindingSerializer(many=True)
    original = OriginalSerializer(required=False, help_text="Only for a translation.")
    briefing = serializers.DictField(
        help_text="Earlier objections and, in adjudication, the verdicts and any appeal."
    )


def _replacement(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, trim_whitespace=False, help_text=help_text)


class FixSerializer(PlainSerializer):
    vars().update(text_fields(_replacement, required_only=True))
    options = serializers.ListField(child=Text(), required=False, max_length=len(LETTERS))
    options_en = serializers.ListField(child=Text(), required=False, max_length=len(LETTERS))
    answer_index = serializers.IntegerField(required=False, min_value=0, max_value=len(LETTERS) - 1)
    vars().update(key_fields(_replacement, allow_null=False))


class VerdictSerializer(PlainSerializer):
    decision = serializers.ChoiceField(Decision.choices)
    defects = serializers.ListField(
        child=serializers.ChoiceField(Defect.choices), required=False, max_length=50
    )
    confirmed = serializers.ListField(
        child=serializers.ChoiceField(Confirmation.choices),
        required=False,
        max_length=len(Confirmation),
        help_text="For an open prompt. To approve it, list all of the claim's `to_confirm`.",
    )
    note = Text()
    difficulty = Text()
    fix = FixSerializer(
        required=False, write_only=True, help_text="With “revise”. Options and index as shown."
    )
    state = serializers.ChoiceField(State.choices, read_only=True, help_text="The item's state afterwards.")


def describe_claim(claim: Claim) -> dict[str, Any]:
    item, source = claim.revision.item, claim.revision.source
    return {
        "id": claim.pk,
        "item": item.public_id,
        "stage": claim.stage,
        "locale": item.locale.code,
        "expires_at": claim.expires_at,
        **(_to_answer(claim) if claim.has_key else _whole(claim)),
        "image_url": image_url(source.image if source else None),
        "briefing": None if blindness.is_blind(claim) else STAGES[claim.stage].briefing(claim, item),
        **_original(claim),
    }


def _original(claim: Claim) -> dict[str, Any]:
    if not (record := blindness.revealed_original(claim)):
        return {}
    shown = OriginalSerializer().fields
    return {"original": {name: value for name, value in record.as_dict().items() if name in shown}}


def _to_answer(claim: Claim) -> dict[str, Any]:
    blind = blindness.blind_view(claim)
    record = blind.record.as_dict()
    return {
        **blind.record.format.mark,
        **{name: record[name] for name in ("question", "options", "question_en", "options_en")},
        **({"passage": blind.passage} if blind.passage else {}),
        **({} if blindness.asks_answer(claim) or claim.has_options else _key(claim)),
    }


def _key(claim: Claim) -> dict[str, Any]:
    """A position is as shown."""
    if claim.has_options:
        return {"answer_index": claim.order.index(claim.revision.answer_index)}
    record = blindness.revealed_record(claim, claim.revision.item)
    written = record.as_dict()
    return {name: written[name] for name in record.written if name in KEY_FIELDS}


def _whole(claim: Claim) -> dict[str, Any]:
    item, revision = claim.revision.item, claim.revision
    kind, record = item.item_kind, blindness.revealed_record(claim, item).as_dict()
    return {
        **{name: record[name] for name in (*kind.written, *kind.axes, "source")},
        "evidence": revision.evidence or None,
        "tags": revision.tags,
        "findings": rendered(revision.standing_findings),
        "to_confirm": to_confirm(claim, kind),
    }


@extend_schema(tags=["review"])
class Claims(Endpoint):
    @extend_schema(
        summary="Take the next item to review, or get the one that you hold",
        request=StageSerializer,
        responses={200: ClaimSerializer, 204: None},
    )
    def post(self, request: Request, slug: str) -> Response:
        body = self.read_for(StageSerializer, lambda: self.enter(slug))
        claim = claims.claim_next(self.actor, slug, body["stage"])
        return Response(describe_claim(claim)) if claim else Response(status=204)


@extend_schema(tags=["review"])
class AnswerView(Endpoint):
    @extend_schema(
        summary="Answer blind, and see the key unless you answer for the human baseline",
        request=ChoiceSerializer,
        responses={200: RevealedSerializer, 204: None},
    )
    def post(self, request: Request, pk: int) -> Response:
        (answer,) = self.read_for(ChoiceSerializer, lambda: claims.find_claim(self.actor, pk)).values()
        claim = claims.answer_claim(self.actor, pk, answer)
        if blindness.is_blind(claim):
            return Response(status=204)
        revision = claim.revision
        item = claim.revision.item
        record = blindness.revealed_record(claim, item).as_dict()
        return Response(
            {
                **_key(claim),
                **(
                    {"choice": answer}
                    if claim.has_options
                    else {"text": claim.typed, "matched": claim.matched}
                ),
                **{name: record[name] for name in ("source", "explanation", "explanation_en")},
                "evidence": revision.evidence or None,
                "tags": revision.tags,
                "findings": rendered(revision.standing_findings),
                "briefing": STAGES[claim.stage].briefing(claim, item),
                **_original(claim),
                **({"source": None, "evidence": None} if blindness.hides_source(claim.holder, claim) else {}),
            }
        )


@extend_schema(tags=["review"])
class GiveVerdict(Endpoint):
    @extend_schema(
        summary="Approve, ask for changes or reject", request=VerdictSerializer, responses=VerdictSerializer
    )
    def post(self, request: Request, pk: int) -> Response:
        body = self.read_for(VerdictSerializer, lambda: claims.find_claim(self.actor, pk))
        if "fix" in body:
            body["fix"] = blindness.unshuffled(claims.find_claim(self.actor, pk), body["fix"])
        verdict = record_verdict(self.actor, pk, **body)
        claim = verdict.claim
        stored = {name: getattr(verdict, name) for name in ("decision", "defects", "note", "difficulty")}
        stored |= {} if claim.has_key else {"confirmed": verdict.confirmed}
        return Response({**stored, "state": claim.revision.item.state})


@extend_schema(tags=["review"])
class Skip(Endpoint):
    @extend_schema(summary="Give an item back without a verdict", request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        claims.skip_claim(self.actor, pk)
        return Response(status=204)


@extend_schema(tags=["review"])
class Queues(Endpoint):
    @extend_schema(summary="What waits for you at each stage", responses=QueuesSerializer)
    def get(self, request: Request, slug: str) -> Response:
        member = self.enter(slug)
        stages = [stage for stage in stages_in(member.project) if member.has(*stage.roles)]
        counts = {stage: claims.waiting_count(member, stage) for stage in stages}
        queues = [
            {"stage": stage.name, "waiting": count, "why_empty": None if count else stage.why_empty(member)}
            for stage, count in counts.items()
        ]
        return Response({"queues": queues})
