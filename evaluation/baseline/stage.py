"""Raters answer on the claim mechanism: blind, with no verdict."""

from typing import Any

from django.db.models import CharField, Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Cast, Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.families.knowing import outer_family
from annotation.models import Item, Project, Reveal, Role
from evaluation.baseline import STAGE
from evaluation.models import Baseline, BaselineItem
from review.models import Activity, Claim
from review.pay.ledger import credit
from review.stages import base


class HumanBaseline(base.Stage):
    """A rater answers the revision that was released, whatever has become of the item since."""

    name = STAGE
    label = gettext_lazy("Human baseline")
    invitation = gettext_lazy("Answer the next question")
    roles = (Role.RATER,)
    activity = Activity.OTHER_REVIEW
    decisions = {}
    # Models get no feedback either, and a passage holds the keys of later questions.
    shows_key = False

    def candidates(self, member: access.Member) -> QuerySet[Item]:
        if member.browses_all:
            return Item.objects.none()
        wanted = wanting(member.project)
        place = Subquery(wanted.filter(pin__item=OuterRef("pk")).order_by("pk").values("pk")[:1])
        own = Claim.objects.filter(~Q(stage=STAGE) | base.held(), user=member.user)
        met = Exists(own.filter(revision__item__in=outer_family(depth=2)))
        items = Item.objects.filter(pk__in=wanted.values("pin__item"))
        if locales := member.locale_ids(Role.RATER):
            items = items.filter(locale__in=locales)
        return items.exclude(_known(member)).exclude(met).alias(place=place).order_by("place")

    def seats(self, member: access.Member, item: Item) -> list[base.Seat]:
        drawn = _open(member.project).filter(pin__item=item).order_by("pk")
        return [
            base.Seat(revision, str(baseline), number)
            for revision, baseline, raters in drawn.values_list(
                "pin__revision", "baseline", "baseline__raters"
            )
            for number in range(raters)
        ]

    def is_current(self, member: access.Member, claim: Claim, item: Item) -> bool:
        return (
            not member.browses_all
            and _open(member.project).filter(baseline=int(claim.subject), pin__item=item).exists()
            and not Item.objects.filter(_known(member), pk=item.pk).exists()
        )

    def shows_passage(self, claim: Claim) -> bool:
        """As it was for the models, whatever the project has said since."""
        return (
            Baseline.objects.select_related("release").get(pk=int(claim.subject)).release.passage_in_question
        )

    def after_answer(self, claim: Claim, item: Item) -> None:
        """Right or wrong, it pays the same."""
        credit(f"baseline:{claim.pk}", claim.user_id, item, self.activity)

    def why_empty(self, member: access.Member) -> str:
        if member.browses_all:
            return _("Admins and analysts can read every key, so they are not asked.")
        if wanting(member.project).exists():
            return _("You have seen every question that still needs a rater. Thank you.")
        return _("No question needs a rater now. An admin or an analyst draws them from a release.")


def _open(project: Project) -> QuerySet[BaselineItem]:
    return BaselineItem.objects.filter(
        baseline__release__project=project, baseline__closed=False, pin__taken_down=False
    )


def wanting(project: Project) -> QuerySet[Any]:
    """Drawn questions that need more raters. `seats_left` is how many."""
    subject = Cast(OuterRef("baseline"), CharField())
    claims = Claim.objects.filter(
        base.held(), stage=STAGE, subject=subject, revision=OuterRef("pin__revision")
    )
    taken = Subquery(claims.order_by().values("revision").annotate(n=Count("pk")).values("n"))
    return (
        _open(project)
        .annotate(seats_left=F("baseline__raters") - Coalesce(taken, 0))
        .filter(seats_left__gt=0)
    )


def _known(member: access.Member) -> Q:
    """A passage holds the keys of all its questions. It comes with any key, and annotators read it."""
    related = Q(item__in=outer_family(depth=2)) | Q(item__copy_of__in=outer_family(depth=2))
    reveals = Reveal.objects.filter(user=member.user)
    read = reveals.exclude(item__source=None).exclude(item__source__passage="").values("item__source")
    return (
        base.written_by(member.user)
        | Q(Exists(reveals.filter(related)))
        | Q(source__in=read)
        | Q(locale__in=member.writing_locale_ids)
        | Q(source__locale__in=member.writing_locale_ids)
    )
