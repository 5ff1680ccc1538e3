"""A newcomer's quiz: which questions it asks, and how it went."""

from collections import Counter
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from annotation import access
from annotation.activity.events import record_event
from annotation.core.answer_formats import LONG_ANSWER
from annotation.families.knowing import outer_family, worked_on_by
from annotation.models import Item, Membership, Project, Role, State, User, Verb
from annotation.people import team
from annotation.projects.configuration import require_key
from review.models import Claim
from review.models.claims import blind_hit

STAGE = "qualification"
LENGTH = 5
ROLES = (Role.ANNOTATOR, Role.VALIDATOR)


class QuizResult(NamedTuple):
    total: int
    answered: int
    right: int

    def failed(self, percent: int) -> bool:
        return self.answered >= self.total > 0 and 100 * self.right < percent * self.total


def is_trainee(member: access.Member) -> bool:
    return any(m.role in ROLES and m.status == Membership.Status.TRAINEE for m in member.memberships)


def questions(user: User, project: Project) -> QuerySet[Item]:
    return Item.objects.filter(pk__in=_askable(project, [user.pk]).values("pk"))


def subject(user: User, project: Project) -> str:
    return _subjects(project, [user.pk])[user.pk]


def attempt(user: User, project: Project) -> QuerySet[Claim]:
    return Claim.objects.filter(user=user, project=project, stage=STAGE, subject=subject(user, project))


def quiz_result(user: User, project: Project) -> QuizResult:
    return quiz_results(project, [user.pk])[user.pk]


def quiz_results(project: Project, user_ids: list[int]) -> dict[int, QuizResult]:
    """Of each person's latest attempt. `total` is 0 where their countries have no clean gold items."""
    subjects = _subjects(project, user_ids).values()
    done = Claim.objects.filter(
        user__in=user_ids, project=project, stage=STAGE, subject__in=subjects, status=Claim.Status.DONE
    )
    marks: dict[int, list[bool]] = {pk: [] for pk in user_ids}
    unasked = set(_askable(project, user_ids).values_list(F("asked"), "pk"))
    for user, item, choice, key, matched in done.values_list(
        "user", "revision__item", "choice", "revision__answer_index", "matched"
    ):
        marks[user].append(bool(blind_hit(choice, key, matched)))
        unasked.discard((user, item))
    left = Counter(user for user, _item in unasked)
    return {
        user: QuizResult(min(LENGTH, len(given) + left[user]), len(given), sum(given))
        for user, given in marks.items()
    }


@transaction.atomic
def restart_quiz(actor: User, user: User, project: Project) -> None:
    """Grant a new attempt, which asks unseen questions first. Earlier answers stay on record."""
    require_key(team.require_director(actor, project, user).project)
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if attempt(user, project).exists():
        record_event(actor, project, Verb.QUIZ_RESTARTED, user=user.pk)


def _askable(project: Project, user_ids: list[int]) -> QuerySet[Item, Any]:
    """A row for each question and each person, `asked`, whose quiz may hold it."""
    clean = project.items.filter(
        locale__memberships__user__in=user_ids,
        locale__memberships__role__in=ROLES,
        state=State.APPROVED,
        gold__defect="",
        gold__retired=False,
    )
    # Nobody is there to grade a long answer.
    pairs = clean.exclude(format=LONG_ANSWER.code).annotate(asked=F("locale__memberships__user"))
    return pairs.filter(~Exists(outer_family().filter(worked_on_by(OuterRef("asked")))))


def _subjects(project: Project, user_ids: list[int]) -> dict[int, str]:
    events = project.events.filter(item=None, verb=Verb.QUIZ_RESTARTED)
    restarts = Counter(data["user"] for data in events.values_list("data", flat=True))
    return {pk: f"{pk}.{restarts[pk]}" for pk in user_ids}
