"""Every blind answer or verdict given in validation, as plain rows for the figures to count."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet

from annotation.models import Project, State
from review.models import Claim
from review.models.claims import blind_hit

COLUMNS = (
    "user",
    "revision__item",
    "revision",
    "revision__item__locale",
    "revision__item__author",
    "subject",
    "revision__item__round",
    "revision__item__state",
    "revision__item__disputed",
    "first_exposure",
    "choice",
    "revision__answer_index",
    "matched",
    "revision__item__format",
    "order",
    "verdict__decision",
    "verdict__defects",
    "created_at",
    "verdict__created_at",
    "revision__item__copy_of__gold__defect",
)


class Review(NamedTuple):
    user: int
    item: int
    revision: int
    locale: int
    author: int
    round: str
    item_round: int
    item_state: str
    item_disputed: bool
    first_exposure: bool
    choice: int | None
    key: int | None
    matched: bool | None
    format: str
    order: list[int]
    # None where the validator answered and gave no verdict.
    decision: str | None
    defects: list[str] | None
    taken_at: datetime
    decided_at: datetime | None
    # None for a real item, and "" for clean gold.
    planted: str | None
    # Whether no earlier round of the item got as far as a verdict.
    in_first_round: bool

    @property
    def blind_hit(self) -> bool | None:
        """None unless it says something of a real question: a long answer is not graded."""
        counts = self.first_exposure and not self.is_gold
        return blind_hit(self.choice, self.key, self.matched) if counts else None

    @property
    def is_gold(self) -> bool:
        return self.planted is not None

    @property
    def round_is_over(self) -> bool:
        """For its validators: a dispute may still wait for an analyst."""
        return self.item_state != State.IN_REVIEW or self.item_disputed or self.round != str(self.item_round)


def counted_claims(project: Project) -> QuerySet[Claim]:
    answered = Claim.objects.filter(
        Q(answered_at__isnull=False) | Q(status=Claim.Status.DONE), project=project, stage="validation"
    )
    return answered.filter(Q(revision__item__copy_of=None) | Q(revision__item__copy_of__gold__retired=False))


def reviews(project: Project, items: Collection[int] | None = None, within: Q | None = None) -> list[Review]:
    """Those of the whole project, or of a few of its items. `within` narrows their claims."""
    claims = counted_claims(project).filter(within or Q())
    if items is not None:
        claims = claims.filter(revision__item__in=items)
    rows = list(claims.order_by("pk").values_list(*COLUMNS))
    item, round, decision = map(COLUMNS.index, ("revision__item", "subject", "verdict__decision"))
    first_rounds = {row[item]: row[round] for row in reversed(rows) if row[decision]}
    return [Review._make((*row, first_rounds.get(row[item]) == row[round])) for row in rows]


def rounds(rows: Iterable[Review]) -> list[list[Review]]:
    """The verdicts on real items, grouped by the round that they settle together, the earliest first."""
    grouped = defaultdict(list)
    for row in rows:
        if row.decision and not row.is_gold:
            grouped[row.item, row.round].append(row)
    return list(grouped.values())
