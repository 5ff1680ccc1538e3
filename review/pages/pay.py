"""Earnings, the budget, the ledger and rates."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.timezone import now
from django.utils.translation import gettext as _

from annotation import access
from annotation.items.filters import day_start
from annotation.models import Role
from annotation.pages.forms import offer_locales
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from review.pages.pay_forms import BudgetForm, RateForm, ReasonForm
from review.pay import adjustments, budget, earnings, ledger, payees, periods, rates
from review.pay.filters import LedgerFilter


@page("GET", "POST")
def pay_page(request: Request, slug: str) -> HttpResponse:
    member = payees.enter(request.user, slug)
    if member.is_admin:
        return _overview(request, member)
    if request.method == "POST":
        member.require(Role.ADMIN)
    (own,) = earnings.earnings(member)
    context = {"statements": periods.statements(member), "rates": rates.current_and_coming(member)}
    return show(request, member, "pay/own.html", earned=own, **context)


@page("GET")
def ledger_page(request: Request, slug: str) -> HttpResponse:
    member = payees.enter(request.user, slug)
    form = LedgerFilter(member, request.GET)
    rows = paginate(request, form.entries().order_by("-pk") if form.is_valid() else [])
    return show(request, member, "pay/ledger.html", form=form, rows=rows)


@page("GET", "POST")
def reversal_page(request: Request, slug: str, pk: int) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    entry = get_object_or_404(ledger.entries(member), pk=pk)
    form = ReasonForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            adjustments.reverse_entry(request.user, entry, **form.cleaned_data)
            messages.success(request, _("The entry is reversed."))
            return redirect("ledger", slug)
    return show(request, member, "pay/reversal.html", form=form, entry=entry)


@page("GET", "POST")
def rates_page(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    form = RateForm(posted(request))
    offer_locales(form, member.project.locales.all())
    levels = [(term.code, term.label) for term in member.vocabulary.offered("difficulty")]
    form.fields["difficulty"] = forms.ChoiceField(
        label=_("Difficulty"), required=False, choices=[("", _("Any")), *levels]
    )
    if not levels:
        form.fields["difficulty"].widget = forms.HiddenInput()
    formats = [(each.code, _(each.label)) for each in member.project.allowed_formats]
    form.fields["format"] = forms.ChoiceField(
        label=_("Format"), required=False, choices=[("", _("Any")), *formats]
    )
    if len(formats) < 2:
        form.fields["format"].widget = forms.HiddenInput()
    if form.is_valid():
        with errors_on(form):
            values = form.cleaned_data
            values["starts_at"] = values["starts_at"] and day_start(values["starts_at"])
            rate = ledger.add_rate(request.user, member.project, **values)
            messages.success(request, _("The rate is set."))
            if others := rates.outranking(rate):
                words = _("These rates still come before it. Set each one too, or end it: %(rates)s.")
                messages.warning(request, words % {"rates": "; ".join(map(rates.in_words, others))})
            return redirect("rates", slug)
    return show(
        request, member, "pay/rates.html", form=form, rates=rates.current_and_coming(member), now=now()
    )


@page("POST")
def end_rate(request: Request, slug: str, pk: int) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    rate = rates.end_rate(request.user, get_object_or_404(rates.visible_rates(member), pk=pk))
    told = _("The rate %(rate)s is cancelled.") if rate.cancelled else _("The rate %(rate)s has ended.")
    messages.success(request, told % {"rate": rates.in_words(rate)})
    return redirect("rates", slug)


def _overview(request: Request, member: access.Member) -> HttpResponse:
    form = BudgetForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            budget.set_budget(request.user, member.project, **form.cleaned_data)
            return redirect("pay", member.project.slug)
    people = earnings.earnings(member)
    return show(
        request,
        member,
        "pay/overview.html",
        form=form,
        people=[person for person in people if person.balances or person.unpriced],
        activities=[each.label for each in earnings.activities_of(member.project)],
        unpriced=sum(person.unpriced for person in people),
        outlook=budget.outlook(member, earnings.combined(people)),
    )
