"""The form in which someone confirms or corrects how a file is read."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.formatting import language_label
from annotation.core.records import ENGLISH, Record
from annotation.core.truth_words import supply_options, truth_words
from annotation.files import Column, Row, SheetView, roles_of
from annotation.files.layout.roles import FURTHER, NEW_TAG, TAG, WORDED, split_role, tag_role
from annotation.importing import batches, passages
from annotation.importing.preparing import DEFAULT_TAGS
from annotation.models import Batch, State, User
from annotation.pages.forms import LocaleField, offer_locales

PREVIEW_ROWS = 3
STATE_LABELS = {
    State.DRAFT: _("As drafts"),
    State.IN_REVIEW: _("For review"),
    State.APPROVED: _("As approved: no review, and nobody is paid"),
}


@dataclass(frozen=True)
class SheetFields:
    view: SheetView
    columns: list[tuple[Column, forms.BoundField]]
    settings: list[forms.BoundField]
    skip: forms.BoundField
    # Each row with its tags, under the project's names for them, and its translations by language.
    preview: list[tuple[Row, list[tuple[str, str]], list[tuple[str, Record]]]]


def _roles(member: access.Member) -> dict[str, str]:
    """What a column can hold here: the record's fields, with the project's own tags."""
    kind = member.project.item_kind
    roles: dict[str, str] = {}
    for role, label in roles_of(kind):
        if role == NEW_TAG:
            roles |= {tag_role(axis.code, kind): axis.worded() for axis in member.vocabulary.live_axes()}
        if role not in kind.axes and (role != NEW_TAG or member.is_admin):
            roles[role] = gettext(label)
    return roles


def _translations(row: Row) -> list[tuple[str, Record]]:
    return [(language_label(each.record.language), each.record) for each in row.translations]


class MappingForm(forms.Form):
    locale = LocaleField(required=False, empty_label=_("As each sheet says"))
    translations = forms.TypedChoiceField(
        label=_("The rows are"),
        required=False,
        coerce=lambda chosen: chosen == "True",
        empty_value=None,
        choices=[(False, _("Items, not translations")), (True, _("Translations, joined by id"))],
    )
    state = forms.ChoiceField(label=_("Bring them in"))
    author = forms.ModelChoiceField[User](
        None, label=_("Author"), empty_label=None, help_text=_("Who is paid when they are approved.")
    )
    language = forms.ChoiceField(
        label=_("A file in one language is in"),
        required=False,
        choices=[("", _("The country's language")), ("en", _("English"))],
    )
    key_base = forms.TypedChoiceField(
        label=_("Answers given as numbers"),
        required=False,
        coerce=int,
        empty_value=None,
        choices=[("", _("Work it out")), (1, _("Count from 1: 1 is A")), (0, _("Count from 0: 0 is A"))],
    )
    passage_in_question = forms.TypedChoiceField(
        label=_("The passages are"),
        required=False,
        coerce=lambda chosen: chosen == "True",
        empty_value=None,
        choices=[("", _("Choose…")), (True, _("Part of the question")), (False, _("Only evidence"))],
        help_text=_(
            "In a reading test they are part of it, and shown to whoever answers. Evidence is never shown."
        ),
    )
    reason = forms.CharField(
        label=_("Reason"), required=False, max_length=500, help_text=_("It is kept in each item's history.")
    )
    GENERAL = ("translations", "locale", "state", "author", "reason", "language", "key_base", passages.OPTION)

    def __init__(self, data: Any, member: access.Member, batch: Batch, sheets: list[SheetView]) -> None:
        super().__init__(
            data,
            initial={"locale": batch.locale, "state": batch.state, "author": batch.author, **batch.options},
        )
        self.batch, self.views, self.kind = batch, sheets, member.project.item_kind
        if not self.kind.has_key:
            del self.fields["key_base"]
        if not (passages.may_ask(batch) and any(view.passages for view in sheets)):
            del self.fields[passages.OPTION]
        elif passages.is_settled(member.project):
            self.initial[passages.OPTION] = batch.passage_in_question
        if member.project.locales.count() < 2:
            del self.fields["translations"]
        offer_locales(self, member.writing_locales())
        self.fields["state"].choices = [  # type: ignore[attr-defined]
            (state, label)
            for state, label in STATE_LABELS.items()
            if member.is_admin or state != State.APPROVED
        ]
        self.fields["author"].queryset = batches.possible_authors(member)  # type: ignore[attr-defined]
        for name in ("state", "author") if batch.is_update else ("reason",):
            del self.fields[name]
        self.countries = {locale.country: locale.country_name for locale in member.writing_locales()}
        self.vocabulary = member.vocabulary
        self.axes = {code: axis.worded() for code, axis in self.vocabulary.axes.items()}
        self.tag_axes = {code: label for code, label in self.axes.items() if code in DEFAULT_TAGS}
        if batch.is_update or batch.is_translations:
            # A sheet's name says nothing new of items that are stored already.
            self.countries, self.tag_axes = {}, {}
        self.roles = _roles(member)
        for place, view in enumerate(sheets):
            self._add_sheet(f"s{place}", view)

    def clean_passage_in_question(self) -> bool | None:
        answer: bool | None = self.cleaned_data[passages.OPTION]
        if (
            answer is None
            and self.data.get("action") == "check"
            and not passages.is_settled(self.batch.project)
        ):
            raise forms.ValidationError(_("Say whether whoever answers must read the passage."))
        return answer

    def _add_sheet(self, prefix: str, view: SheetView) -> None:
        self.fields[f"{prefix}-skip"] = forms.BooleanField(
            label=_("Leave this sheet out"), required=False, initial=view.mapping["skip"]
        )
        if view.mapping["header_row"] != 0:
            self.fields[f"{prefix}-header_row"] = forms.IntegerField(
                label=_("Header is in row"),
                required=False,
                min_value=1,
                initial=view.mapping["header_row"],
                help_text=_("Empty if there is none."),
            )
        defaults = self.batch.options.get("defaults", {}).get(view.place, view.defaults)
        for record in (row.record for row in view.rows):
            supply_options(record, truth_words(record.language) or truth_words(ENGLISH))
        for row in () if self.batch.is_update or self.batch.is_translations else view.rows:
            row.record.tags = {
                axis: defaults[axis] for axis in DEFAULT_TAGS if defaults.get(axis)
            } | row.record.tags
        if len(self.countries) > 1:
            self.fields[f"{prefix}-country"] = forms.ChoiceField(
                label=_("Sheet's country"),
                required=False,
                choices={"": _("Not said"), **self.countries},
                initial=defaults.get("country"),
                help_text=_("For rows that give none."),
            )
        for code, label in self.tag_axes.items():
            self.fields[f"{prefix}-{code}"] = forms.CharField(
                label=label,
                required=False,
                max_length=120,
                initial=defaults.get(code),
                help_text=_("For rows that give none."),
            )
        offered = self.roles | self._further_roles(view)
        for at, column in enumerate(view.columns):
            label = _("Column %(letter)s holds") % {"letter": column.letter}
            # A column may be read as a tag that the project does not have yet.
            new = _("A new tag: %(name)s") % {"name": column.role.removeprefix(TAG)}
            roles = offered if column.role in offered else offered | {column.role: new}
            self.fields[f"{prefix}-c{at}"] = forms.ChoiceField(
                label=label, choices=roles, initial=column.role
            )

    def _further_roles(self, view: SheetView) -> dict[str, str]:
        """Each role of a wording, in each further language that the sheet has."""
        languages = dict.fromkeys(filter(None, (split_role(column.role)[1] for column in view.columns)))
        return {
            role + FURTHER + language: f"{self.roles[role]} ({language_label(language)})"
            for language in languages
            for role in WORDED
            if role in self.roles
        }

    @property
    def first_with_rows(self) -> SheetView | None:
        """Of two paired sheets, only one lists the items."""
        return next((view for view in self.views if view.rows), None)

    def general(self) -> list[forms.BoundField]:
        return [self[name] for name in self.GENERAL if name in self.fields]

    def sheets(self) -> list[SheetFields]:
        return [
            SheetFields(
                view,
                [(column, self[f"s{place}-c{at}"]) for at, column in enumerate(view.columns)],
                [
                    self[name]
                    for part in ("header_row", "country", *self.tag_axes)
                    if (name := f"s{place}-{part}") in self.fields
                ],
                self[f"s{place}-skip"],
                [(row, self._named_tags(row), _translations(row)) for row in view.rows[:PREVIEW_ROWS]],
            )
            for place, view in enumerate(self.views)
        ]

    def _named_tags(self, row: Row) -> list[tuple[str, str]]:
        tags = row.record.tags.items()
        return [(self.axes.get(axis, axis), self.vocabulary.label(axis, term)) for axis, term in tags]

    def _default(self, prefix: str, name: str) -> str:
        """The job reads English, so a term that was typed in this reader's language goes to it as a code."""
        typed: str = self.cleaned_data.get(f"{prefix}-{name}", "")
        term = self.vocabulary.find(name, typed) if name in DEFAULT_TAGS else None
        return term.code if term and typed not in (term.code, term.label) else typed

    def choices(self) -> dict[str, Any]:
        """For `adjust_batch`."""
        values = self.cleaned_data
        mappings, defaults = dict(self.batch.options.get("mappings", {})), {}
        for place, view in enumerate(self.views):
            mapping = self._mapping(f"s{place}", view)
            # An untouched mapping stays the reader's own, which follows the language chosen above.
            if mapping != view.mapping or view.problem:
                mappings[view.key] = mapping
            defaults[view.place] = {
                **view.defaults,
                **{code: self._default(f"s{place}", code) for code in ("country", *DEFAULT_TAGS)},
            }
        return {
            **{name: values.get(name) for name in self.GENERAL if name in self.fields},
            "mappings": mappings,
            "defaults": defaults,
        }

    def _mapping(self, prefix: str, view: SheetView) -> dict[str, Any]:
        values = self.cleaned_data
        header_row = values.get(f"{prefix}-header_row", view.mapping["header_row"])
        roles = [values[f"{prefix}-c{at}"] for at in range(len(view.columns))]
        # Moving the header alone asks for the columns to be worked out again.
        redetect = header_row != view.mapping["header_row"] and roles == view.mapping["roles"]
        return {
            "header_row": header_row,
            "roles": [] if redetect else roles,
            "skip": values[f"{prefix}-skip"],
        }
