"""Earnings, the budget, the ledger and rates."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.timezone import now
from django.utils.translation import gettext as _

from annotation import access
from annotation.items.filters import day_start
from annotation.items.tags import Vocabulary
from annotation.models import Role
from annotation.pages.forms import offer_locales
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from review.models import Activity
from review.pages.pay_forms import BudgetForm, RateForm, ReasonForm
from review.pay import adjustments, budget, earnings, ledger, payees, periods, rates
from review.pay.filters import LedgerFilter


@page("GET", "POST")
def pay_page(request: Request, slug: str) -> HttpResponse:
    mine = payees.enter(request.user, slug)
    if mine.is_admin:
        return _overview(request, mine)
    if request.method == "POST":
        mine.require(Role.ADMIN)
    (own,) = earnings.earnings(mine)
    context = {"statements": periods.statements(mine), "rates": rates.current_and_coming(mine)}
    return show(request, mine, "pay/own.html", earned=own, **context)


@page("GET")
def ledger_page(request: Request, slug: str) -> HttpResponse:
    mine = payees.enter(request.user, slug)
    form = LedgerFilter(mine, request.GET)
    rows = paginate(request, form.entries().order_by("-pk") if form.is_valid() else [])
    return show(request, mine, "pay/ledger.html", form=form, rows=rows)


@page("GET", "POST")
def reversal_page(request: Request, slug: str, pk: int) -> HttpResponse:
    mine = access.enter(request.user, slug).require(Role.ADMIN)
    entry = get_object_or_404(ledger.entries(mine), pk=pk)
    form = ReasonForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            adjustments.reverse_entry(request.user, entry, **form.cleaned_data)
            messages.success(request, _("The entry is reversed."))
            return redirect("ledger", slug)
    return show(request, mine, "pay/reversal.html", form=form, entry=entry)


@page("GET", "POST")
def rates_page(request: Request, slug: str) -> HttpResponse:
    mine = access.enter(request.user, slug).require(Role.ADMIN)
    form = RateForm(posted(request))
    offer_locales(form, mine.project.locales.all())
    levels = [(term.code, term.label) for term in Vocabulary(mine.project.pk).offered("difficulty")]
    form.fields["difficulty"] = forms.ChoiceField(
        label=_("Difficulty"), required=False, choices=[("", _("Any")), *levels]
    )
    if not levels:
        form.fields["difficulty"].widget = forms.HiddenInput()
    if form.is_valid():
        with errors_on(form):
            values = form.cleaned_data
            values["starts_at"] = values["starts_at"] and day_start(values["starts_at"])
            rate = ledger.add_rate(request.user, mine.project, **values)
            messages.success(request, _("The rate is set."))
            if others := rates.outranking(rate):
                words = _("These rates still come before it. Set each one too, or end it: %(rates)s.")
                messages.warning(request, words % {"rates": "; ".join(map(rates.in_words, others))})
            return redirect("rates", slug)
    return show(request, mine, "pay/rates.html", form=form, rates=rates.current_and_coming(mine), now=now())


@page("POST")
def end_rate(request: Request, slug: str, pk: int) -> HttpResponse:
    mine = access.enter(request.user, slug).require(Role.ADMIN)
    rate = rates.end_rate(request.user, get_object_or_404(rates.visible_rates(mine), pk=pk))
    told = _("The rate %(rate)s is cancelled.") if rate.cancelled else _("The rate %(rate)s has ended.")
    messages.success(request, told % {"rate": rates.in_words(rate)})
    return redirect("rates", slug)


def _overview(request: Request, mine: access.Standing) -> HttpResponse:
    form = BudgetForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            budget.set_budget(request.user, mine.project, **form.cleaned_data)
            return redirect("pay", mine.project.slug)
    people = earnings.earnings(mine)
    return show(
        request,
        mine,
        "pay/overview.html",
        form=form,
        people=[person for person in people if person.balances or person.unpriced],
        activities=Activity.labels,
        unpriced=sum(person.unpriced for person in people),
        outlook=budget.outlook(mine, earnings.combined(people)),
    )
