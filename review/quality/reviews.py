"""Every blind answer or verdict given in validation, as plain rows for the figures to count."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from annotation.models import Project, State
from review.models import Claim
from review.models.claims import blind_hit


class Review(NamedTuple):
    user: int
    item: int
    revision: int
    locale: int
    author: int
    round: str
    format: str
    # None where the validator answered and gave no verdict.
    decision: str | None
    # None for a real item, and "" for clean gold.
    planted: str | None
    order: list[int]
    defects: list[str] | None
    taken_at: datetime
    # Until the verdict.
    seconds: float | None
    # Whether its round is over, and no earlier one of the item got as far as a verdict.
    in_first_pass: bool
    is_gold: bool
    # None unless it says something of a real question: a long answer is not graded.
    blind_hit: bool | None


ITEM = "revision__item"
AS_STORED = (
    *("user", ITEM, "revision", f"{ITEM}__locale", f"{ITEM}__author", "subject", f"{ITEM}__format"),
    *("verdict__decision", f"{ITEM}__copy_of__gold__defect"),
)
# Django would parse these for each row, which takes longer than the query.
AS_TEXT = ("order", "verdict__defects", "created_at", "verdict__created_at")
ANSWER = ("first_exposure", "choice", "revision__answer_index", "matched")
# For its validators: a dispute may still wait for an analyst.
IN_OPEN_ROUND = Q(
    revision__item__state=State.IN_REVIEW,
    revision__item__disputed=False,
    subject=Cast("revision__item__round", TextField()),
)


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
    texts = (Cast(name, TextField()) for name in AS_TEXT)
    rows = claims.annotate(is_open=IN_OPEN_ROUND).order_by("pk")
    parsed, found = cache(lambda text: text and json.loads(text)), []
    first_rounds: dict[int, str] = {}
    for row in rows.values_list(*AS_STORED, *texts, *ANSWER, "is_open"):
        *stored, order, defects, taken, ended, exposure, choice, key, matched, is_open = row
        _user, item, _revision, _locale, _author, round, _format, decision, planted = stored
        taken_at, is_gold = _moment(taken), planted is not None
        found.append(
            Review._make(
                (
                    *stored,
                    parsed(order),
                    parsed(defects),
                    taken_at,
                    ended and (_moment(ended) - taken_at).total_seconds(),
                    bool(decision) and first_rounds.setdefault(item, round) == round and not is_open,
                    is_gold,
                    blind_hit(choice, key, matched) if exposure and not is_gold else None,
                )
            )
        )
    return found


def _moment(text: str) -> datetime:
    """SQLite's text names no zone, and is in UTC."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def rounds(rows: Iterable[Review]) -> list[list[Review]]:
    """The verdicts on real items, grouped by the round that they settle together, the earliest first."""
    grouped = defaultdict(list)
    for row in rows:
        if row.decision and not row.is_gold:
            grouped[row.item, row.round].append(row)
    return list(grouped.values())
