"""What each person has earned, and how much of it is paid. Currencies are never added together."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Count, Q, QuerySet, Sum

from annotation import access
from annotation.models import Project, User
from annotation.people import team
from review.models.pay import Activity, LedgerEntry, Statement
from review.pay import ledger
from review.pay.money import Money


@dataclass
class Balance:
    """In minor units. `stated` is on statements, paid or not."""

    currency: str
    earned: int = 0
    stated: int = 0
    paid: int = 0

    @property
    def open(self) -> int:
        return self.earned - self.stated

    @property
    def due(self) -> int:
        return self.stated - self.paid


@dataclass
class Earnings:
    user: User
    activities: list[Activity]
    counts: Counter[str] = field(default_factory=Counter)
    by_currency: dict[str, Balance] = field(default_factory=dict)
    unpriced: int = 0

    def balance(self, currency: str) -> Balance:
        return self.by_currency.setdefault(currency, Balance(currency))

    @property
    def balances(self) -> list[Balance]:
        return [balance for _currency, balance in sorted(self.by_currency.items())]

    @property
    def totals(self) -> list[Money]:
        return [Money(each.earned, each.currency) for each in self.balances]

    @property
    def unpaid(self) -> list[Money]:
        return [
            Money(each.earned - each.paid, each.currency)
            for each in self.balances
            if each.earned != each.paid
        ]

    @property
    def by_activity(self) -> list[tuple[str, str, int]]:
        return [(each.value, str(each.label), self.counts[each]) for each in self.activities]


def activities_of(project: Project) -> list[Activity]:
    """The columns of its tables of pay. Few projects post-edit, so that has one only once it has a rate."""
    post_edits = project.rates.filter(activity=Activity.POST_EDITING).exists()
    return [each for each in Activity if post_edits or each != Activity.POST_EDITING]


def totals(entries: QuerySet[LedgerEntry]) -> list[Money]:
    sums = entries.values_list("currency").annotate(Sum("amount")).order_by("currency")
    return [Money(amount, currency) for currency, amount in sums]


def earnings(member: access.Member, only: User | None = None) -> list[Earnings]:
    """Everyone's for an admin, and otherwise one's own."""
    only = only if member.is_admin else member.user
    whose = Q(user=only) if only else Q()
    # Statements first: whatever they hold is then certain to be in the sums of the ledger.
    stated = list(
        Statement.objects.filter(whose, period__project=member.project, write_off=None)
        .values_list("user", "currency")
        .annotate(
            stated=Sum("amount"), paid=Sum("amount", filter=Q(period__payment__isnull=False), default=0)
        )
    )
    credited = list(
        member.project.ledger.filter(whose)
        .values_list("user", "activity", "currency")
        .annotate(Count("pk"), Sum("amount"))
    )
    waiting = dict(ledger.unpriced(member.project).filter(whose).values_list("user").annotate(Count("pk")))
    people = [only] if only else team.people(member.project)
    activities = activities_of(member.project)
    rows = {user.pk: Earnings(user, activities, unpriced=waiting.get(user.pk, 0)) for user in people}
    for user_id, activity, currency, count, amount in credited:
        rows[user_id].counts[activity] += count
        rows[user_id].balance(currency).earned += amount
    for user_id, currency, amount, paid in stated:
        balance = rows[user_id].balance(currency)
        balance.stated, balance.paid = amount, paid
    return list(rows.values())


def combined(people: Iterable[Earnings]) -> list[Balance]:
    held: dict[str, list[Balance]] = defaultdict(list)
    for person in people:
        for balance in person.balances:
            held[balance.currency].append(balance)
    return [
        Balance(currency, sum(b.earned for b in all_), sum(b.stated for b in all_), sum(b.paid for b in all_))
        for currency, all_ in sorted(held.items())
    ]
