"""The verdicts of an audit's spot check settle its items, and their fixes are applied."""

from annotation.families.holding import family_faults, hold_family
from annotation.families.reviewing import translated_revision
from annotation.models import Item, User
from annotation.models.items import Seal
from evaluation.audit.models import Audit
from review.models import Claim, Sample, Verdict
from review.quality.results import AUDIT
from review.stages.spot_check import SpotCheck


def _audited_release(claim: Claim) -> str:
    """Its name, or "" in any other spot check."""
    return str(Sample.objects.values_list("limits", flat=True).get(pk=int(claim.subject)).get(AUDIT, ""))


class SpotCheckWithAudits(SpotCheck):
    """It shows no votes, so that the check does not share the models' blind spots."""

    def applies_fix(self, claim: Claim) -> bool:
        return bool(_audited_release(claim))

    def settle(self, actor: User, item: Item, verdict: Verdict) -> None:
        from evaluation.audit.settling import count_check

        claim = verdict.claim
        if not (name := _audited_release(claim)):
            super().settle(actor, item, verdict)
            return
        audit = Audit.objects.get(release__project=item.project_id, release__name=name)
        if count_check(actor, item, audit, verdict):
            Seal.objects.filter(item=item, subject=claim.subject).delete()
            return
        # It is no longer as released, so the fault takes the usual way.
        faults = family_faults(verdict.defects) if item.original_id else []
        translated = translated_revision(item, claim.revision) if faults else None
        super().settle(actor, item, verdict)
        if faults:
            hold_family(actor, item, faults, verdict.note, translated)
