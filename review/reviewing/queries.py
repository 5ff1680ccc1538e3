"""What every claim, answer and verdict reads. It is SQL, because the ORM takes five times as long."""

from django.db.models import BigIntegerField
from django.http import Http404

from annotation.items.states import lock_selected_item
from annotation.models import Item, User
from review.models import Claim

OWN_CLAIM = """
    FROM review_claim claim JOIN annotation_revision r ON r.id = claim.revision_id
    WHERE claim.id = %s AND claim.user_id = %s
"""
# `annotation.families.knowing`, in SQL.
FAMILY = """
    SELECT 1 FROM annotation_item item JOIN annotation_item kin
    ON kin.id = COALESCE(item.original_id, item.id) OR kin.original_id = COALESCE(item.original_id, item.id)
    WHERE item.id = r.item_id
"""
WROTE = "kin.author_id + 0 = claim.user_id AND (kin.original_id IS NULL OR kin.revision_id IS NOT NULL)"
THEIRS = "item_id = kin.id AND user_id = claim.user_id"


def find_claim(actor: User, pk: int) -> Claim:
    """A claim exists only for its holder. The rules that take it check their standing."""
    facts = f"""
        r.answer_index AS key_index,
        EXISTS (
            {FAMILY} AND ({WROTE} OR EXISTS (SELECT 1 FROM annotation_contribution WHERE {THEIRS}))
        ) AS contributed,
        EXISTS ({FAMILY} AND EXISTS (SELECT 1 FROM annotation_reveal WHERE {THEIRS})) AS revealed
    """
    for claim in Claim.objects.raw(f"SELECT claim.*, {facts} {OWN_CLAIM}", _own_claim_params(actor, pk)):
        return claim
    raise Http404


def lock_claimed_item(actor: User, claim_id: int) -> Item:
    return lock_selected_item(f"SELECT r.item_id {OWN_CLAIM}", _own_claim_params(actor, claim_id))


def live_claim_id(user_id: int, project_id: int, stage: str) -> int | None:
    own = "SELECT id FROM review_claim WHERE user_id = %s AND project_id = %s AND stage = %s"
    # Written out, so that SQLite sees that the index of live claims fits.
    found = Claim.objects.raw(f"{own} AND status = 'live'", [user_id, project_id, stage])
    return next((claim.pk for claim in found), None)


def _own_claim_params(actor: User, claim_id: int) -> list[int]:
    # An id from a URL can be of any size, and SQLite refuses what does not fit in 64 bits.
    return [min(claim_id, BigIntegerField.MAX_BIGINT), actor.pk]
