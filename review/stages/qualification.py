"""The newcomer's quiz: a few clean gold items, answered blind, with no verdict and no pay."""

from django.db.models import Exists, F, QuerySet
from django.db.models.lookups import In
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.core.answer_formats import FORMATS
from annotation.families.knowing import outer_family, seen_by
from annotation.models import Item, Role
from review.models import Claim
from review.onboarding.activation import activate_if_ready
from review.quality import quiz
from review.stages import base


class Qualification(base.Stage):
    """The subject is the person and their attempt, so that trainees never compete for a seat."""

    name = quiz.STAGE
    label = gettext_lazy("Quiz")
    invitation = gettext_lazy("Answer the next quiz question")
    roles = (Role.ANNOTATOR, Role.VALIDATOR)
    decisions = {}

    def admit(self, member: access.Member) -> access.Member:
        return member if quiz.is_trainee(member) else super().admit(member)

    def candidates(self, member: access.Member) -> QuerySet[Item]:
        if not self._left(member):
            return Item.objects.none()
        asked = quiz.attempt(member.user, member.project).filter(base.held()).values("revision__item")
        seen = Exists(outer_family().filter(seen_by(member.user)))
        # A right answer that is not on the list would count against them, so typed ones come last.
        typed = In(F("format"), [code for code, each in FORMATS.items() if not each.has_options])
        return (
            quiz.questions(member.user, member.project)
            .exclude(pk__in=asked)
            .order_by(seen, typed, "public_id")
        )

    def waiting(self, member: access.Member) -> int:
        left = self._left(member)
        return left and left - quiz.attempt(member.user, member.project).filter(base.leased()).count()

    def seats(self, member: access.Member, item: Item) -> list[base.Seat]:
        return [base.Seat(item.revision_id or 0, quiz.subject(member.user, member.project), 0)]

    def is_current(self, member: access.Member, claim: Claim, item: Item) -> bool:
        return claim.subject == quiz.subject(member.user, member.project)

    def after_answer(self, claim: Claim, item: Item) -> None:
        activate_if_ready(claim.user, item.project, claim.user)

    def why_empty(self, member: access.Member) -> str:
        total, answered, right = quiz.quiz_result(member.user, member.project)
        if answered:
            return _("The quiz is done: %(right)d of %(total)d right.") % {"right": right, "total": answered}
        return _("The quiz is for newcomers.") if total else _("Your country has no quiz questions yet.")

    def _left(self, member: access.Member) -> int:
        if not quiz.is_trainee(member):
            return 0
        result = quiz.quiz_result(member.user, member.project)
        return result.total - result.answered
