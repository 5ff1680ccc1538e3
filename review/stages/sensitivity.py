"""An analyst decides whether a flagged or sensitive item may be released."""

from typing import Any

from django.db.models import Exists, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.activity.events import record_event
from annotation.items.states import move
from annotation.models import Item, Membership, Phase, Project, Role, State, User, Verb
from review.models import Activity, Claim, Clearance, Decision, Flag, Gold, Verdict
from review.quality.gold import retire_gold
from review.quality.sensitivity import sensitive_terms, uncleared
from review.stages import base
from review.stages.outcomes import told


class Sensitivity(base.Stage):
    """The subject is the item's round and its number of flags, so a new flag needs a new review."""

    name = "sensitivity"
    label = gettext_lazy("Sensitivity review")
    invitation = gettext_lazy("Review the next sensitive item")
    roles = (Role.ANALYST,)
    activity = Activity.OTHER_REVIEW
    blind = False
    briefing_template = "review/concerns.html"
    decisions = {
        Decision.REJECT: base.DecisionLabels(gettext_lazy("Withdraw"), gettext_lazy("Withdrawn.")),
        Decision.REVISE: base.Stage.decisions[Decision.REVISE],
        Decision.APPROVE: base.DecisionLabels(gettext_lazy("Clear it"), gettext_lazy("Cleared.")),
    }

    def decisions_on(self, item: Item) -> dict[str, base.DecisionLabels]:
        """A gold item never goes back to its author."""
        barred = Decision.REVISE if item.phase == Phase.GOLD else None
        return {decision: labels for decision, labels in self.decisions.items() if decision != barred}

    def candidates(self, member: access.Member) -> QuerySet[Item]:
        free = (
            self.pending(member.project)
            .exclude(base.written_by(member.user))
            .exclude(pk__in=access.sealed_from(member))
            .filter(~base.being_reviewed(self.name))
        )
        return base.skipped_last(free, member.user, self.name, "state_since", "pk")

    def seats(self, member: access.Member, item: Item) -> list[base.Seat]:
        return [base.Seat(item.revision_id or 0, self._subject(item), 0)]

    def is_current(self, member: access.Member, claim: Claim, item: Item) -> bool:
        return (
            item.state in (State.APPROVED, State.IN_REVIEW)
            and claim.subject == self._subject(item)
            and not access.sealed_from(member).filter(pk=item.pk).exists()
        )

    def briefing(self, claim: Claim, item: Item) -> dict[str, Any]:
        flags = item.flags.select_related("raised_by").order_by("pk")
        return {
            "terms": sensitive_terms(item),
            "flags": [{"by": str(flag.raised_by), "note": flag.note} for flag in flags],
            "gold": Gold.objects.filter(item=item).values("defect", "planted").first(),
        }

    def settle(self, actor: User, item: Item, verdict: Verdict) -> None:
        if verdict.decision == Decision.APPROVE:
            # Counting again could clear, unread, a flag that has just come from a copy of a gold item.
            flags = verdict.claim.subject.split(".")[1]
            Clearance.objects.create(revision_id=verdict.claim.revision_id, flags=int(flags))
            record_event(actor, item, Verb.CLEARED, **told(verdict))
        elif verdict.decision == Decision.REVISE and item.phase != Phase.GOLD:
            move(actor, item, State.CHANGES_REQUESTED, Verb.REOPENED, **told(verdict))
        else:
            move(actor, item, State.WITHDRAWN, Verb.WITHDRAWN, **told(verdict))
            if item.phase == Phase.GOLD:
                retire_gold(actor, item)

    def takers(self) -> QuerySet[Membership]:
        """For a subquery: who may clear the outer item."""
        return base.eligible(Role.ANALYST)

    def unstaffed(self, project: Project) -> QuerySet[Item]:
        return self.pending(project).filter(~Exists(self.takers()))

    def why_empty(self, member: access.Member) -> str:
        if self.pending(member.project).exists():
            return _("What waits is with another analyst, in an open spot check, or your own work.")
        return _("Nothing waits. Items come here when flagged, or when approved with a sensitive term.")

    def pending(self, project: Project) -> QuerySet[Item]:
        """A sensitive term can wait for approval, after which the text is final. A flag cannot."""
        flagged = Q(state__in=[State.APPROVED, State.IN_REVIEW], pk__in=Flag.objects.values("item"))
        ready = Q(state=State.APPROVED, phase=Phase.MAIN) | flagged
        return uncleared(Item.objects.filter(ready, project=project), project)

    def _subject(self, item: Item) -> str:
        flags = item.flags.count()
        # An amendment that adds a sensitive term asks again in the same round.
        cleared = Clearance.objects.filter(revision__item=item, flags=flags).count()
        return f"{item.round}.{flags}" + (f".{cleared}" if cleared else "")
