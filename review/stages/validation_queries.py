"""The validation queue, and the state of an item's round."""

from datetime import datetime

from django.db.models import CharField, Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Cast, Coalesce

from annotation.models import Item, Phase, State
from annotation.prepared import Prepared
from review.models import Claim, Verdict
from review.stages.base import first_free, held, written_by

STAGE = "validation"


def in_review(locale_ids: list[int]) -> QuerySet[Item]:
    return Item.objects.filter(locale__in=locale_ids, state=State.IN_REVIEW).exclude(phase=Phase.GOLD)


def claims(revision: OuterRef, round: OuterRef) -> QuerySet[Claim]:
    return Claim.objects.filter(revision=revision, stage=STAGE, subject=Cast(round, CharField()))


def queue(user_id: int, locale_ids: list[int], now: datetime, quorum: int) -> QuerySet[Item]:
    seated = claims(OuterRef("revision"), OuterRef("round"))
    barring = Q(status__in=[Claim.Status.DONE, Claim.Status.SKIPPED], user=user_id)
    live = Q(status=Claim.Status.LIVE, expires_at__gt=now)
    items = in_review(locale_ids).filter(~written_by(user_id), disputed=False).order_by("state_since", "pk")
    # Whatever is in review, undisputed and with nobody, needs a verdict: its first or its extra one.
    if quorum == 1:
        return items.filter(~Exists(seated.filter(barring | live)))
    taken = seated.filter(held(now)).values("revision").annotate(count=Count("pk")).values("count")
    return items.alias(taken=Coalesce(Subquery(taken), 0)).filter(
        Q(taken__lt=quorum) | ~Exists(seated.filter(live)),
        ~Exists(seated.filter(barring | (live & Q(user=user_id)))),
    )


@Prepared
def head_of_queue(
    user_id: int, locale_ids: list[int], now: datetime, passed: list[int], *, quorum: int
) -> QuerySet[Item]:
    return first_free(queue(user_id, locale_ids, now, quorum), passed)


def verdicts(item: Item) -> list[Verdict]:
    """Those of the item's present round, oldest first."""
    return _verdicts(item.revision_id or 0, str(item.round))


@Prepared
def _verdicts(revision_id: int, subject: str) -> QuerySet[Verdict]:
    given = Verdict.objects.filter(claim__revision=revision_id, claim__stage=STAGE, claim__subject=subject)
    return given.order_by("pk")
