"""Asking for translations, and how far they have come."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from annotation import access
from annotation.families import asking, standing
from annotation.families.queries import STANDINGS
from annotation.items.filters import ItemFilter
from annotation.models import Job, Role
from annotation.pages.frame import Request, errors_on, page, posted, show
from annotation.pages.items import TICKED, chips
from review.pay.translation_costs import estimates, total
from review.progress.counts import locale_coded
from review.progress.translations import languages


class TargetForm(forms.Form):
    """Its prefix keeps it apart from the filter, which is in the same address."""

    prefix = "ask"

    def __init__(self, data: Any, member: access.Member) -> None:
        super().__init__(data)
        self.fields["locales"] = forms.ModelMultipleChoiceField(
            member.project.locales.all(),
            label=_("Into which languages?"),
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": _("Choose at least one of the project's languages.")},
        )


class ConfirmForm(forms.Form):
    standing = forms.BooleanField(
        label=_("Also translate each matching item that is approved from now on"), required=False
    )
    as_of = forms.DateTimeField(widget=forms.HiddenInput)


@page("GET", "POST")
def ask(request: Request, slug: str) -> HttpResponse:
    """The address holds the filter, any ticked items and the languages. A post confirms it."""
    member, query = access.enter(request.user, slug).require(Role.ADMIN), request.GET
    matching = ItemFilter(member, query)
    if not matching.is_valid():
        return redirect("items", slug)
    matching.offer_choices()
    filters = {name: value for name, value in matching.cleaned_data.items() if value}
    items, ticked = matching.items(), [each for each in query.getlist(TICKED) if each.isalnum()]
    form = TargetForm(query if "ask-preview" in query else None, member)
    confirm = ConfirmForm(posted(request), initial={"as_of": timezone.now().isoformat()})
    if TICKED in query:
        items = items.filter(public_id__in=ticked)
        del confirm.fields["standing"]
    rows = []
    if form.is_valid():
        locales = list(form.cleaned_data["locales"])
        with errors_on(form):
            if confirm.is_valid():
                if confirm.cleaned_data.get("standing"):
                    standing.add_rules(member, filters, locales)
                _tell(
                    request,
                    asking.ask_for_translations(member, items, locales, confirm.cleaned_data["as_of"]),
                )
                return redirect("translation_progress", slug)
            rows = estimates(member, items, locales)
    matched, askable = items.count(), asking.askable(items).count()
    return show(
        request,
        member,
        "translations/ask.html",
        form=form,
        confirm=confirm,
        rows=rows,
        total=total(rows),
        hidden=[*parse_qsl(urlencode(filters)), *((TICKED, each) for each in ticked)],
        narrowed=chips(matching),
        askable=askable,
        left_out=matched - askable,
    )


@page("GET")
def progress_page(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).as_overseer()
    source = locale_coded(member, request.GET.get("locale"))
    rows, last = languages(member, source), access.jobs(member).filter(kind=asking.JOB).first()
    return show(
        request,
        member,
        "progress/translations.html",
        rows=rows,
        standings=STANDINGS,
        source=source,
        sources=member.locales(),
        job=last,
        rules=[
            (rule, _described(member, rule.filters))
            for rule in standing.rules_of(member.project).filter(member.in_reach())
        ],
    )


@page("POST")
def end_rule(request: Request, slug: str, pk: int) -> HttpResponse:
    project = access.enter(request.user, slug).require(Role.ADMIN).project
    standing.end_rule(request.user, get_object_or_404(standing.rules_of(project), pk=pk))
    return redirect("translation_progress", slug)


def _tell(request: Request, job: Job) -> None:
    if count := sum(job.result.get("asked", {}).values()) * job.finished:
        words = ngettext("%(n)s translation was asked for.", "%(n)s translations were asked for.", count)
        messages.success(request, words % {"n": f"{count:,}"})


def _described(member: access.Member, filters: dict[str, str]) -> list[tuple[Any, str]]:
    form = ItemFilter(member, filters)
    form.is_valid()
    known = {label: value for label, value, _without in chips(form)}
    labels = {name: form.fields[name].label if name in form.fields else name for name in filters}
    return [(label, known.get(label, filters[name])) for name, label in labels.items()]
