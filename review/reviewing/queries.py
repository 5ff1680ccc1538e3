"""What every claim, answer and verdict reads."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from annotation.models import Contribution, Item, Rendition, Reveal, Revision, User
from annotation.prepared import Prepared
from review.models import Claim
from review.stages.base import held


@Prepared
def claim_of(user_id: int, pk: int) -> QuerySet[Claim]:
    return Claim.objects.select_related("revision").filter(pk=pk, user=user_id)


@Prepared
def live_claim(user_id: int, project_id: int, stage: str) -> QuerySet[Claim]:
    own = Claim.objects.select_related("revision").filter(user=user_id, project=project_id, stage=stage)
    return own.filter(status=Claim.Status.LIVE)


@Prepared
def claims_on(revision_id: int, stage: str, subject: str, now: datetime) -> QuerySet[Claim, Any]:
    claims = Claim.objects.filter(revision=revision_id, stage=stage, subject=subject)
    return claims.annotate(holds=held(now)).values_list("pk", "seat", "user", "holds")


@Prepared
def lock_user(pk: int) -> QuerySet[User, int]:
    return User.objects.select_for_update(no_key=True).filter(pk=pk).values_list("pk", flat=True)


@Prepared
def item(pk: int) -> QuerySet[Item]:
    return Item.objects.select_related("locale").filter(pk=pk)


@Prepared
def state(item_id: int) -> QuerySet[Item, str]:
    return Item.objects.filter(pk=item_id).values_list("state", flat=True)


def whole_revision(pk: int) -> Revision:
    [revision] = _revision(pk)
    revision.texts = _renditions(pk)
    return revision


@Prepared
def _revision(pk: int) -> QuerySet[Revision]:
    return Revision.objects.select_related("source__image").filter(pk=pk)


@Prepared
def _renditions(revision_id: int) -> QuerySet[Rendition]:
    return Rendition.objects.filter(revision=revision_id)


@Prepared
def contribution(item_id: int, user_id: int) -> QuerySet[Contribution]:
    return Contribution.objects.filter(item=item_id, user=user_id)


@Prepared
def reveal(item_id: int, user_id: int) -> QuerySet[Reveal]:
    return Reveal.objects.filter(item=item_id, user=user_id)
