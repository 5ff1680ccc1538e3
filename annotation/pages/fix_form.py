"""A question's text as a form: for a validator's fix, an amendment, and planting a defect."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from annotation.core.records import LETTERS, Record, normal_form
from annotation.files.limits import MAX_QUESTION_LENGTH
from annotation.models import Locale
from annotation.pages.forms import LongText


class FixForm(forms.Form):
    prefix = "fix"

    def __init__(
        self, data: Any, record: Record, locale: Locale, *, every_text: bool = False, family_key: bool = False
    ) -> None:
        # A request that sends none of these fields changes nothing.
        super().__init__(data if data and any(name.startswith("fix-") for name in data) else None)
        self.record = record
        for suffix, language, wording in record.sides():
            name = _("English") if suffix else locale.language_name
            marks = {"lang": language, "dir": "ltr" if suffix else locale.direction}
            for field in (each for each in record.texts if every_text or each.required):
                text = getattr(wording, field.attribute)
                rows = text.count("\n") + 2 if field.listed else 2
                self._add(field.name + suffix, f"{_(field.label)} · {name}", text, rows, marks)
            for letter, text in zip(LETTERS, wording.options if record.format.shuffles else (), strict=False):
                self._add(f"option_{letter}{suffix}", f"{_('Option %s') % letter} · {name}", text, 1, marks)
        if record.has_options and (family_key or not record.original_id):
            options = record.sides()[0].wording.options
            self.fields["answer_index"] = forms.TypedChoiceField(
                label=_("The option that is right"),
                choices=list(enumerate(LETTERS[: len(options)] if record.format.shuffles else options)),
                coerce=int,
                initial=record.answer_index,
            )

    def _add(self, name: str, label: str, text: str, rows: int, marks: dict[str, str]) -> None:
        self.fields[name] = LongText(
            label=label,
            initial=normal_form(text),
            rows=rows,
            required=False,
            strip=False,
            max_length=MAX_QUESTION_LENGTH,
        )
        self.fields[name].widget.attrs.update(marks)

    def sides(self) -> list[list[forms.BoundField]]:
        texts = [field for field in self if field.name != "answer_index"]
        found = (
            [field for field in texts if field.name.endswith("_en") == english] for english in (False, True)
        )
        return [side for side in found if side]

    def is_sound(self) -> bool:
        return not self.is_bound or self.is_valid()

    def changes(self) -> dict[str, Any]:
        """As record fields. Call once the form is sound."""
        if not self.is_bound or not self.has_changed():
            return {}
        typed = self.cleaned_data
        changes = {name: value for name, value in typed.items() if name in self.record.written}
        for suffix, _language, wording in self.record.sides() if self.record.format.shuffles else ():
            changes[f"options{suffix}"] = [
                typed[f"option_{at}{suffix}"] for at in LETTERS[: len(wording.options)]
            ]
        return changes
