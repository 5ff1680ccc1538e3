"""Validators rate replies, or grade typed answers, by claims. A claim's subject is the id of a case."""

from typing import Any

from django.db.models import CharField, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Cast
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.core.records import Record
from annotation.families.knowing import outer_family, worked_on_by
from annotation.models import Item, Membership, Project, Role
from evaluation.baseline import rater_variant
from evaluation.judging.core.labels import FOR_PEOPLE
from evaluation.judging.models import Case
from exports.formats.reply_reader import without_reasoning
from review.models import Activity, Claim
from review.stages import base

STAGE = "reply_rating"
SKIPPED = Q(status=Claim.Status.SKIPPED)


class ReplyRating(base.Stage):
    """Escalated and audited replies come mixed, and look the same. Nothing here reads a vote."""

    name = STAGE
    label = gettext_lazy("Rating replies")
    invitation = gettext_lazy("Rate the next reply")
    roles = (Role.VALIDATOR,)
    activity = Activity.OTHER_REVIEW
    blind = False
    decisions = {}
    screen = "rate_reply"
    skippable = True

    def waiting(self, member: access.Member) -> int:
        return _free(member).count()

    def candidates(self, member: access.Member) -> QuerySet[Item]:
        return Item.objects.filter(pk__in=_free(member).values("pin__item"))

    def lock_next(self, member: access.Member, passed: list[int]) -> Item | None:
        """The order is that of the replies. Sorting items by their first reply takes quadratic time."""
        queue = _free(member).exclude(pin__item__in=passed).order_by("ticket", "pk")
        for pk in queue.values_list("pin__item", flat=True):
            for item in base.first_free(Item.objects.filter(pk=pk), []):
                return item
        return None

    def seats(self, member: access.Member, item: Item) -> list[base.Seat]:
        free = _free(member).filter(pin__item=item).order_by("ticket")
        return [base.Seat(revision, str(pk), 0) for pk, revision in free.values_list("pk", "pin__revision")]

    def is_current(self, member: access.Member, claim: Claim, item: Item) -> bool:
        return _within_reach(member).filter(pk=int(claim.subject)).exists()

    def briefing(self, claim: Claim, item: Item) -> dict[str, Any]:
        case = case_of(claim)
        if case.judging.grades:
            # The same for a model's answer and a rater's.
            return {"language": case.reply.language, "response": without_reasoning(case.reply.reply)}
        record = Record.from_dict(case.pin.record).as_dict()
        return {
            "language": case.reply.language,
            "prompt": case.reply.prompt,
            "response": case.reply.reply,
            "outcome": case.reply.outcome,
            **{name: record[name] for name in ("category", "norm", "norm_en", "good_reply", "good_reply_en")},
        }

    def unstaffed(self, project: Project) -> QuerySet[Item]:
        active = Membership.objects.filter(project=project, status=Membership.Status.ACTIVE)
        user = OuterRef("user")
        subject = Cast(OuterRef(OuterRef("pk")), CharField())
        able = active.filter(
            ~Q(user__in=active.filter(role__in=[Role.ADMIN, Role.ANALYST]).values("user")),
            ~Exists(outer_family("pin__item", depth=2).filter(worked_on_by(user))),
            ~Exists(Claim.objects.filter(SKIPPED, stage=STAGE, subject=subject, user=user)),
            role=Role.VALIDATOR,
            locale=OuterRef("pin__item__locale"),
            user__is_active=True,
        )
        return Item.objects.filter(pk__in=unrated(project).filter(~Exists(able)).values("pin__item"))

    def why_empty(self, member: access.Member) -> str:
        if member.browses_all:
            return _("Admins and analysts can read the judges' ratings, so they are not asked for their own.")
        if _within_reach(member).exists():
            return _("The replies that are left answer your own prompts, were skipped, or are being rated.")
        return _("No reply waits for a rating in your country.")


def case_of(claim: Claim) -> Case:
    return Case.objects.select_related("reply", "pin", "judging__run", "judging__release").get(
        pk=int(claim.subject)
    )


def unrated(project: Project) -> QuerySet[Case]:
    wanted = Case.objects.filter(gated__route__in=FOR_PEOPLE, rating=None, pin__taken_down=False)
    return wanted.filter(judging__release__project=project, judging__paused=False)


def _within_reach(member: access.Member) -> QuerySet[Case]:
    locales = [] if member.browses_all else member.locale_ids(Role.VALIDATOR)
    near = unrated(member.project).filter(pin__item__locale__in=locales)
    return near.exclude(reply__variant=rater_variant(member.user.pk))


def _free(member: access.Member) -> QuerySet[Case]:
    """A reply can be hard to read, so one that a person skipped is never offered to them again."""
    seat = {
        "revision": OuterRef("pin__revision"),
        "stage": STAGE,
        "subject": Cast(OuterRef("pk"), CharField()),
    }
    taken = Claim.objects.filter(base.held() | (SKIPPED & Q(user=member.user)), **seat)
    own = Exists(outer_family("pin__item").filter(worked_on_by(member.user)))
    return _within_reach(member).filter(~Exists(taken)).exclude(own)
