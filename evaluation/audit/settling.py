"""What an audit's verdicts do to an item. Every function takes it locked."""

from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone

from annotation import access
from annotation.activity.events import record_event
from annotation.core.answer_formats import KEY_FIELDS
from annotation.core.defects import Defect
from annotation.families.holding import family_faults, hold_family
from annotation.families.knowing import in_families
from annotation.items.fixes import lengthened
from annotation.items.mending import apply_fix
from annotation.items.records import draft_record
from annotation.items.states import lock_item, move
from annotation.models import Item, State, User, Verb
from evaluation.audit import queries
from evaluation.audit.models import STAGE, Audit, AuditItem, audit_id
from evaluation.audit.ordering import reorder
from exports.models import ReleaseItem
from review.models import Decision, Dispute, Verdict
from review.stages.base import being_reviewed, verdict_claims
from review.stages.outcomes import told

Status = AuditItem.Status
KEY = "answer_index"


def count_verdict(actor: User, item: Item, verdict: Verdict) -> None:
    row = _row(item, Audit.objects.get(pk=audit_id(verdict.claim.subject)))
    given = _verdicts(item, row.audit)
    if len(given) < item.project.quorum:
        row.found_defect = _mostly_defective(given)
        # Nothing of the verdict, which the next reviewer could read in the item's history.
        record_event(actor, item, Verb.AUDITED, stage=STAGE)
    else:
        _conclude(actor, item, row, given)
    _store(row)


def count_check(actor: User, item: Item, audit: Audit, verdict: Verdict) -> bool:
    """A spot check's analyst decides alone, unless a verdict that waits for its quorum says otherwise.

    Returns False, having done nothing, if the item is no longer the audit's to settle.
    """
    scope = queries.OpenAudit(audit.pk, audit.release_id, audit.release.frozen_at)
    row = _row(item, audit)
    if queries.undecided(scope).filter(pk=item.pk).exists():
        others = [each for each in _verdicts(item, audit) if each.claim.user_id != actor.pk]
        _conclude(actor, item, row, [*others, verdict])
        _store(row)
        return True
    # As when another of its languages was settled first. The fix must not be sent back for the same fault.
    same_key = _as_released(row.pin, verdict) in (None, row.corrected_answer)
    if known := bool(verdict.defects) and set(verdict.defects) <= set(row.defects) and same_key:
        record_event(actor, item, Verb.SPOT_CHECKED, **told(verdict))
    return known


def end_dispute(actor: User, item: Item, verdict: Verdict) -> None:
    row = _row(item, Audit.objects.get(pk=audit_id(verdict.claim.subject)))
    item.disputed = False
    _decide(actor, item, row, verdict)
    _store(row)


def settle_by_lowered_quorums() -> None:
    """A chore. Where one reviewer is all there is, no further verdict would come to settle these."""
    for audit in Audit.objects.filter(closed=False).select_related("release__project"):
        given = verdict_claims(STAGE).filter(subject=audit.subject, revision__item=OuterRef("pin__item"))
        enough = given.values("subject").alias(n=Count("pk")).filter(n__gte=audit.release.project.quorum)
        begun = audit.items.filter(Exists(enough), status=Status.UNREVIEWED)
        for item_id in list(begun.values_list("pin__item", flat=True)):
            _settle_begun(audit, item_id)


@transaction.atomic
def _settle_begun(audit: Audit, item_id: int) -> None:
    item = lock_item(item_id)
    scope = queries.OpenAudit(audit.pk, audit.release_id, audit.release.frozen_at)
    # Whoever holds it will settle it, and must not lose their work.
    if not queries.wanted(scope).filter(~being_reviewed(STAGE), pk=item_id).exists():
        return
    given, row = _verdicts(item, audit), _row(item, audit)
    actor = given[-1].claim.user
    if access.projects(actor).filter(pk=item.project_id).exists():
        _conclude(actor, item, row, given)
        _store(row)


def _row(item: Item, audit: Audit) -> AuditItem:
    pin = ReleaseItem.objects.defer("line").get(release=audit.release_id, item=item)
    row = audit.items.filter(pin=pin).first() or AuditItem(audit=audit)
    row.pin = pin
    return row


def _store(row: AuditItem) -> None:
    row.save()
    reorder(row.audit)


def _verdicts(item: Item, audit: Audit) -> list[Verdict]:
    given = Verdict.objects.filter(
        claim__revision__item=item, claim__stage=STAGE, claim__subject=audit.subject
    )
    return list(given.select_related("claim").order_by("pk"))


def _mostly_defective(given: list[Verdict]) -> bool:
    return 2 * sum(each.decision != Decision.APPROVE for each in given) >= len(given)


def _finding(verdict: Verdict) -> tuple[Any, ...]:
    """Fixes count too, because only what the whole quorum has seen may be applied."""
    return verdict.decision, verdict.defects, verdict.fix


def _conclude(actor: User, item: Item, row: AuditItem, given: list[Verdict]) -> None:
    if all(_finding(each) == _finding(given[-1]) for each in given):
        _decide(actor, item, row, given[-1])
        return
    row.found_defect, row.status, item.disputed = _mostly_defective(given), Status.DISPUTED, True
    move(actor, item, State.IN_REVIEW, Verb.DISPUTED)
    Dispute.objects.create(item=item, round=item.round, kind=Dispute.Kind.DISAGREEMENT)


def _decide(actor: User, item: Item, row: AuditItem, verdict: Verdict) -> None:
    row.found_defect, row.decided_at = verdict.decision != Decision.APPROVE, timezone.now()
    # `verdict` marks the one that is listed among the errata.
    data: dict[str, Any] = told(verdict) | {"audit": row.audit_id, "verdict": verdict.pk}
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
    if fix and _mends(item, fix, data["defects"]):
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


def _mends(item: Item, fix: dict[str, Any], defects: list[str]) -> bool:
    """A new key mends no wording, and a wrong key needs a new key or new options."""
    keys = {*KEY_FIELDS, "options", "options_en"} & set(fix)
    # One more accepted answer leaves the wrong one on the list.
    if Defect.WRONG_KEY in defects and keys <= lengthened(draft_record(item), fix):
        return False
    if set(fix) == {KEY}:
        return defects == [Defect.WRONG_KEY]
    of_keys = {Defect.WRONG_KEY, Defect.MISSING_VARIANT, Defect.POOR_POINTS}
    return not set(fix) <= set(KEY_FIELDS) or set(defects) <= of_keys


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
