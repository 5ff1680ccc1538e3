"""What an audit's verdicts do to an item. Every function takes it locked."""

from typing import Any

from django.db.models import Q
from django.utils import timezone

from annotation.activity.events import record_event
from annotation.core.answer_formats import KEY_FIELDS
from annotation.core.defects import Defect
from annotation.families.holding import family_faults, hold_family
from annotation.families.knowing import in_families
from annotation.items.mending import apply_fix
from annotation.items.states import lock_item, move
from annotation.models import Item, State, User, Verb
from evaluation.audit.models import STAGE, Audit, AuditItem, audit_id
from evaluation.audit.ordering import reorder
from exports.models import ReleaseItem
from review.models import Decision, Dispute, Verdict
from review.stages.outcomes import told

Status = AuditItem.Status
KEY = "answer_index"


def count_verdict(actor: User, item: Item, verdict: Verdict) -> None:
    row, claim = _row(item, verdict), verdict.claim
    given = list(
        Verdict.objects.filter(claim__revision__item=item, claim__stage=STAGE, claim__subject=claim.subject)
    )
    row.found_defect = 2 * sum(each.decision != Decision.APPROVE for each in given) >= len(given)
    if len(given) < item.project.quorum:
        # Nothing of the verdict, which the next reviewer could read in the item's history.
        record_event(actor, item, Verb.AUDITED, stage=STAGE)
    elif any(_finding(each) != _finding(verdict) for each in given):
        row.status, item.disputed = Status.DISPUTED, True
        move(actor, item, State.IN_REVIEW, Verb.DISPUTED)
        Dispute.objects.create(item=item, round=item.round, kind=Dispute.Kind.DISAGREEMENT)
    else:
        _decide(actor, item, row, verdict)
    row.save()
    reorder(row.audit)


def end_dispute(actor: User, item: Item, verdict: Verdict) -> None:
    row = _row(item, verdict)
    item.disputed = False
    _decide(actor, item, row, verdict)
    row.save()
    reorder(row.audit)


def _row(item: Item, verdict: Verdict) -> AuditItem:
    audit = Audit.objects.get(pk=audit_id(verdict.claim.subject))
    pin = ReleaseItem.objects.defer("line").get(release=audit.release_id, item=item)
    row = audit.items.filter(pin=pin).first() or AuditItem(audit=audit)
    row.pin = pin
    return row


def _defects(verdict: Verdict) -> list[str]:
    """Whoever corrects nothing but the key has found it wrong, even if they tick nothing."""
    return list(verdict.defects) or [Defect.WRONG_KEY.value] * (KEY in verdict.fix)


def _finding(verdict: Verdict) -> tuple[Any, ...]:
    """Fixes count too, because only what the whole quorum has seen may be applied."""
    return verdict.decision, _defects(verdict), verdict.fix


def _decide(actor: User, item: Item, row: AuditItem, verdict: Verdict) -> None:
    row.found_defect, row.decided_at = verdict.decision != Decision.APPROVE, timezone.now()
    # `verdict` marks the one that is listed among the errata.
    data: dict[str, Any] = told(verdict) | {"defects": _defects(verdict), "verdict": verdict.pk}
    if not row.found_defect:
        row.status = Status.SOUND
        if item.state == State.APPROVED:
            record_event(actor, item, Verb.AUDITED, **data)
        else:
            move(actor, item, State.APPROVED, Verb.VERDICT_APPROVE, **data)
        return
    row.status, row.defects = Status.DEFECTIVE, data["defects"]
    row.corrected_answer = _as_released(row.pin, verdict)
    if item.original_id:
        _settle_translation(actor, item, row, verdict, data)
    else:
        _settle_item(actor, item, row, verdict.fix, data, rejected=verdict.decision == Decision.REJECT)
    faults = family_faults(row.defects)
    if faults or not (item.original_id or row.defects):
        _mark_other_languages(item, row, verdict, faults)


def _settle_item(
    actor: User, item: Item, row: AuditItem, fix: dict[str, Any], data: dict[str, Any], *, rejected: bool
) -> None:
    if rejected:
        move(actor, item, State.REJECTED, Verb.VERDICT_REJECT, **data)
        return
    verb = Verb.REOPENED if item.state == State.APPROVED else Verb.VERDICT_REVISE
    if fix and _mends(fix, data["defects"]):
        record_event(actor, item, Verb.OBJECTED, **data)
        row.corrected = apply_fix(actor, item, fix, Verb.AUDIT_FIX_APPLIED)
    else:
        # Its author, or an admin, is offered the fix as after any other review.
        move(actor, item, State.CHANGES_REQUESTED, verb, **data)


def _settle_translation(
    actor: User, item: Item, row: AuditItem, verdict: Verdict, data: dict[str, Any]
) -> None:
    """A fault in the question is the original's. Its key is corrected there, and every language follows."""
    faults, words = (
        family_faults(row.defects),
        {name: new for name, new in verdict.fix.items() if name != KEY},
    )
    own = [code for code in row.defects if code not in faults]
    rejected = verdict.decision == Decision.REJECT
    if own or words or not faults:
        _settle_item(actor, item, row, words, data | {"defects": own}, rejected=rejected)
    elif item.state == State.APPROVED:
        record_event(actor, item, Verb.AUDITED, **data)
    else:
        move(actor, item, State.APPROVED, Verb.SETTLED, **data)
    if not faults:
        return
    as_read = item.original and item.original.state == State.APPROVED and not item.is_stale
    if as_read and KEY in verdict.fix and faults == [Defect.WRONG_KEY]:
        apply_fix(actor, lock_item(item.family_id), {KEY: verdict.fix[KEY]}, Verb.AUDIT_FIX_APPLIED)
        item.refresh_from_db()
        row.corrected = item.revision if item.state == State.APPROVED else None
    else:
        hold_family(actor, item, faults, verdict.note, item.translates)


def _mends(fix: dict[str, Any], defects: list[str]) -> bool:
    """A new key mends no wording, and a wrong key needs a new key or new options."""
    if set(fix) == {KEY}:
        return defects == [Defect.WRONG_KEY]
    if set(fix) <= set(KEY_FIELDS):
        return set(defects) <= {Defect.WRONG_KEY, Defect.MISSING_VARIANT, Defect.POOR_POINTS}
    return Defect.WRONG_KEY not in defects or bool({*KEY_FIELDS, "options", "options_en"} & set(fix))


def _as_released(pin: ReleaseItem, verdict: Verdict) -> int | None:
    return pin.option_order.index(str(verdict.fix[KEY])) if KEY in verdict.fix else None


def _mark_other_languages(item: Item, row: AuditItem, verdict: Verdict, faults: list[str]) -> None:
    """They share the question and its key, so nobody is asked to find the same fault again."""
    others = ReleaseItem.objects.filter(
        in_families([item.family_id], "item"), ~Q(item=item), release=row.pin.release_id, taken_down=False
    )
    for pin in others.select_related("item").defer("line"):
        other = row.audit.items.filter(pin=pin).first() or AuditItem(audit=row.audit, pin=pin)
        if other.status == Status.DISPUTED:
            continue
        if other.status != Status.DEFECTIVE:
            other.status, other.decided_at = Status.DEFECTIVE, row.decided_at
        other.defects = sorted({*other.defects, *faults})
        if KEY in verdict.fix:
            other.corrected_answer = _as_released(pin, verdict)
        if row.corrected and pin.item.state == State.APPROVED and not pin.item.is_stale:
            other.corrected_id = pin.item.revision_id
        other.save()
