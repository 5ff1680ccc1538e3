"""What helps a translator."""

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access
from annotation.api.base import Endpoint, PlainSerializer
from annotation.checks import terms_in
from annotation.families.glossary import terms_between
from annotation.families.memory import earlier_translations
from annotation.families.originals import original_record
from annotation.items.drafts import require_editor


class AgreedTermSerializer(PlainSerializer):
    language = serializers.CharField(help_text="That of the term.")
    term = serializers.CharField()
    agreed = serializers.CharField(help_text="Its translation. Alternatives are separated by “ | ”.")
    note = serializers.CharField(allow_blank=True)


class EarlierSerializer(PlainSerializer):
    language = serializers.CharField(help_text="That of the line.")
    line = serializers.CharField()
    text = serializers.CharField(help_text="Its approved translation.")
    likeness = serializers.FloatField(help_text="To this original's line: 1 if it is the same.")


class SuggestionsSerializer(PlainSerializer):
    glossary = AgreedTermSerializer(many=True)
    earlier = serializers.DictField(child=EarlierSerializer(many=True), help_text="By field, as in findings.")


@extend_schema(tags=["items"])
class Suggestions(Endpoint):
    @extend_schema(
        summary="Glossary terms and earlier translations for a translation", responses=SuggestionsSerializer
    )
    def get(self, request: Request, public_id: str) -> Response:
        member, item = access.item(self.actor, public_id)
        if not item.original:
            raise Http404
        require_editor(member, item)
        original = original_record(item)
        terms = terms_in(original, terms_between(item.original.locale, item.locale))
        found = {"glossary": terms, "earlier": earlier_translations(item, original)}
        return Response(SuggestionsSerializer(found).data)
