from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.api.base import PlainSerializer, Text, TextByName
from annotation.api.jobs import JobSerializer
from annotation.core.defects import Defect
from exports.models import MAX_SEED, HoldReason, Release, Takedown
from exports.releases import sharing
from exports.releases.comparing import KINDS
from exports.releases.contents import takedown_notices
from exports.releases.freezing import OPTIONS
from exports.releases.selection import MODALITIES, Preview

FAMILIES = "The items, counting an original and its translations as one."


class FiltersSerializer(PlainSerializer):
    locales = serializers.ListField(child=serializers.CharField(), required=False, max_length=1000)
    modality = serializers.ChoiceField(list(MODALITIES), required=False, allow_null=True)
    tags = TextByName(required=False, help_text="One term for each axis.")
    complete_in = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        max_length=1000,
        help_text="Only families that have every one of these languages.",
    )


class PreviewRequestSerializer(FiltersSerializer):
    withhold_keys = serializers.BooleanField(default=False, help_text="As it will be frozen.")


class NewReleaseSerializer(PlainSerializer):
    name = serializers.CharField()
    description = Text()
    licence = Text(help_text="Of the questions, such as CC-BY-4.0. The default is the project's.")
    creator = Text(help_text="The team or institution to credit. The default is the project's name.")
    url = Text(help_text="Where it will be published. The default is its public page.")
    filters = FiltersSerializer(required=False)
    balance_keys = serializers.BooleanField(default=False)
    dev_percent = serializers.IntegerField(default=0, min_value=0, max_value=90)
    seed = serializers.IntegerField(default=0, min_value=0, max_value=MAX_SEED)
    withhold_keys = serializers.BooleanField(default=False, help_text="Also build the public variant.")
    omit_passages = serializers.BooleanField(default=False)
    canary = serializers.BooleanField(default=False)
    extra_columns = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Headers of `extra`, for the full variant."
    )


class LocaleCountSerializer(PlainSerializer):
    locale = serializers.CharField()
    text = serializers.IntegerField()
    image = serializers.IntegerField()


class ReasonCountSerializer(PlainSerializer):
    reason = serializers.ChoiceField(HoldReason.values)
    count = serializers.IntegerField()


class HeldItemSerializer(PlainSerializer):
    id = serializers.CharField()
    reason = serializers.ChoiceField(HoldReason.values)


class PersonToAskSerializer(PlainSerializer):
    id = serializers.IntegerField(source="user.pk")
    username = serializers.CharField(source="user.username")
    items = serializers.IntegerField()


class ReleasePreviewSerializer(PlainSerializer):
    items = serializers.IntegerField(source="count")
    families = serializers.IntegerField(help_text=FAMILIES)
    locales = LocaleCountSerializer(many=True, source="by_locale")
    held_back = ReasonCountSerializer(many=True, source="by_reason")
    held_items = serializers.SerializerMethodField()
    to_ask = PersonToAskSerializer(many=True, help_text="Those who have not agreed to the licence.")
    unlicensed_passages = serializers.IntegerField(help_text="They are left out, and their items stay.")

    @extend_schema_field(HeldItemSerializer(many=True))
    def get_held_items(self, preview: Preview) -> Any:
        return [{"id": item, "reason": reason} for item, reason in preview.held.items()]


class ArchiveSerializer(PlainSerializer):
    variant = serializers.CharField()
    url = serializers.CharField()
    bytes = serializers.IntegerField()
    sha256 = serializers.CharField(help_text="Of the ZIP.")
    content_sha256 = serializers.CharField(help_text="Of its items.jsonl.")


class TakedownNoticeSerializer(PlainSerializer):
    kind = serializers.CharField()
    date = serializers.DateField()
    items = serializers.ListField(child=serializers.CharField())


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    items = serializers.IntegerField(source="item_count")
    families = serializers.IntegerField(source="family_count", help_text=FAMILIES)
    ready = serializers.BooleanField()
    job = JobSerializer(allow_null=True)
    held_back = serializers.DictField(child=serializers.IntegerField(), source="facts.held_back")

    class Meta:
        model = Release
        fields = (
            *("name", "items", "families", "sha256", "frozen_at", "filters", *OPTIONS, "canary"),
            *("held_back", "ready", "published", "first_published_at", "hidden_test_ended_at", "job"),
        )


class ReleaseDetailSerializer(ReleaseSerializer):
    downloads = serializers.SerializerMethodField(help_text="Those that are built, and open to you.")
    takedowns = serializers.SerializerMethodField()

    class Meta(ReleaseSerializer.Meta):
        fields = (*ReleaseSerializer.Meta.fields, "downloads", "takedowns")  # type: ignore[assignment]

    @extend_schema_field(ArchiveSerializer(many=True))
    def get_downloads(self, release: Release) -> Any:
        variants = sharing.open_variants(self.context["member"], release)
        return ArchiveSerializer(sharing.downloads(release, variants), many=True).data

    @extend_schema_field(TakedownNoticeSerializer(many=True))
    def get_takedowns(self, release: Release) -> Any:
        return takedown_notices(release)


class PublishingSerializer(PlainSerializer):
    published = serializers.BooleanField()


class NewErratumSerializer(PlainSerializer):
    item = serializers.CharField(help_text="The question's id.")
    defects = serializers.ListField(child=serializers.ChoiceField(Defect.values), max_length=100)
    note = Text(help_text="It goes in the question's history, and is never public.")


class ErratumSerializer(NewErratumSerializer):
    id = serializers.CharField()
    found_by = serializers.CharField(help_text='A stage of review, "report", "translation" or "key_change".')
    found_at = serializers.DateTimeField()
    status = serializers.CharField(help_text='"open", "fixed", "overruled" or "withdrawn".')
    closed_at = serializers.DateTimeField(allow_null=True, help_text="When it ceased to be open.")
    reason = serializers.CharField(help_text="Why it was withdrawn. Only for analysts and admins.")


class ErrataQuerySerializer(serializers.Serializer[Any]):
    all = serializers.BooleanField(default=False, help_text="Also the overruled and the withdrawn.")


class ErratumWithdrawalSerializer(PlainSerializer):
    reason = serializers.CharField()


class DifferenceSerializer(PlainSerializer):
    id = serializers.CharField(source="record.id")
    kind = serializers.ChoiceField(list(KINDS))
    changed_fields = serializers.ListField(child=serializers.CharField(), source="fields")


class ComparisonSerializer(PlainSerializer):
    counts = serializers.DictField(child=serializers.IntegerField())
    count = serializers.IntegerField()
    next = serializers.CharField(allow_null=True)
    results = DifferenceSerializer(many=True)


class NewTakedownSerializer(PlainSerializer):
    kind = serializers.ChoiceField(Takedown.Kind.values)
    target = serializers.CharField(help_text="A question's id or, for an image or passage, also a source's.")
    reason = serializers.CharField()


class TakedownSerializer(NewTakedownSerializer):
    id = serializers.IntegerField()
    created_by = serializers.CharField(source="created_by.username")
    created_at = serializers.DateTimeField()
    releases = serializers.SerializerMethodField(help_text="Those that held it.")

    def get_releases(self, takedown: Takedown) -> list[str]:
        return [mark.release.name for mark in takedown.marks.all()]
