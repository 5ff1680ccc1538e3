"""An audit's disagreements wait in the one queue of adjudication, and end as the audit's other items do."""

from typing import Any

from django.db.models import QuerySet

from annotation.items.lineage import lineages
from annotation.models import Item, User
from evaluation.audit.models import STAGE, SUBJECT_PREFIX, AuditItem, audit_id
from review.models import Claim, Verdict
from review.stages import base
from review.stages.adjudication import Adjudication


class AdjudicationWithAudits(Adjudication):
    """For an audit's dispute, the subject is the audit and then the round."""

    heard = (*Adjudication.heard, STAGE)
    evidence_template = "audit/briefing.html"

    def subject_of(self, item: Item) -> str:
        # Once an admin has had the item rewritten, its dispute is no longer about what was released.
        disputed = AuditItem.objects.filter(
            status=AuditItem.Status.DISPUTED,
            pin__item=item,
            pin__revision__in=lineages([item.revision_id or 0]),
        )
        row = disputed.select_related("audit").last()
        return f"{row.audit.subject}-{item.round}" if row else super().subject_of(item)

    def applies_fix(self, claim: Claim) -> bool:
        return claim.subject.startswith(SUBJECT_PREFIX)

    def verdicts_in_dispute(self, claim: Claim) -> QuerySet[Verdict]:
        if not self.applies_fix(claim):
            return super().verdicts_in_dispute(claim)
        subject = f"{SUBJECT_PREFIX}{audit_id(claim.subject)}"
        given = base.verdict_claims(STAGE).filter(revision__item=claim.revision.item_id, subject=subject)
        return Verdict.objects.filter(claim__in=given)

    def briefing(self, claim: Claim, item: Item) -> dict[str, Any]:
        from evaluation.audit.briefing import briefing

        return super().briefing(claim, item) | (briefing(claim, item) if self.applies_fix(claim) else {})

    def settle(self, actor: User, item: Item, verdict: Verdict) -> None:
        from evaluation.audit.settling import end_dispute

        if self.applies_fix(verdict.claim):
            end_dispute(actor, item, verdict)
        else:
            super().settle(actor, item, verdict)
