"""What every claim, answer and verdict reads. It is SQL, because the ORM takes five times as long."""

from typing import TypeVar

from django.db import connection
from django.db.models import BigIntegerField
from django.http import Http404

from annotation.models import Item, User
from review.models import Claim

Row = TypeVar("Row", Claim, Item)
OWN_CLAIM = """
    FROM review_claim claim JOIN annotation_revision r ON r.id = claim.revision_id
    WHERE claim.id = %s AND claim.user_id = %s
"""
THEIRS = "item_id = r.item_id AND user_id = claim.user_id"


def find_claim(actor: User, pk: int) -> Claim:
    """A claim exists only for its holder. The rules that take it check their standing."""
    facts = f"""
        r.answer_index AS key_index,
        EXISTS (SELECT 1 FROM annotation_contribution WHERE {THEIRS}) AS contributed,
        EXISTS (SELECT 1 FROM annotation_reveal WHERE {THEIRS}) AS revealed
    """
    return _own(Claim, f"SELECT claim.*, {facts} {OWN_CLAIM}", actor, pk)


def lock_claimed_item(actor: User, claim_id: int) -> Item:
    """The same lock as `lock_item` takes. On SQLite, the transaction holds it already."""
    lock = "FOR NO KEY UPDATE" if connection.vendor == "postgresql" else ""
    return _own(
        Item,
        f"SELECT * FROM annotation_item WHERE id = (SELECT r.item_id {OWN_CLAIM}) {lock}",
        actor,
        claim_id,
    )


def live_claim_id(user_id: int, project_id: int, stage: str) -> int | None:
    own = "SELECT id FROM review_claim WHERE user_id = %s AND project_id = %s AND stage = %s"
    # Written out, so that SQLite sees that the index of live claims fits.
    found = Claim.objects.raw(f"{own} AND status = 'live'", [user_id, project_id, stage])
    return next((claim.pk for claim in found), None)


def _own(model: type[Row], sql: str, actor: User, claim_id: int) -> Row:
    # An id from a URL can be of any size, and SQLite refuses what does not fit in 64 bits.
    for row in model.objects.raw(sql, [min(claim_id, BigIntegerField.MAX_BIGINT), actor.pk]):
        return row
    raise Http404
