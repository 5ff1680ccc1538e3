"""Pay periods and statements."""

from django.http import HttpResponse
from django.shortcuts import redirect

from annotation import access
from annotation.pages.frame import Request, errors_on, page, posted, show
from review.pages.pay_forms import ClosingForm, PaymentForm
from review.pay import earnings, payees, periods


@page("GET", "POST")
def period_list(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    closed = list(periods.periods(member))
    form = ClosingForm(posted(request), initial={"number": len(closed) + 1})
    if form.is_valid():
        with errors_on(form):
            return redirect(
                "period", slug, periods.close_period(request.user, member.project, **form.cleaned_data).number
            )
    people = earnings.earnings(member)
    return show(
        request,
        member,
        "pay/periods.html",
        form=form,
        periods=[(each, periods.period_totals(each)) for each in closed],
        balances=earnings.combined(people),
        unpriced=sum(person.unpriced for person in people),
    )


@page("GET", "POST")
def period_page(request: Request, slug: str, number: int) -> HttpResponse:
    member = access.enter(request.user, slug)
    period = periods.period(member, number)
    form = PaymentForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            periods.mark_paid(request.user, period, **form.cleaned_data)
            return redirect("period", slug, number)
    context = {
        "statements": periods.statements(member).filter(period=period),
        "totals": periods.period_totals(period),
    }
    return show(request, member, "pay/period.html", form=form, period=period, **context)


@page("GET")
def statement_page(request: Request, slug: str, pk: int) -> HttpResponse:
    member = payees.enter(request.user, slug)
    statement = periods.statement(member, pk)
    return show(request, member, "pay/statement.html", statement=statement, lines=periods.lines(statement))
