"""Validators and analysts take a release's items, most doubtful first, on the claim mechanism."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.core.kinds import Kind
from annotation.models import Item, Project, Role, User
from annotation.models.items import Seal
from evaluation.audit import queries, staffing
from evaluation.audit.models import STAGE
from exports.models import ReleaseItem
from review.models import Activity, Claim, Decision, Verdict
from review.stages import base


class AuditStage(base.Stage):
    """The subject is the audit. What needs NumPy is imported when used, because every command loads this."""

    name = STAGE
    label = gettext_lazy("Audit")
    invitation = gettext_lazy("Audit the next question")
    roles = (Role.VALIDATOR, Role.ANALYST)
    activity = Activity.OTHER_REVIEW
    edits = True
    decisions = {
        Decision.REJECT: base.DecisionLabels(gettext_lazy("Remove it"), gettext_lazy("Marked for removal.")),
        Decision.REVISE: base.DecisionLabels(
            gettext_lazy("It has a defect"), gettext_lazy("Marked as defective.")
        ),
        Decision.APPROVE: base.DecisionLabels(gettext_lazy("It is sound"), gettext_lazy("Marked as sound.")),
    }
    evidence_template = "audit/briefing.html"

    def suits(self, kind: Kind) -> bool:
        return kind.has_key

    def applies_fix(self, claim: Claim) -> bool:
        return True

    def candidates(self, member: access.Member) -> QuerySet[Item]:
        if not (audit := queries.open_in(member.project.pk)):
            return Item.objects.none()
        released = ReleaseItem.objects.filter(release=audit.release).values("item")
        return self._free(member, audit).filter(pk__in=released)

    def lock_next(self, member: access.Member, passed: list[int]) -> Item | None:
        if not (audit := queries.open_in(member.project.pk)):
            return None
        for chunk in queries.stored_order(audit):
            free = set(self._free(member, audit).filter(pk__in=chunk).values_list("pk", flat=True))
            for pk in (pk for pk in chunk if pk in free and pk not in passed):
                for item in base.first_free(Item.objects.filter(pk=pk), []):
                    return item
        return None

    def seats(self, member: access.Member, item: Item) -> list[base.Seat]:
        audit = queries.open_in(member.project.pk)
        # A verdict may have settled it between the queue's query and the lock.
        if not (audit and queries.wanted(audit).filter(pk=item.pk).exists()):
            return []
        given = base.verdict_claims(STAGE).filter(revision__item=item, subject=audit.subject).count()
        count = max(member.project.quorum, given + 1)
        return [base.Seat(item.revision_id or 0, audit.subject, number) for number in range(count)]

    def is_current(self, member: access.Member, claim: Claim, item: Item) -> bool:
        audit = queries.open_in(member.project.pk)
        if not audit or claim.subject != audit.subject:
            return False
        # A review in progress counts even if a spot check has drawn its item since.
        return queries.undecided(audit).filter(self._in_reach(member), pk=item.pk).exists()

    def briefing(self, claim: Claim, item: Item) -> dict[str, Any]:
        from evaluation.audit.briefing import briefing

        return briefing(claim, item)

    def settle(self, actor: User, item: Item, verdict: Verdict) -> None:
        from evaluation.audit.settling import count_verdict

        count_verdict(actor, item, verdict)

    def unstaffed(self, project: Project) -> QuerySet[Item]:
        audit = queries.open_in(project.pk)
        return staffing.unstaffed(project, audit) if audit else Item.objects.none()

    def secret_claims(self, project: Project) -> QuerySet[Claim]:
        if not (audit := queries.open_in(project.pk)):
            return Claim.objects.none()
        waiting = queries.undecided(audit).filter(pk=OuterRef("revision__item"))
        return Claim.objects.filter(Exists(waiting), project=project, stage=STAGE, subject=audit.subject)

    def why_empty(self, member: access.Member) -> str:
        if not (audit := queries.open_in(member.project.pk)):
            return _("No audit is open. An admin or an analyst opens one from a release's results.")
        if queries.wanted(audit).filter(self._in_reach(member), project=member.project).exists():
            return _("What is left is with someone else, or you wrote it, skipped it or have seen its key.")
        return _("The audit has nothing left for you.")

    def _free(self, member: access.Member, audit: queries.OpenAudit) -> QuerySet[Item]:
        free = queries.free_for(audit, member.user.pk, member.project.quorum).filter(self._in_reach(member))
        # Building the query of what is sealed takes half as long as the rest of a claim.
        sealed = member.has(Role.ANALYST) and Seal.objects.exists()
        return free.exclude(pk__in=access.sealed_from(member)) if sealed else free

    def _in_reach(self, member: access.Member) -> Q:
        return Q() if member.has(Role.ANALYST) else Q(locale__in=member.locale_ids(Role.VALIDATOR))
