"""Recording a verdict. Verdict, change of state and pay are one transaction."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.core.defects import Defect, defects_of
from annotation.core.errors import Conflict
from annotation.families.holding import family_faults, hold_family
from annotation.families.reviewing import translated_revision
from annotation.items.changes import MAX_NOTE, Changes, clean_text
from annotation.items.fixes import clean_fix, lengthened
from annotation.items.records import revision_record
from annotation.models import Item, State, User
from annotation.projects.terms import Vocabulary
from review.models import Claim, Decision, Verdict, Work
from review.pay.ledger import approval_work, credit_work
from review.quality.sensitivity import flag_by_verdict
from review.reviewing.blindness import is_blind
from review.reviewing.checklist import require_confirmations
from review.reviewing.claims import lock_claim, require_live
from review.stages import SENSITIVITY, STAGES


@transaction.atomic
def record_verdict(
    actor: User,
    claim: Claim | int,
    decision: str,
    *,
    defects: Iterable[str] = (),
    confirmed: Iterable[str] = (),
    note: str = "",
    difficulty: str = "",
    fix: Changes | None = None,
) -> Verdict:
    """Sending the same verdict again returns the stored one. `fix` has options in the revision's order."""
    # Without the item's lock, two simultaneous verdicts can each miss the quorum.
    member, claim, item = lock_claim(actor, claim)
    verdict = Verdict(
        decision=decision,
        defects=sorted(set(defects)),
        confirmed=sorted(set(confirmed)),
        note=clean_text("note", note, MAX_NOTE),
    )
    stage = STAGES[claim.stage]
    if not stage.decisions:
        raise Conflict(_("This question needs only your answer, and no verdict."))
    applies_fix = stage.applies_fix(claim)
    if fix and (stage.edits or applies_fix) and not is_blind(claim):
        verdict.fix = clean_fix(item, claim.revision, fix, family_key=applies_fix)
        verdict.defects = verdict.defects or _implied_defects(item, claim, verdict.fix, applies_fix)
    if claim.status == Claim.Status.DONE:
        return _repeated(claim.verdict, verdict)
    require_live(member, claim, item)
    _validate(claim, item, verdict)
    require_confirmations(claim, item.item_kind, verdict)
    if stage.edits and not applies_fix and difficulty and difficulty != item.difficulty:
        if item.translates_id:
            raise ValidationError({"difficulty": _("A translation has the difficulty of its original.")})
        verdict.difficulty = Vocabulary(item.project_id).resolve("difficulty", difficulty)
    verdict.claim = claim
    verdict.save()
    claim.status = Claim.Status.DONE
    claim.save(update_fields=["status"])
    was_approved = item.state == State.APPROVED
    faults = family_faults(verdict.defects) if item.original_id and not applies_fix else []
    translated = translated_revision(item, claim.revision) if faults else None
    stage.settle(actor, item, verdict)
    if faults:
        hold_family(actor, item, faults, verdict.note, translated)
    if Defect.INSENSITIVE in verdict.defects and stage is not SENSITIVITY:
        flag_by_verdict(actor, item, verdict.note)
    reviewing = Work(key=f"verdict:{verdict.pk}", user=actor, activity=stage.activity)
    credit_work(item, [reviewing] if was_approved else [*approval_work(item), reviewing])
    return verdict


def _implied_defects(item: Item, claim: Claim, fix: dict[str, Any], applies_fix: bool) -> list[str]:
    """A change to the key says what was wrong. With no defect named, every language would count as faulty."""
    if "answer_index" in fix:
        return [Defect.WRONG_KEY.value] if applies_fix else []
    if not fix or not all(name.startswith("accepted") for name in fix):
        return []
    if lengthened(revision_record(item, claim.revision), fix) == set(fix):
        return [Defect.MISSING_VARIANT.value]
    # In a translation, it may only have been mistranslated.
    return [Defect.WRONG_KEY.value] if applies_fix and not item.original_id else []


def _repeated(stored: Verdict, sent: Verdict) -> Verdict:
    stated = ("decision", "defects", "confirmed", "note", "fix")
    if any(getattr(stored, name) != getattr(sent, name) for name in stated):
        raise Conflict(_("Your verdict on this is already stored, and cannot be changed."))
    return stored


def _validate(claim: Claim, item: Item, verdict: Verdict) -> None:
    if is_blind(claim):
        raise ValidationError({"choice": _("Answer the question yourself before you give a verdict.")})
    if verdict.decision not in Decision.values:
        raise ValidationError({"decision": _("Choose approve, revise or reject.")})
    if unknown := set(verdict.defects) - set(defects_of(item.item_kind, item.item_format)):
        raise ValidationError({"defects": _("Unknown defect code: %s.") % ", ".join(sorted(unknown))})
    if verdict.fix and verdict.decision != Decision.REVISE:
        raise ValidationError({"fix": _("You changed the text. To send your fix, ask for changes.")})
    if verdict.decision != Decision.APPROVE:
        if not (verdict.defects or verdict.note.strip() or verdict.fix):
            raise ValidationError({"defects": _("Tick what is wrong, or write a note for the author.")})
    elif verdict.defects:
        raise ValidationError(
            {"defects": _("You marked a defect. Untick it to approve, or ask for changes.")}
        )
    elif claim.answered_right is False and not verdict.note.strip():
        raise ValidationError({"note": _("Your answer differed from the key. Say why the key is right.")})
