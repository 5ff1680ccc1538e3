"""What a reader can choose in a query string, on the pages and in the API alike."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from evaluation.results.mistakes import KINDS
from evaluation.runs.scope import FORMAT_LABELS, MODALITIES

DEFAULTS = {"by": "language", "show": "mistakes"}


class Repeated(forms.MultipleChoiceField):
    """Its choices depend on the release, so they are checked later."""

    def valid_value(self, value: str) -> bool:
        return len(value) <= 640


class Choices(forms.Form):
    errata = forms.BooleanField(required=False, widget=forms.TextInput)
    decided = forms.BooleanField(required=False, widget=forms.TextInput)
    modality = forms.ChoiceField(required=False, choices=MODALITIES)
    answer_format = forms.ChoiceField(required=False, choices=FORMAT_LABELS)
    by = forms.CharField(required=False, max_length=320)
    within = forms.CharField(required=False, max_length=320)
    only = Repeated(required=False)
    first = forms.CharField(required=False, max_length=320)
    second = forms.CharField(required=False, max_length=320)
    show = forms.ChoiceField(required=False, choices={name: name for name in KINDS})
    language = forms.CharField(required=False, max_length=320)


def read_choices(query: QueryDict, *, strict: bool, defaults: Mapping[str, str] = DEFAULTS) -> dict[str, Any]:
    """A page takes the default in place of nonsense. The API refuses it."""
    form = Choices(query)
    if not form.is_valid() and strict:
        raise ValidationError(form.errors.as_data())
    return {name: form.cleaned_data.get(name) or defaults.get(name, "") for name in form.fields}
