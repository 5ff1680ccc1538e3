"""How many translations a request would make, and what they would cost at today's rates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Count, QuerySet
from django.utils import timezone

from annotation import access
from annotation.families.asking import lacking, require_targets
from annotation.items.filters import tag_value
from annotation.models import Item, Locale, Role
from review.models import Activity
from review.pay.money import Money
from review.pay.rates import pick_rate, rates_of


@dataclass
class Estimate:
    """Each is translated by a person, and approved in its first round."""

    locale: Locale | None = None
    count: int = 0
    # By currency, in hundredths of its minor unit, because an extra review has a chance in percent.
    hundredths: Counter[str] = field(default_factory=Counter)
    # Some of the work has no rate, so the cost is understated.
    unpriced: bool = False
    # The roles that the work needs, and that nobody has in this locale.
    unstaffed: list[Role] = field(default_factory=list)

    @property
    def cost(self) -> list[Money]:
        return [Money(amount // 100, currency) for currency, amount in sorted(self.hundredths.items())]


def estimates(member: access.Member, items: QuerySet[Item], locales: Sequence[Locale]) -> list[Estimate]:
    require_targets(member, locales)
    project, now = member.project, timezone.now()
    rates = list(rates_of(project))
    times = {
        Activity.TRANSLATION: 100,
        Activity.VALIDATION: 100 * project.quorum + project.second_review_percent,
    }
    staff = set(project.memberships.filter(status=access.ACTIVE).values_list("locale", "role"))
    rows = []
    for locale in dict.fromkeys(locales):
        missing = [role for role in (Role.ANNOTATOR, Role.VALIDATOR) if (locale.pk, role) not in staff]
        rows.append(row := Estimate(locale, unstaffed=missing))
        levels = lacking(items, locale).annotate(level=tag_value("difficulty")).order_by()
        for format, level, count in levels.values_list("format", "level").annotate(Count("pk")):
            row.count += count
            for activity, percent in times.items():
                if rate := pick_rate(rates, activity, locale.pk, format, level or "", now):
                    row.hundredths[rate.currency] += rate.amount * count * percent
                else:
                    row.unpriced = True
    return rows


def total(rows: list[Estimate]) -> Estimate:
    return Estimate(
        count=sum(row.count for row in rows),
        hundredths=sum((row.hundredths for row in rows), Counter()),
        unpriced=any(row.unpriced for row in rows),
    )
