"""The validation queue, and the state of an item's round."""

from collections.abc import Sequence

from django.db.models import CharField, Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Cast, Coalesce

from annotation.families.queries import IN_STEP
from annotation.models import Item, Phase, State
from annotation.models.items import QUEUE_ORDER
from annotation.models.reuse import built_once
from review.models import Claim, Verdict
from review.stages.base import claimed_by, held, leased, written_by

STAGE = "validation"
# A translation waits while it is stale, or a fault may stand against its original.
# Nothing is known against an original in its first review, as when a family is imported whole.
READY = IN_STEP | Q(
    translates=F("original__revision"),
    original__state=State.IN_REVIEW,
    original__round=1,
    original__imported_as_approved=False,
)


def in_review(locale_ids: Sequence[int]) -> QuerySet[Item]:
    return Item.objects.filter(locale__in=locale_ids, state=State.IN_REVIEW).exclude(phase=Phase.GOLD)


def claims(item: OuterRef, round: OuterRef) -> QuerySet[Claim]:
    """By item and not by revision, because an amendment leaves the round as it is."""
    return Claim.objects.filter(revision__item=item, stage=STAGE, subject=Cast(round, CharField()))


@built_once
def queue(user_id: int, locale_ids: tuple[int, ...], quorum: int) -> QuerySet[Item]:
    seated = claims(OuterRef("pk"), OuterRef("round"))
    barring = Q(claimed_by(user_id), status__in=[Claim.Status.DONE, Claim.Status.SKIPPED])
    live = leased()
    items = in_review(locale_ids).filter(disputed=False).order_by(*QUEUE_ORDER)
    # Whatever is in review, undisputed and with nobody, needs a verdict: its first or its extra one.
    if quorum == 1:
        return items.filter(READY, ~written_by(user_id), ~Exists(seated.filter(barring | live)))
    taken = seated.filter(held()).values("subject").annotate(count=Count("pk")).values("count")
    return items.alias(taken=Coalesce(Subquery(taken), 0)).filter(
        # First, because it is what rules out all that a validator who is ahead has done.
        ~Exists(seated.filter(barring | (live & claimed_by(user_id)))),
        READY,
        ~written_by(user_id),
        Q(taken__lt=quorum) | ~Exists(seated.filter(live)),
    )


def verdicts(item: Item) -> list[Verdict]:
    """Those of the item's present round, oldest first."""
    given = """
        SELECT verdict.* FROM review_verdict verdict JOIN review_claim claim ON claim.id = verdict.claim_id
        JOIN annotation_revision r ON r.id = claim.revision_id
        WHERE r.item_id = %s AND claim.stage = %s AND claim.subject = %s ORDER BY verdict.id
    """
    return list(Verdict.objects.raw(given, [item.pk, STAGE, str(item.round)]))
