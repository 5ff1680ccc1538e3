"""An author's appeal against a rejection."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.errors import Conflict
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.sending import is_appealed
from annotation.items.states import lock_item, move, wrong_state
from annotation.models import Item, State, User
from review.models import Dispute


def can_appeal(mine: access.Standing, item: Item) -> bool:
    return _is_author(mine, item) and item.state == State.REJECTED and not _adjudicated(item)


@transaction.atomic
def appeal_item(actor: User, item: Item, reason: str) -> Item:
    """The item goes straight to an analyst, whose decision is final."""
    mine = access.standing(actor, item.project_id)
    item = lock_item(item.pk)
    if not _is_author(mine, item):
        raise PermissionDenied(_("Only the author can appeal."))
    if is_appealed(item):
        return item
    if item.state != State.REJECTED:
        raise wrong_state(item)
    if _adjudicated(item):
        raise Conflict(_("An analyst has already decided on this question, and that decision is final."))
    reason = clean_text("reason", reason, MAX_NOTE)
    if not reason.strip():
        raise ValidationError({"reason": _("Say why the rejection is mistaken.")})
    move(actor, item, State.IN_REVIEW, "appealed", note=reason, appeal_round=item.round + 1)
    Dispute.objects.create(item=item, round=item.round, kind=Dispute.Kind.APPEAL, note=reason)
    return item


def _is_author(mine: access.Standing, item: Item) -> bool:
    return item.author_id == mine.user.pk and mine.writes_in(item.locale_id) and not item.copy_of_id


def _adjudicated(item: Item) -> bool:
    return item.disputes.filter(round=item.round).exists()
