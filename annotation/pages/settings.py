"""A project's settings, its editable lists, and its guidelines."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.db import models
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.checks.searching import search_form, search_words
from annotation.core.answer_formats import FORMATS
from annotation.core.errors import Conflict
from annotation.importing.list_kinds import LIST_KINDS
from annotation.models import GuidelineVersions, Project, Role
from annotation.models.projects import FORMAT_CHOICES
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from annotation.projects import configuration, guidelines
from annotation.projects.configuration import SettingsTable

ROWS_ON_A_PAGE = 100
TITLES = {
    "locales": (_("Countries"), _("Each country with its language, and how many items it should yield.")),
    "axes": (_("Tags"), _("The ways in which items are tagged. Each tag has its terms.")),
    "terms": (
        _("Terms"),
        _("The values of each tag. A retired term stays on its items, but is not offered."),
    ),
    "criteria": (
        _("Eligibility"),
        _("What a newcomer must meet. The answers are seen only by admins and by the person."),
    ),
    "glossary": (
        _("Glossary"),
        _("Agreed translations. The editor suggests them, and warns when one is not used."),
    ),
}
# Too long for a row of the list.
HIDDEN_IN_LISTS = ("help", "example", "true_word", "false_word")


class GuidelineForm(forms.Form):
    text = LongText(
        label=_("Guidelines"),
        rows=24,
        help_text=_("Markdown. Saving makes a new version."),
        max_length=200_000,
    )


class SharesWidget(forms.MultiWidget):
    template_name = "settings/shares.html"

    def decompress(self, value: dict[str, int] | None) -> list[int | None]:
        return [(value or {}).get(code) for code in FORMATS]


class Shares(forms.MultiValueField):
    """A percentage for each format."""

    def __init__(self) -> None:
        fields = [forms.IntegerField(min_value=0, max_value=100) for _code in FORMATS]
        boxes: dict[str, Any] = {
            code: forms.NumberInput({"title": label, "min": 0, "max": 100}) for code, label in FORMAT_CHOICES
        }
        super().__init__(
            fields,
            widget=SharesWidget(boxes),
            required=False,
            label=_("Target for each format, in percent"),
            help_text=_("Of each country's target. Leave them all empty if any mix will do."),
        )

    def compress(self, data_list: list[int | None]) -> dict[str, int]:
        return {code: share for code, share in zip(FORMATS, data_list, strict=False) if share is not None}


def project_form(project: Project, data: Any) -> forms.Form:
    form = model_form(
        Project, configuration.settings_in(project, configuration.PROJECT_SETTINGS), data, project
    )
    if project.item_kind.has_key:
        form.fields["formats"] = forms.MultipleChoiceField(
            label=_("Formats for new questions"), choices=FORMAT_CHOICES, widget=forms.CheckboxSelectMultiple
        )
        form.fields["format_targets"] = Shares()
    return form


def model_form(model: Any, names: tuple[str, ...], data: Any, row: models.Model | None = None) -> forms.Form:
    """A model's fields in a plain form: validating and saving are the rule's work."""
    form = forms.Form(data, initial=forms.model_to_dict(row, names) if row else None)
    for name, field in forms.fields_for_model(model, names).items():
        long = isinstance(field.widget, forms.Textarea)
        words = {"label": field.label, "help_text": field.help_text}
        form.fields[name] = LongText(required=field.required, rows=5, **words) if long else field
        if isinstance(field.widget, forms.TextInput):
            field.widget.attrs["dir"] = "auto"
    return form


@page("GET", "POST")
def general(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    form = project_form(member.project, posted(request))
    if form.is_valid():
        with errors_on(form):
            configuration.change_project(request.user, member.project, **form.cleaned_data)
            messages.success(request, _("The settings are saved."))
            return redirect("settings", slug)
    return show(request, member, "settings/general.html", form=form)


@page("GET", "POST")
def table_page(request: Request, slug: str, table: SettingsTable, pk: int | None = None) -> HttpResponse:
    """The list with a form that adds to it or, given `pk`, the form that edits one row."""
    member = table.require_editor(access.enter(request.user, slug))
    row = get_object_or_404(table.editable_rows(member), pk=pk) if pk is not None else None
    # To the page, or the search, from which the row was opened.
    back = f"{reverse(table.name, args=[slug])}?{request.GET.urlencode() if row else ''}".rstrip("?")
    if row and request.POST.get("action") == "delete":
        try:
            configuration.delete_row(request.user, member.project, table, row)
        except Conflict as refusal:
            messages.error(request, str(refusal))
        return redirect(back)
    form = _row_form(request, member, table, row)
    if form.is_valid():
        with errors_on(form):
            configuration.save_row(request.user, member.project, table, form.cleaned_data, row)
            messages.success(request, _("Saved."))
            return redirect(back)
    columns = [table.model._meta.get_field(name) for name in table.fields if name not in HIDDEN_IN_LISTS]
    listed = [] if row else _matching(table.editable_rows(member), columns, request.GET.get("q", ""))
    rows = paginate(request, listed, ROWS_ON_A_PAGE)
    rows.object_list = [
        (each.pk, [(column.verbose_name, _cell(each, column)) for column in columns]) for each in rows
    ]
    title, about = TITLES[table.name]
    context = {"table": table, "title": title, "about": about, "columns": columns, "rows": rows, "row": row}
    return show(
        request, member, "settings/table.html", form=form, back=back, list_kinds=LIST_KINDS, **context
    )


@page("GET")
def guidelines_page(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    versions = GuidelineVersions.objects.filter(project=member.project).first()
    context = {"guideline": versions and versions.guideline, "read": guidelines.version_read(member)}
    return show(request, member, "guidelines.html", versions=versions, **context)


@page("GET")
def guideline_changes(request: Request, slug: str, version: int) -> HttpResponse:
    member = access.enter(request.user, slug)
    current, passages = guidelines.changes_since(member, version)
    context = {"guideline": current, "since": version, "read": guidelines.version_read(member)}
    return show(request, member, "onboarding/changes.html", passages=passages, **context)


@page("GET", "POST")
def edit_guidelines(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    current = configuration.current_guideline(member.project.pk)
    form = GuidelineForm(posted(request), initial={"text": current.text if current else ""})
    if form.is_valid():
        with errors_on(form):
            configuration.publish_guideline(request.user, member.project, form.cleaned_data["text"])
            return redirect("guidelines", slug)
    return show(request, member, "settings/guidelines.html", form=form)


def _row_form(
    request: Request, member: access.Member, table: SettingsTable, row: models.Model | None
) -> forms.Form:
    project = member.project
    form = model_form(table.model, configuration.settings_in(project, table.fields), posted(request), row)
    for name, field in form.fields.items():
        field.disabled = bool(row) and name in table.fixed
        if isinstance(field, forms.ModelChoiceField):
            field.queryset = project.axes.all() if name == "axis" else member.managed_locales()
    return form


def _matching(rows: Iterable[models.Model], columns: list[Any], query: str) -> Iterable[models.Model]:
    """Not in the database, as SQLite knows the capitals of English alone."""
    names = [column.name for column in columns if isinstance(column, models.CharField)]
    if not (words := search_words(query)):
        return rows
    texts = ((row, search_form(" ".join(getattr(row, name) for name in names))) for row in rows)
    return [row for row, text in texts if all(word in text for word in words)]


def _cell(row: models.Model, column: models.Field[Any, Any]) -> object:
    value = getattr(row, f"get_{column.name}_display")() if column.choices else getattr(row, column.name)
    if isinstance(value, bool):
        return _("Yes") if value else ""
    return "" if value is None else value
