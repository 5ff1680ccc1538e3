"""Entries about the whole project."""

from collections.abc import Iterator

from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.core import formatting
from annotation.jobs import health
from nrityam.inbox.scope import Entry, Scope
from review.models import Activity
from review.pay import ledger, periods
from review.progress.causes import Action


def unpriced_work(scope: Scope) -> Iterator[Entry]:
    waiting = ledger.unpriced(scope.project).values_list("activity").annotate(Count("pk"))
    for activity, count in sorted(waiting):
        words = ngettext(
            "%s piece of work has no rate", "%s pieces of work have no rate", count
        ) % formatting.number(count)
        yield Entry(
            f"{Activity(activity).label}: {words}", Action(_("Set a rate"), scope.url("rates")), count=count
        )


def unpaid_periods(scope: Scope) -> Iterator[Entry]:
    for period in periods.periods(scope.member).filter(payment=None).reverse():
        if owed := [str(money) for money in periods.period_totals(period) if money.amount]:
            day = formatting.day(period.ends_at.date())
            facts = {"number": period.number, "day": day, "owed": ", ".join(owed)}
            message = _("Period %(number)d ended on %(day)s, and %(owed)s is not yet paid") % facts
            yield Entry(message, Action(_("Pay it"), scope.url("period", period.number)))


def failed_jobs(scope: Scope) -> Iterator[Entry]:
    if count := health.unmended(health.whole_jobs(scope.member)).count():
        message = ngettext("%d job has failed", "%d jobs have failed", count) % count
        yield Entry(message, Action(_("See why, and retry"), f"{scope.url('jobs')}?show=failed"), count=count)
