"""An analyst checks the drawn items of every open sample, blind."""

from django.db.models import CharField, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Cast
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.activity.events import record_event
from annotation.items.objections import raise_objection
from annotation.models import Item, Phase, Project, Role, State, User, Verb
from annotation.models.items import Seal
from review.models import Activity, Claim, Decision, SampleItem, Verdict
from review.quality.gold import retire_gold
from review.quality.results import taken_down
from review.stages import base
from review.stages.outcomes import blames_only_original, told

VALIDATING = ("validation", "adjudication")


def beyond_every_analyst() -> Q:
    """Items that each analyst, if there is one, wrote, validated or adjudicated."""
    validated = base.family_verdicts(*VALIDATING)
    return ~Q(base.someone_eligible(Role.ANALYST, validated))


def unseal_taken_down(project: Project) -> None:
    """Nobody will be asked for these keys."""
    lost = SampleItem.objects.filter(taken_down(), sample__project=project)
    for sample, item in lost.values_list("sample", "item"):
        Seal.objects.filter(item=item, subject=str(sample)).delete()


class SpotCheck(base.Stage):
    """The subject is the sample. The drawn revision is checked, whatever has become of its item since."""

    name = "spot_check"
    label = gettext_lazy("Spot check")
    invitation = gettext_lazy("Check the next sampled item")
    roles = (Role.ANALYST,)
    activity = Activity.OTHER_REVIEW
    decisions = {
        Decision.REVISE: base.DecisionLabels(
            gettext_lazy("It has a defect"), gettext_lazy("Counted as defective.")
        ),
        Decision.APPROVE: base.DecisionLabels(gettext_lazy("It is sound"), gettext_lazy("Counted as sound.")),
    }

    def candidates(self, member: access.Member) -> QuerySet[Item]:
        free = self._drawn(member.project, without=base.held())
        items = (
            Item.objects.filter(pk__in=free.values("item"))
            .exclude(base.written_by(member.user))
            .filter(~base.judged_by(member.user, *VALIDATING))
            .alias(place=Subquery(free.filter(item=OuterRef("pk")).order_by("pk").values("pk")[:1]))
        )
        return base.skipped_last(items, member.user, self.name, "place")

    def seats(self, member: access.Member, item: Item) -> list[base.Seat]:
        draws = self._drawn(member.project, without=base.held()).filter(item=item).order_by("pk")
        return [base.Seat(draw.revision_id, str(draw.sample_id), 0) for draw in draws]

    def is_current(self, member: access.Member, claim: Claim, item: Item) -> bool:
        return self._open(member.project).filter(sample=int(claim.subject), item=item).exists()

    def after_answer(self, claim: Claim, item: Item) -> None:
        Seal.objects.filter(item=item, subject=claim.subject).update(opened_for=claim.user)

    def settle(self, actor: User, item: Item, verdict: Verdict) -> None:
        claim = verdict.claim
        Seal.objects.filter(item=item, subject=claim.subject).delete()
        data = {"sample": int(claim.subject), "checked_revision": claim.revision.number, **told(verdict)}
        as_drawn = item.revision and item.revision.reviewed_id == claim.revision.reviewed_id
        if verdict.decision == Decision.APPROVE:
            record_event(actor, item, Verb.SPOT_CHECKED, **data)
        elif item.phase == Phase.GOLD:
            record_event(actor, item, Verb.OBJECTED, **data)
            if as_drawn:
                retire_gold(actor, item)
        elif blames_only_original(item, verdict):
            record_event(actor, item, Verb.OBJECTED, **data)
        else:
            # A later revision may have mended the defect, which is for a validator to say.
            raise_objection(actor, item, State.CHANGES_REQUESTED if as_drawn else State.IN_REVIEW, **data)

    def result_url(self, claim: Claim) -> str:
        unchecked = self._unchecked(claim.project).filter(sample=int(claim.subject))
        return "" if unchecked.exists() else reverse("sample", args=[int(claim.subject)])

    def unstaffed(self, project: Project) -> QuerySet[Item]:
        waiting = Item.objects.filter(pk__in=self._unchecked(project).values("item"))
        return waiting.filter(beyond_every_analyst())

    def why_empty(self, member: access.Member) -> str:
        if self._unchecked(member.project).exists():
            return _("The unchecked items are with another analyst, or you wrote or validated them.")
        return _("No spot check is open. Draw one on the quality page.")

    def _unchecked(self, project: Project) -> QuerySet[SampleItem]:
        return self._drawn(project, without=Q(status=Claim.Status.DONE))

    def _drawn(self, project: Project, without: Q) -> QuerySet[SampleItem]:
        claims = Claim.objects.filter(
            without,
            revision=OuterRef("revision"),
            stage=self.name,
            subject=Cast(OuterRef("sample"), CharField()),
        )
        return self._open(project).filter(~Exists(claims))

    def _open(self, project: Project) -> QuerySet[SampleItem]:
        drawn = SampleItem.objects.filter(sample__project=project, sample__purpose=self.name)
        return drawn.filter(~taken_down(), sample__ending=None)
