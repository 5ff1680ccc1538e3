"""An author's appeal against a rejection, or against a request for changes."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.core.errors import Conflict
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.objections import unanswered_return
from annotation.items.records import draft_record
from annotation.items.revisions import freeze
from annotation.items.states import lock_item, move, wrong_state
from annotation.models import Item, State, User, Verb
from review.models import Dispute

# A returned item becomes a draft when it is withdrawn and taken back.
WITH_AUTHOR = (State.REJECTED, State.CHANGES_REQUESTED, State.DRAFT)


def can_appeal(member: access.Member, item: Item) -> bool:
    returned = _is_author(member, item) and item.state in WITH_AUTHOR and unanswered_return(item)
    return bool(returned and not returned.final)


@transaction.atomic
def appeal_item(actor: User, item: Item, reason: str) -> Item:
    """The item goes, as it was returned, straight to an analyst, whose decision is final."""
    member = access.get_member(actor, item.project_id)
    item = lock_item(item.pk)
    if not _is_author(member, item):
        raise PermissionDenied(_("Only the author can appeal."))
    if item.awaits_adjudication and item.disputes.latest("round").kind == Dispute.Kind.APPEAL:
        return item
    if item.state not in WITH_AUTHOR or not item.revision:
        raise wrong_state(item)
    if not (returned := unanswered_return(item)):
        raise Conflict(_("An appeal is for the text as it was returned. Send this one for review."))
    if returned.final:
        raise Conflict(_("An analyst has already decided on this, and that decision is final."))
    reason = clean_text("reason", reason, MAX_NOTE)
    if not reason.strip():
        raise ValidationError({"reason": _("Say why it is right as it stands.")})
    if item.revision.number != returned.revision or item.revision.tags != item.tags:
        # The author sent a change and has since undone it, or an admin has retagged the draft.
        freeze(actor, item, draft_record(item))
    item.disputed = True
    move(actor, item, State.IN_REVIEW, Verb.APPEALED, note=reason, revision=item.revision.number)
    Dispute.objects.create(item=item, round=item.round, kind=Dispute.Kind.APPEAL, note=reason)
    return item


def _is_author(member: access.Member, item: Item) -> bool:
    return item.author_id == member.user.pk and member.writes_in(item.locale_id) and not item.copy_of_id
