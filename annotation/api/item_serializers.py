"""The item record as the API reads and writes it."""

from collections.abc import Callable
from typing import Any

from rest_framework import serializers

from annotation import access
from annotation.api.base import LocaleCode, PlainSerializer, Text, TextByName
from annotation.api.sources import image_url
from annotation.checks import rendered
from annotation.core.answer_formats import FORMATS
from annotation.core.kinds import KINDS, TextField
from annotation.core.records import ENGLISH, LETTERS, ORIGINS, Record
from annotation.families.originals import changes_to_follow, original_record
from annotation.files.limits import MAX_ENTRIES, MAX_PASSAGE_LENGTH
from annotation.items.duplicate_notes import with_key_hints
from annotation.items.records import confirmed, draft_record
from annotation.models import Item, State


def text_fields(make: Callable[..., Any], *, required_only: bool = False) -> dict[str, Any]:
    """Every kind's texts in both languages, to be declared in a serializer's body."""
    return {
        text.name + suffix: make(help_text=f"{text.label}{language}. {kind.label} only.")
        for kind in KINDS.values()
        for suffix, language in (("", ""), ("_en", ", in English"))
        for text in (kind.required_texts if required_only else kind.texts)
    }


def key_fields(make: Callable[..., Any] = Text, *, allow_null: bool = True) -> dict[str, Any]:
    """The keys that are typed, in both languages."""

    def field(text: TextField, about: str) -> Any:
        if not text.listed:
            return make(help_text=about)
        return serializers.ListField(
            child=Text(), required=False, allow_null=allow_null, max_length=MAX_ENTRIES, help_text=about
        )

    return {
        text.name + suffix: field(text, f"{text.label}{language}. {format.label} only.")
        for format in FORMATS.values()
        for suffix, language in (("", ""), ("_en", ", in English"))
        for text in format.key_texts
    }


def _options() -> serializers.ListField:
    return serializers.ListField(child=Text(), required=False, allow_null=True, max_length=len(LETTERS))


def _origin() -> serializers.ChoiceField:
    return serializers.ChoiceField(ORIGINS, required=False, allow_null=True)


class FindingSerializer(PlainSerializer):
    code = serializers.CharField()
    level = serializers.ChoiceField(["error", "warning"])
    message = serializers.CharField()
    field = serializers.CharField(allow_blank=True)
    other = serializers.CharField(required=False, help_text="The id of the item that this one repeats.")
    reason = Text(help_text="Why this warning was dismissed.")
    reason_by = serializers.ChoiceField(
        ["author", "translator", "admin"], required=False, allow_null=True, help_text="Who gave the reason."
    )

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(rendered([instance])[0])


class BlockedSerializer(PlainSerializer):
    detail = serializers.CharField()
    findings = FindingSerializer(many=True)


class SourceInfoSerializer(PlainSerializer):
    id = Text()
    kind = Text()
    passage = Text()
    url = Text()
    licence = Text()
    credit = Text()


class ChangesSerializer(PlainSerializer):
    vars().update(text_fields(Text), **{axis: Text() for kind in KINDS.values() for axis in kind.axes})
    vars().update(key_fields())
    format = serializers.ChoiceField(
        list(FORMATS), required=False, allow_null=True, help_text="Absent in the record of a choice question."
    )
    options = _options()
    origin = _origin()
    options_en = _options()
    origin_en = _origin()
    answer = Text(help_text="A letter. Give this or answer_index. True is A, and false is B.")
    answer_index = serializers.IntegerField(
        required=False, allow_null=True, min_value=0, max_value=len(LETTERS) - 1
    )
    tags = TextByName(required=False, allow_null=True, help_text="Terms of the project's other axes.")
    source_id = Text()
    evidence = Text(help_text="Words of the passage that support the key, or state the norm.")
    evidence_occurrence = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=MAX_PASSAGE_LENGTH,
        help_text="Where those words stand more than once: 1 for the first time, 2 for the second.",
    )
    dismissals = TextByName(required=False, allow_null=True, help_text="Warning code to reason.")


class EditSerializer(ChangesSerializer):
    version = serializers.IntegerField(
        required=False, help_text="If given and out of date, the reply is 409."
    )
    aligned = serializers.BooleanField(
        required=False,
        help_text="Confirms that every marked field still agrees, and an imported translation's options.",
    )


class AmendSerializer(ChangesSerializer):
    reason = Text(required=True)
    review = serializers.BooleanField(
        required=False,
        help_text="A change too large for an amendment goes back to review, and is not refused.",
    )
    version = serializers.IntegerField(
        required=False, help_text="If given and out of date, the reply is 409."
    )


class NewItemSerializer(ChangesSerializer):
    locale = LocaleCode(required=False, allow_null=True, help_text="Or give country and language.")
    country = Text()
    language = Text()
    source = SourceInfoSerializer(  # type: ignore[assignment]
        required=False, allow_null=True, help_text="Used when there is no source_id: found by id, or created."
    )


class OriginalChangeSerializer(PlainSerializer):
    part = serializers.CharField()
    language = serializers.CharField()
    before = serializers.CharField(allow_blank=True)
    after = serializers.CharField(allow_blank=True)


class ItemSerializer(NewItemSerializer):
    id = serializers.CharField()
    external_id = Text(help_text="The id that its imported row had.")
    original_id = serializers.CharField(required=False, help_text="On a translation, its original's id.")
    extra = TextByName(required=False, help_text="Imported columns that no field took, if there are any.")
    kind = serializers.ChoiceField(list(KINDS), required=False, help_text="Absent for multiple choice.")
    continent = Text()
    modality = serializers.ChoiceField(["text", "image"])
    image = Text()
    image_url = Text()
    source = SourceInfoSerializer(allow_null=True)
    state = serializers.ChoiceField(State.choices)
    phase = serializers.CharField()
    author = serializers.CharField()
    version = serializers.IntegerField()
    revision = serializers.IntegerField(allow_null=True)
    findings = FindingSerializer(many=True)
    original = serializers.DictField(
        required=False, help_text="On one translation: the record whose words and options it follows."
    )
    original_changes = OriginalChangeSerializer(
        many=True, required=False, help_text="On one translation: what has changed since it was last sent."
    )
    ignored = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Fields of the request that were not used."
    )


def describe_record(member: access.Member, record: Record, source_id: int | None) -> dict[str, Any]:
    """Another question from its source may wait for this analyst's blind answer."""
    return record.as_dict() | ({"source": None} if source_id in member.sealed_source_ids else {})


def describe_item(member: access.Member, item: Item, *, listed: bool = False) -> dict[str, Any]:
    """A list does not look up the items that findings name, which would cost queries for each row."""
    evidence = "" if item.source_id in member.sealed_source_ids else item.draft.evidence
    record = confirmed(item, draft_record(item))
    record.extra = access.shown_extra(member, item)
    return {
        **describe_record(member, record, item.source_id),
        "locale": item.locale.code,
        "source_id": item.source and item.source.public_id,
        "image_url": image_url(item.source.image if item.source else None),
        "evidence": evidence or None,
        "evidence_occurrence": item.draft.evidence_occurrence if evidence else None,
        "dismissals": item.draft.dismissals,
        "state": item.state,
        "phase": access.shown_phase(member, item),
        "author": item.author.username,
        "version": item.version,
        "revision": item.revision and item.revision.number,
        "findings": rendered(item.draft.findings) if listed else with_key_hints(member, item),
        **({} if listed else _describe_original(member, item)),
    }


def _describe_original(member: access.Member, item: Item) -> dict[str, Any]:
    if not item.original:
        return {}
    record = original_record(item)
    record.extra = {}
    changes = [
        {"part": change.label, "language": ENGLISH if change.suffix else record.language}
        | dict(zip(("before", "after"), change.texts, strict=True))
        for change in changes_to_follow(item)
    ]
    return {"original": describe_record(member, record, item.source_id), "original_changes": changes}
