"""Progress: all countries, their balance, each country, and each person's output."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.activity.audit_log import DayField
from annotation.models import Locale, Role
from annotation.pages.frame import Request, errors_on, page, posted, show
from review.progress import TABLE_STATES, balance, pace, people
from review.progress.counts import locale_coded
from review.progress.timeline import set_schedule, timeline


class ScheduleForm(forms.Form):
    start = DayField(label=_("Work starts on"))
    end = DayField(label=_("Every target is met by"))


def _enter(request: Request, slug: str) -> access.Member:
    return access.enter(request.user, slug).as_overseer()


@page("GET", "POST")
def progress_page(request: Request, slug: str) -> HttpResponse:
    member = _enter(request, slug)
    if request.method == "POST":
        member.require(Role.ADMIN)
    if (form := ScheduleForm(posted(request))).is_valid():
        with errors_on(form):
            set_schedule(request.user, member.project, **form.cleaned_data)
            return redirect("progress", slug)
    rows = pace.paces(member)
    drawn = timeline(member, [row.counts.locale for row in rows])
    form.initial = forms.model_to_dict(drawn.plan) if drawn.plan else {"start": drawn.first_day}
    return show(
        request,
        member,
        "progress/overview.html",
        rows=rows,
        states=TABLE_STATES,
        totals={state: sum(row.counts.states[state] for row in rows) for state in TABLE_STATES},
        target=sum(row.counts.locale.target for row in rows),
        per_week=sum(row.per_week for row in rows),
        slowest=rows[0] if rows and rows[0].counts.remaining else None,
        timeline=drawn,
        form=form,
        window_start=pace.window_start(),
    )


@page("GET")
def balance_page(request: Request, slug: str) -> HttpResponse:
    member = _enter(request, slug)
    table = balance.balance(member, request.GET.get("by", ""))
    return show(
        request,
        member,
        "progress/balance.html",
        table=table,
        dimensions=balance.dimensions(member),
    )


@page("GET")
def people_page(request: Request, slug: str) -> HttpResponse:
    member = _enter(request, slug)
    return show(request, member, "progress/people.html", **_output(member), states=TABLE_STATES)


@page("GET")
def country_page(request: Request, slug: str, code: str) -> HttpResponse:
    member = _enter(request, slug)
    locale = locale_coded(member, code)
    assert locale
    weeks = pace.weeks(member, locale)
    optional = {axis.code for axis in member.vocabulary.live_axes() if not axis.required}
    shown = [by for by in balance.dimensions(member, locale) if by not in optional]
    return show(
        request,
        member,
        "progress/country.html",
        locale=locale,
        row=pace.paces(member, [locale])[0],
        timeline=timeline(member, [locale]),
        states=TABLE_STATES,
        weeks=[(week, [("approved", week.approved)]) for week in weeks],
        best_week=max(week.approved for week in weeks),
        tables=[balance.balance(member, by, locale) for by in shown],
        **_output(member, locale),
        window_start=pace.window_start(),
    )


def _output(member: access.Member, locale: Locale | None = None) -> dict[str, Any]:
    rows = people.outputs(member, locale=locale)
    return {"people": rows, "translating": any(row.translations for row in rows)}
