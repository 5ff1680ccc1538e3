"""A newcomer's quiz: which questions it asks, and how it went."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, QuerySet

from annotation import access
from annotation.activity.events import record_event
from annotation.families.knowing import outer_family, worked_on_by
from annotation.models import Item, Membership, Project, Role, State, User, Verb
from annotation.projects.configuration import require_key
from review.models import Claim

STAGE = "qualification"
LENGTH = 5
ROLES = (Role.ANNOTATOR, Role.VALIDATOR)


class QuizResult(NamedTuple):
    total: int
    answered: int
    right: int


def is_trainee(member: access.Member) -> bool:
    return any(m.role in ROLES and m.status == Membership.Status.TRAINEE for m in member.memberships)


def questions(user: User, project: Project) -> QuerySet[Item]:
    locales = Membership.objects.filter(user=user, project=project, role__in=ROLES).values("locale")
    clean = Item.objects.filter(
        locale__in=locales, state=State.APPROVED, gold__defect="", gold__retired=False
    )
    return clean.exclude(Exists(outer_family().filter(worked_on_by(user))))


def subject(user: User, project: Project) -> str:
    restarts = project.events.filter(item=None, verb=Verb.QUIZ_RESTARTED, data__user=user.pk).count()
    return f"{user.pk}.{restarts}"


def attempt(user: User, project: Project) -> QuerySet[Claim]:
    return Claim.objects.filter(user=user, project=project, stage=STAGE, subject=subject(user, project))


def quiz_result(user: User, project: Project) -> QuizResult:
    """Of the latest attempt. `total` is 0 where the person's countries have no clean gold items."""
    answered = attempt(user, project).filter(status=Claim.Status.DONE)
    answers = list(answered.values_list("choice", "revision__answer_index"))
    unasked = questions(user, project).exclude(pk__in=answered.values("revision__item")).count()
    right = sum(choice == key for choice, key in answers)
    return QuizResult(min(LENGTH, len(answers) + unasked), len(answers), right)


@transaction.atomic
def restart_quiz(actor: User, user: User, project: Project) -> None:
    """An admin grants a new attempt, which asks unseen questions first. Earlier answers stay on record."""
    require_key(access.require_admin(actor, project.pk).project)
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if attempt(user, project).exists():
        record_event(actor, project, Verb.QUIZ_RESTARTED, user=user.pk)
