"""An audit's disagreements wait in the one queue of adjudication, and end as the audit's other items do."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation import access
from annotation.items.lineage import lineages
from annotation.models import Item, Membership, Role, User
from evaluation.audit.models import STAGE, SUBJECT_PREFIX, Audit, AuditItem, audit_id
from review.models import Claim, Verdict
from review.quality.results import SPOT_CHECK
from review.stages import base
from review.stages.adjudication import Adjudication


def _in_disputed_audit() -> Exists:
    """For claims."""
    rows = AuditItem.objects.filter(status=AuditItem.Status.DISPUTED, pin__item=OuterRef("revision__item"))
    return Exists(rows)


class AdjudicationWithAudits(Adjudication):
    """For an audit's dispute, the subject is the audit and then the round. Its spot check may be a party."""

    heard = (*Adjudication.heard, STAGE)
    evidence_template = "audit/briefing.html"

    def candidates(self, member: access.Member) -> QuerySet[Item]:
        own = base.verdict_claims(SPOT_CHECK).filter(base.claimed_by(member.user.pk), _in_disputed_audit())
        return super().candidates(member).filter(~Exists(own.filter(revision__item=OuterRef("pk"))))

    def takers(self) -> QuerySet[Membership]:
        given = base.family_verdicts(*self.heard, SPOT_CHECK)
        return base.eligible(Role.ANALYST, given.filter(~Q(stage=SPOT_CHECK) | _in_disputed_audit()))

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
        from evaluation.audit.outcomes.findings import checks

        if not self.applies_fix(claim):
            return super().verdicts_in_dispute(claim)
        audit = Audit.objects.get(pk=audit_id(claim.subject))
        given = Q(claim__stage=STAGE, claim__subject=audit.subject) | Q(pk__in=checks(audit).values("pk"))
        return Verdict.objects.filter(given, claim__revision__item=claim.revision.item_id)

    def briefing(self, claim: Claim, item: Item) -> dict[str, Any]:
        from evaluation.audit.briefing import briefing

        return super().briefing(claim, item) | (briefing(claim, item) if self.applies_fix(claim) else {})

    def settle(self, actor: User, item: Item, verdict: Verdict) -> None:
        from evaluation.audit.settling import end_dispute

        if self.applies_fix(verdict.claim):
            end_dispute(actor, item, verdict)
        else:
            super().settle(actor, item, verdict)
