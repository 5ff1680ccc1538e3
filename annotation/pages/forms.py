"""Form parts that pages share."""

import operator
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.forms.renderers import TemplatesSetting
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from annotation.core.records import normal_form
from annotation.models import Locale

PICTURE_TYPES = "image/jpeg,image/png,image/webp,image/heic,image/heif,.heic,.heif"
# A field is made once, so its words must be filled in when they are shown.
filled_later = lazy(operator.mod, str)


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class LongText(forms.CharField):
    def __init__(self, *, rows: int = 3, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows, "dir": "auto"}), **options)

    def to_python(self, value: Any) -> str:
        # Browsers send every line break as CRLF, whatever was typed.
        return normal_form(super().to_python(value) or "")

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        """No `maxlength`: a browser would cut pasted text without a word."""
        return {}


class LocaleField(forms.ModelChoiceField[Locale]):
    def __init__(self, **options: Any) -> None:
        super().__init__(Locale.objects.none(), **{"label": _("Country"), **options})

    def offer(self, locales: QuerySet[Locale]) -> None:
        """Someone with one country is not asked which."""
        self.queryset = locales
        if self.required and len(locales) == 1:
            self.initial = locales[0].pk
            self.widget = forms.HiddenInput()


def offer_locales(form: forms.BaseForm, locales: QuerySet[Locale]) -> None:
    field = form.fields["locale"]
    assert isinstance(field, LocaleField)
    field.offer(locales)


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFiles(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> Any:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]
