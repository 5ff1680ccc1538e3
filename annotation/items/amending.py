"""Correcting stored items, one or thousands.

An *amendment* corrects the tags or a typo of an item that is approved or in review. It is a new revision that
carries the review of the one before, so nobody reviews it again and nobody is paid.
"""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotation import access
from annotation.core.errors import Conflict, EditConflict
from annotation.core.records import Record
from annotation.families.ordering import as_carried
from annotation.items.changes import MAX_NOTE, Changes, changed_record, clean_text
from annotation.items.checking import check_words
from annotation.items.corrections import Correction, Effect, store_corrections
from annotation.items.drafts import EDITABLE, is_editor
from annotation.items.records import confirmed, draft_record, revision_record, whole_revision
from annotation.items.states import wrong_state
from annotation.items.typos import changes_key, why_too_large
from annotation.machine_drafts.origins import set_drafted_origins
from annotation.models import Item, Phase, Role, State, User
from annotation.projects.terms import Vocabulary

AMENDABLE = (State.APPROVED, State.IN_REVIEW)
# Items to a transaction, so that nobody waits long for a lock.
CHUNK = 400


class TooLarge(ValidationError):
    """The change can be made only by sending its item back to review."""


def may_amend(member: access.Member, item: Item) -> bool:
    return member.browses_all and item.state in AMENDABLE and not item.copy_of_id


def for_correcting(items: QuerySet[Item]) -> QuerySet[Item]:
    """With all that `Planner.plan` reads."""
    return items.select_related("draft").prefetch_related("locale", "source__image")


class Planner:
    """Says what a change would do to an item, and stores nothing."""

    def __init__(self, member: access.Member, *, review: bool = False) -> None:
        """With `review`, a change that is too large for an amendment sends its item back to review."""
        self.member, self.review = member, review
        self.vocabulary = Vocabulary(member.project.pk)

    def plan(self, item: Item, changes: Changes, version: int | None = None) -> Correction:
        """`changes` are record fields. `version` is the item's version that they were made to."""
        old = confirmed(item, draft_record(item))
        correction = Correction(item, old, old)
        try:
            correction.new = changed_record(old, changes, self.vocabulary)
            if correction.rewords:
                set_drafted_origins(item, correction.new)
            if correction.new != old:
                if version not in (None, item.version):
                    raise EditConflict
                correction.effect = self._effect(correction)
        except (Conflict, PermissionDenied, ValidationError) as refusal:
            correction.effect, correction.refusal = Effect.REFUSED, refusal
        return correction

    def _effect(self, correction: Correction) -> Effect:
        item = correction.item
        if item.copy_of_id or (item.phase == Phase.GOLD and correction.rewords):
            raise Conflict(_("Validators are measured on a gold question as it is. Retire it instead."))
        if item.original_id:
            _require_words_only(correction)
        if item.state in EDITABLE or (item.state == State.WITHDRAWN and not correction.rewords):
            if not is_editor(self.member, item):
                raise PermissionDenied(_("Only the author or an admin can change a draft."))
            return Effect.EDITED
        if not correction.rewords:
            return Effect.AMENDED
        if item.state not in AMENDABLE:
            raise wrong_state(item)
        # Against what was reviewed, so that many small amendments cannot add up to a large one.
        too_large = why_too_large(as_carried(_as_reviewed(item), correction.old), correction.new)
        if too_large and not self.review:
            raise TooLarge(" ".join([too_large, _("It can be made only by going back to review.")]))
        self._require_sound(correction)
        return Effect.REVIEWED_AGAIN if too_large else Effect.AMENDED

    def _require_sound(self, correction: Correction) -> None:
        findings = check_words(self.member.project, correction.item, correction.new)
        if errors := [finding.message for finding in findings if finding.is_error]:
            raise ValidationError(errors)


def correct_locked(
    member: access.Member, wanted: Iterable[tuple[Item, Changes, int | None]], reason: str, *, review: bool
) -> list[Correction]:
    """Takes the arguments of `Planner.plan` for each item, which is from `lock_items`.

    Each succeeds or is refused by itself. A draft is edited, and a sent item is amended or reviewed again.
    """
    reason, planner = clean_reason(reason), Planner(member, review=review)
    corrections = [planner.plan(*each) for each in wanted]
    store_corrections(member, planner.vocabulary, corrections, reason)
    return corrections


@transaction.atomic
def amend_item(
    actor: User,
    item: Item,
    changes: Changes,
    reason: str,
    *,
    review: bool = False,
    version: int | None = None,
) -> Item:
    """Sending the same amendment again changes nothing."""
    member = access.get_member(actor, item.project_id).require(Role.ADMIN, Role.ANALYST)
    item = get_object_or_404(lock_items(member, [item.pk]))
    if item.state not in AMENDABLE:
        raise wrong_state(item)
    (correction,) = correct_locked(member, [(item, changes, version)], reason, review=review)
    if correction.refusal:
        raise correction.refusal
    return Item.objects.get(pk=item.pk)


def clean_reason(reason: str) -> str:
    if not reason.strip():
        raise ValidationError({"reason": _("Say why. The reason is kept in each item's history.")})
    return clean_text("reason", reason, MAX_NOTE)


def lock_items(member: access.Member, ids: Iterable[int]) -> QuerySet[Item]:
    """Those that this person may read."""
    # In order, so that two such changes cannot deadlock. Read afterwards, so that the drafts are current too.
    readable = access.items(member).filter(pk__in=list(ids)).order_by("pk")
    held = list(readable.select_for_update(no_key=True, of=("self",)).values_list("pk", flat=True))
    return for_correcting(Item.objects.filter(pk__in=held).order_by("pk"))


def _require_words_only(correction: Correction) -> None:
    old, new = correction.old, correction.new
    if new.english:
        raise ValidationError(_("A translation has one language, in the fields that do not end in “_en”."))
    if correction.retagged or changes_key(old, new):
        raise ValidationError(
            _("A translation has its original's key, tags and order of options. Change them on the original.")
        )


def _as_reviewed(item: Item) -> Record:
    assert item.revision
    return revision_record(item, whole_revision(item, item.revision.reviewed_id))
