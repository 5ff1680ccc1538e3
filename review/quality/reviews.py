"""Every blind answer or verdict given in validation, as plain rows for the figures to count."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.models import Project, State
from review.models import Claim
from review.models.claims import blind_hit


def _as_text(path: str) -> Cast:
    """These lists take few values, so each is parsed once and not for every row."""
    return Cast(path, TextField())


COLUMNS: tuple[Any, ...] = (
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
    _as_text("order"),
    "verdict__decision",
    _as_text("verdict__defects"),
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
    is_gold: bool
    # None unless it says something of a real question: a long answer is not graded.
    blind_hit: bool | None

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
    item, round, decision = map(Review._fields.index, ("item", "round", "decision"))
    first_rounds = {row[item]: row[round] for row in reversed(rows) if row[decision]}
    parsed, found = cache(lambda text: text and json.loads(text)), []
    for (
        *start,
        exposure,
        choice,
        key,
        matched,
        format,
        order,
        decided,
        defects,
        taken,
        ended,
        planted,
    ) in rows:
        answer = (exposure, choice, key, matched, format, parsed(order))
        hit = blind_hit(choice, key, matched) if exposure and planted is None else None
        derived = (first_rounds.get(start[item]) == start[round], planted is not None, hit)
        found.append(
            Review._make((*start, *answer, decided, parsed(defects), taken, ended, planted, *derived))
        )
    return found


def rounds(rows: Iterable[Review]) -> list[list[Review]]:
    """The verdicts on real items, grouped by the round that they settle together, the earliest first."""
    grouped = defaultdict(list)
    for row in rows:
        if row.decision and not row.is_gold:
            grouped[row.item, row.round].append(row)
    return list(grouped.values())
