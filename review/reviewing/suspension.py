"""Freeing the seats of someone whose role has stopped being active."""

from annotation.models import Membership
from review.models import Claim
from review.stages import STAGES


def free_claims(membership: Membership, **kwargs: object) -> None:
    stages = [name for name, stage in STAGES.items() if membership.role in stage.roles]
    live = Claim.objects.filter(
        user=membership.user_id, project=membership.project_id, stage__in=stages, status=Claim.Status.LIVE
    )
    if membership.locale_id:
        live = live.filter(revision__item__locale=membership.locale_id)
    # A locked claim is getting its verdict, and waiting for it under the project's lock could deadlock.
    idle = live.select_for_update(skip_locked=True, no_key=True, of=("self",)).values_list("pk", flat=True)
    Claim.objects.filter(pk__in=list(idle)).update(status=Claim.Status.LAPSED)
