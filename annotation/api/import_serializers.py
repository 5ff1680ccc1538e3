"""The bodies of the import endpoints."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from annotation.api.base import LocaleCode, PlainSerializer, Text, TextByName
from annotation.api.item_serializers import FindingSerializer
from annotation.api.jobs import JobSerializer
from annotation.core.kinds import KINDS
from annotation.files import ROLES, SheetView
from annotation.files.layout.roles import is_role
from annotation.files.limits import unstorable
from annotation.importing import batches
from annotation.items.changes import MAX_NOTE
from annotation.models import Batch

STATES = [state.value for state in batches.STATES]


def _texts() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField())


class BySheet(serializers.DictField):
    def to_internal_value(self, data: Any) -> dict[Any, Any]:
        if isinstance(data, dict) and any(unstorable(name) for name in data):
            raise serializers.ValidationError(_("A name here is not plain text."))
        return super().to_internal_value(data)


class RoleField(serializers.CharField):
    def __init__(self) -> None:
        super().__init__(
            help_text=f"tag:CODE, question:LANGUAGE and the like, or one of: {', '.join(dict(ROLES))}."
        )

    def to_internal_value(self, data: Any) -> str:
        role = super().to_internal_value(data)
        if not any(is_role(role, kind) for kind in KINDS.values()):
            raise serializers.ValidationError(_("This is not a column's role."))
        return role


class FilesSerializer(PlainSerializer):
    files = serializers.ListField(child=serializers.FileField(), allow_empty=False)


class UploadSerializer(FilesSerializer):
    encoding = Text(max_length=40)
    update = serializers.BooleanField(  # type: ignore[assignment]
        default=False, help_text="Change the stored items that the rows name by `id` or `external_id`."
    )


class MappingSerializer(PlainSerializer):
    header_row = serializers.IntegerField(allow_null=True, required=False, min_value=0)
    roles = serializers.ListField(child=RoleField(), required=False)
    skip = serializers.BooleanField(required=False)


class AdjustSerializer(PlainSerializer):
    locale = LocaleCode(required=False, allow_null=True)
    author = serializers.CharField(required=False)
    state = serializers.ChoiceField(STATES, required=False)
    language = serializers.ChoiceField(
        ["en"], required=False, allow_blank=True, help_text="Of a one-language file."
    )
    key_base = serializers.ChoiceField([0, 1], required=False, allow_null=True)
    update = serializers.BooleanField(required=False)  # type: ignore[assignment]
    translations = serializers.BooleanField(
        required=False, help_text="Each row translates the stored item with its id, into `locale`."
    )
    passage_in_question = serializers.BooleanField(
        required=False,
        allow_null=True,
        help_text="Whether the passages are part of their questions, as in a reading test, or only evidence. "
        "On confirming, it becomes the project's setting.",
    )
    reason = Text(max_length=MAX_NOTE, help_text="Of an update. It is kept in each item's history.")
    mappings = BySheet(child=MappingSerializer(), required=False, help_text="By each sheet's `key`.")
    defaults = BySheet(child=TextByName(), required=False, help_text="By each sheet's `place`.")


class BatchSerializer(PlainSerializer):
    id = serializers.IntegerField()
    names = _texts()
    step = serializers.ChoiceField(Batch.Step.choices)
    locale = LocaleCode(allow_null=True)
    author = serializers.CharField(source="author.username")
    state = serializers.ChoiceField(STATES)
    options = serializers.DictField()
    job = JobSerializer(allow_null=True)
    created = serializers.IntegerField()
    updated = serializers.IntegerField()
    skipped = serializers.IntegerField()
    notes = _texts()

    def get_fields(self) -> dict[str, Any]:
        # A class attribute of this name would hide the serializer's own `errors`.
        return {**super().get_fields(), "errors": serializers.IntegerField()}


class ColumnSerializer(PlainSerializer):
    letter = serializers.CharField()
    header = serializers.CharField()
    samples = _texts()
    role = RoleField()


class SheetSerializer(PlainSerializer):
    key = serializers.CharField()
    place = serializers.CharField()
    columns = ColumnSerializer(many=True)
    mapping = MappingSerializer()
    defaults = TextByName()
    row_count = serializers.IntegerField()
    passages = serializers.IntegerField(
        help_text="Rows with a passage. If any, answer `passage_in_question`."
    )
    rows = serializers.SerializerMethodField(help_text="The first records, as they would be stored.")
    notes = _texts()
    problem = serializers.CharField(allow_blank=True)

    def get_rows(self, view: SheetView) -> list[dict[str, Any]]:
        return [row.record.as_dict() for row in view.rows]


class CellChangeSerializer(PlainSerializer):
    field = serializers.CharField()
    old = serializers.CharField(allow_blank=True)
    new = serializers.CharField(allow_blank=True)


class LineSerializer(PlainSerializer):
    file = serializers.CharField()
    sheet = serializers.CharField(allow_blank=True)
    row = serializers.IntegerField(source="number")
    question = serializers.CharField(allow_blank=True)
    skipped = serializers.BooleanField()
    item = serializers.CharField(source="item.public_id", allow_null=True)
    findings = FindingSerializer(many=True)
    effect = serializers.CharField(allow_blank=True, help_text="In an update: what becomes of the item.")
    refusal = serializers.CharField(allow_blank=True, help_text="In an update: why the row is not applied.")
    changes = CellChangeSerializer(many=True)


class SuppliedSerializer(PlainSerializer):
    problems = TextByName()
    still_missing = serializers.IntegerField()
