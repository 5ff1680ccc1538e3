"""An analyst settles a disagreement or an appeal, with every verdict in view."""

from typing import Any

from django.db.models import Exists, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.activity.notices import notify
from annotation.core.records import LETTERS
from annotation.items.lineage import lineages
from annotation.items.objections import open_objections
from annotation.models import Item, Membership, Notice, Project, Role, State, User
from review.models import Activity, Claim, Dispute, Verdict
from review.models.claims import blind_hit
from review.stages import base
from review.stages.outcomes import VERBS, await_original, blames_only_original, end_round, told

STATED = ("decision", "defects", "note", "difficulty", "fix")


def _first_impression(verdict: Verdict, claim: Claim) -> dict[str, Any]:
    """The validator's blind answer or, where there is no key, what they confirmed."""
    given = verdict.claim
    if not given.is_answered:
        return {"confirmed": verdict.confirmed}
    return {
        "answer": given.typed if given.choice is None else LETTERS[given.choice],
        "answered_right": blind_hit(given.choice, claim.revision.answer_index, given.matched),
    }


class Adjudication(base.Stage):
    """The subject is the round in dispute."""

    name = "adjudication"
    label = gettext_lazy("Adjudication")
    invitation = gettext_lazy("Decide the next dispute")
    roles = (Role.ANALYST,)
    activity = Activity.OTHER_REVIEW
    edits = True
    briefing_template = "review/dispute.html"
    # The stages whose disputes it ends. Nobody decides one in which they gave a verdict.
    heard: tuple[str, ...] = ("validation",)

    def candidates(self, member: access.Member) -> QuerySet[Item]:
        free = (
            self.pending(member.project)
            .exclude(base.written_by(member.user))
            .exclude(pk__in=access.sealed_from(member))
            .filter(~base.judged_by(member.user, *self.heard), ~base.being_reviewed(self.name))
        )
        return base.skipped_last(free, member.user, self.name, "state_since", "pk")

    def seats(self, member: access.Member, item: Item) -> list[base.Seat]:
        return [base.Seat(item.revision_id or 0, self.subject_of(item), 0)]

    def subject_of(self, item: Item) -> str:
        return str(item.round)

    def verdicts_in_dispute(self, claim: Claim) -> QuerySet[Verdict]:
        return Verdict.objects.filter(
            claim__revision__in=lineages([claim.revision_id]), claim__stage="validation"
        )

    def is_current(self, member: access.Member, claim: Claim, item: Item) -> bool:
        return item.state == State.IN_REVIEW and claim.subject == self.subject_of(item)

    def briefing(self, claim: Claim, item: Item) -> dict[str, Any]:
        dispute = item.disputes.latest("round")
        numbers = set(lineages([claim.revision_id]).values_list("number", flat=True))
        return {
            "dispute": dispute.kind,
            "appeal": dispute.note,
            "objections": [
                objection.as_dict()
                for objection in open_objections(item)
                # Those are among the verdicts.
                if objection.stage != "validation" or objection.revision not in numbers
            ],
            "verdicts": [
                {
                    "validator": str(verdict.claim.user),
                    **_first_impression(verdict, claim),
                    **{name: getattr(verdict, name) for name in STATED},
                }
                for verdict in self.verdicts_in_dispute(claim).select_related("claim__user").order_by("pk")
            ],
        }

    def settle(self, actor: User, item: Item, verdict: Verdict) -> None:
        item.disputed = False
        if blames_only_original(item, verdict):
            await_original(actor, item, verdict)
            return
        end_round(actor, item, [verdict], VERBS[verdict.decision], **told(verdict))
        if item.state == State.APPROVED and item.disputes.latest("round").kind == Dispute.Kind.APPEAL:
            path = reverse("item", args=[item.public_id])
            notify(item.project_id, [item.author_id], Notice.Kind.APPEAL_UPHELD, path, item=item)

    def takers(self) -> QuerySet[Membership]:
        """For a subquery: who may decide the outer item."""
        return base.eligible(Role.ANALYST, base.family_verdicts(*self.heard))

    def unstaffed(self, project: Project) -> QuerySet[Item]:
        return self.pending(project).filter(~Exists(self.takers()))

    def why_empty(self, member: access.Member) -> str:
        if self.pending(member.project).exists():
            return _("The disputed items are with another analyst, or you wrote or validated them.")
        return _("Nothing is disputed. Items come here when validators disagree or an author appeals.")

    def pending(self, project: Project) -> QuerySet[Item]:
        ever = Item.objects.filter(pk__in=Dispute.objects.values("item"), project=project)
        return ever.filter(disputed=True, state=State.IN_REVIEW)
