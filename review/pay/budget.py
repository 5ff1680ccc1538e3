"""Spend against budget, and what the questions that are still wanted will cost."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import product

from django.db import transaction
from django.utils import timezone

from annotation import access
from annotation.activity.events import record_event
from annotation.models import Locale, Project, Role, User, Verb
from annotation.models.base import fill
from annotation.projects.configuration import lock_project
from annotation.projects.terms import Vocabulary
from review.models.pay import Activity, Budget, Rate
from review.pay.earnings import Balance
from review.pay.money import store_exponent
from review.pay.rates import pick_rate, rates_of
from review.progress import progress
from review.progress.counts import Progress


@dataclass(frozen=True)
class Spend:
    """One currency, in minor units."""

    balance: Balance
    budget: int | None
    to_finish_low: int
    to_finish_high: int

    @property
    def left(self) -> int | None:
        return None if self.budget is None else self.budget - self.balance.earned

    @property
    def will_overrun(self) -> bool:
        return self.left is not None and self.to_finish_low > self.left

    @property
    def may_overrun(self) -> bool:
        return self.left is not None and self.to_finish_high > self.left

    @property
    def bar(self) -> list[tuple[str, int]]:
        parts = (self.balance.paid, self.balance.due, self.balance.open)
        return [(kind, max(part, 0)) for kind, part in zip(("paid", "due", "open"), parts, strict=True)]


@dataclass
class Outlook:
    remaining: int = 0
    # Countries whose writing or validation has no rate, so that the cost is understated.
    without_rates: list[Locale] = field(default_factory=list)
    currencies: list[Spend] = field(default_factory=list)


@transaction.atomic
def set_budget(actor: User, project: Project, *, amount: int, currency: str) -> None:
    """A budget of 0 removes it."""
    access.require_admin(actor, project.pk)
    lock_project(project)
    currency = currency.upper()
    budget = project.budgets.filter(currency=currency).first() or Budget(project=project, amount=0)
    was = budget.amount
    fill(budget, {"amount": amount, "currency": currency})
    if amount != was:
        if amount:
            budget.save()
            store_exponent(currency)
        else:
            budget.delete()
        record_event(actor, project, Verb.BUDGET_SET, amount=amount, currency=currency)


def outlook(member: access.Member, balances: list[Balance]) -> Outlook:
    """From all questions at the cheapest rate that fits, to all at the dearest and with a paid translator."""
    project = member.require(Role.ADMIN).project
    rates, now = list(rates_of(project)), timezone.now()
    levels = [term.code for term in Vocabulary(project.pk).offered("difficulty")] or [""]
    result = Outlook()
    low: Counter[str] = Counter()
    high: Counter[str] = Counter()
    for row in progress(member):
        result.remaining += row.remaining
        for (formats, count), (activity, least, most) in product(
            _wanted(project, row), _hundredths(project, row.locale)
        ):
            found = [
                pick_rate(rates, activity, row.locale.pk, *each, now) for each in product(formats, levels)
            ]
            if least and None in found and row.locale not in result.without_rates:
                result.without_rates.append(row.locale)
            for currency, amounts in _by_currency(found).items():
                low[currency] += min(amounts) * count * least
                high[currency] += max(amounts) * count * most
    budgets = dict(project.budgets.values_list("currency", "amount"))
    spent = {balance.currency: balance for balance in balances}
    for code in sorted({*spent, *budgets, *high}):
        balance = spent.get(code, Balance(code))
        result.currencies.append(Spend(balance, budgets.get(code), low[code] // 100, high[code] // 100))
    return result


def _wanted(project: Project, row: Progress) -> list[tuple[list[str], int]]:
    """How many questions must still come, and in which formats they may."""
    short = Counter(row.format_targets) - row.approved_formats
    parts = [([code], count) for code, count in short.items()]
    return [part for part in (*parts, (project.formats, row.remaining - short.total())) if part[1]]


def _hundredths(project: Project, locale: Locale) -> list[tuple[str, int, int]]:
    """How often each activity is paid for a hundred questions, at least and at most."""
    reviews = 100 * project.quorum
    translations = 100 * (project.needs_english and not locale.is_english)
    return [
        (Activity.AUTHORING, 100, 100),
        (Activity.TRANSLATION, 0, translations),
        (Activity.VALIDATION, reviews, reviews + project.second_review_percent),
    ]


def _by_currency(rates: list[Rate | None]) -> dict[str, list[int]]:
    """What each sort of question costs in each currency: nothing, where it is paid in another."""
    currencies = {rate.currency for rate in rates if rate}
    return {
        code: [rate.amount if rate and rate.currency == code else 0 for rate in rates] for code in currencies
    }
