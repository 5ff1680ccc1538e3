"""The items that an audit still wants, and those that one person may take."""

import struct
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import BinaryField, CharField, Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Cast, Coalesce, Substr

from annotation.families.knowing import outer_family, seen_by
from annotation.families.queries import IN_STEP, ORIGINALS
from annotation.items.lineage import in_outer_lineage
from annotation.models import Item, Phase, State
from annotation.models.reuse import built_once
from evaluation.audit.models import ID_TYPE, STAGE, SUBJECT_PREFIX, Audit, AuditItem, AuditQueue
from exports.models import ReleaseItem
from review.models import Claim, SampleItem
from review.stages.base import claimed_by, held, leased, written_by

# How many of the order's ids are tried at a time. The first few nearly always hold one that is free.
FIRST_CHUNK, LARGEST_CHUNK = 16, 4096


class OpenAudit(NamedTuple):
    pk: int
    release: int
    frozen_at: datetime

    @property
    def subject(self) -> str:
        return f"{SUBJECT_PREFIX}{self.pk}"


@built_once
def _open_in(project_id: int) -> QuerySet[Audit, tuple[int, int, datetime]]:
    audits = Audit.objects.filter(release__project=project_id, closed=False)
    return audits.values_list("pk", "release", "release__frozen_at")


def open_in(project_id: int) -> OpenAudit | None:
    return next(map(OpenAudit._make, _open_in(project_id)), None)


@built_once
def undecided(audit: OpenAudit) -> QuerySet[Item]:
    """And still approved as released. What has been reopened or revised is in other hands."""
    decided = AuditItem.objects.filter(audit=audit.pk, pin=OuterRef("pk")).exclude(
        status=AuditItem.Status.UNREVIEWED
    )
    pins = ReleaseItem.objects.filter(
        in_outer_lineage(), ~Exists(decided), release=audit.release, item=OuterRef("pk"), taken_down=False
    )
    # A translation follows a new key of its original without a new review.
    sent = Coalesce("original__revision__amends__created_at", "original__revision__created_at")
    return (
        Item.objects.filter(IN_STEP, Exists(pins), state=State.APPROVED, phase=Phase.MAIN)
        .alias(original_sent=sent)
        .filter(ORIGINALS | Q(original_sent__lte=audit.frozen_at))
    )


@built_once
def wanted(audit: OpenAudit) -> QuerySet[Item]:
    """Not what waits in an audit's spot check, which will settle it."""
    drawn = SampleItem.objects.filter(
        item=OuterRef("pk"), sample__limits__has_key=STAGE, item__seals__subject=Cast("sample", CharField())
    )
    return undecided(audit).filter(~Exists(drawn))


@built_once
def free_for(audit: OpenAudit, user_id: int, quorum: int) -> QuerySet[Item]:
    seated = Claim.objects.filter(revision__item=OuterRef("pk"), stage=STAGE, subject=audit.subject)
    seen = outer_family().filter(seen_by(user_id))
    barring = Q(claimed_by(user_id)) & (held() | Q(status=Claim.Status.SKIPPED))
    items = wanted(audit).filter(~written_by(user_id), ~Exists(seen))
    if quorum == 1:
        return items.filter(~Exists(seated.filter(barring | leased())))
    taken = seated.filter(held()).values("subject").annotate(count=Count("pk")).values("count")
    # With a quorum that was lowered meanwhile, one more verdict settles it.
    return items.alias(taken=Coalesce(Subquery(taken), 0)).filter(
        Q(taken__lt=quorum) | ~Exists(seated.filter(leased())), ~Exists(seated.filter(barring))
    )


def stored_order(audit: OpenAudit) -> Iterator[list[int]]:
    """Item ids, most doubtful first, in growing chunks."""
    start, count, size = 0, FIRST_CHUNK, struct.calcsize(ID_TYPE)
    while True:
        part = Substr("order", start * size + 1, count * size, output_field=BinaryField())
        if not (packed := AuditQueue.objects.values_list(part, flat=True).get(pk=audit.pk)):
            return
        yield [pk for (pk,) in struct.iter_unpack(ID_TYPE, packed)]
        start, count = start + count, min(4 * count, LARGEST_CHUNK)
