"""Entries about people."""

from collections.abc import Iterable, Iterator

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.core import formatting
from annotation.models import AccessLink, Eligibility, Membership, Phase, Role, State, Step, User
from annotation.people import team
from nrityam.inbox.scope import Entry, Scope
from review.onboarding.checklist import plan_of
from review.progress.causes import Action
from review.quality.quiz import quiz_results

STUCK_DAYS = 7
QUIET_DAYS = 14


def stuck_trainees(scope: Scope) -> Iterator[Entry]:
    roles = _one_each(role for role in scope.roles if role.status == Membership.Status.TRAINEE)
    if not (ids := [role.user_id for role in roles]):
        return
    project = scope.project
    waived = set(project.step_records.filter(user__in=ids, waived=True).values_list("user", "step"))
    unmet = Eligibility.objects.filter(criterion__project=project, criterion__retired=False, met=False)
    ineligible = set(unmet.values_list("user", flat=True))
    quizzes, pass_mark = quiz_results(project, ids), plan_of(project).quiz_percent
    sent = project.items.filter(phase=Phase.PILOT, state__in=[State.IN_REVIEW, State.IN_TRANSLATION])
    awaiting_others = set(sent.values_list("author", flat=True))
    for role in roles:
        pk, days = role.user_id, _idle_days(scope, role.user)
        # Eligibility is for admins alone.
        if scope.member.is_admin and pk in ineligible and (pk, Step.ELIGIBILITY) not in waived:
            message, label = _("Does not meet every criterion"), _("Waive it, or suspend them")
        elif quizzes[pk].failed(pass_mark) and (pk, Step.QUIZ) not in waived:
            message = _("Failed the quiz, with %(right)d of %(total)d right") % quizzes[pk]._asdict()
            label = _("Allow another try")
        elif days >= STUCK_DAYS and not _never_came(scope, role.user):
            message = ngettext("Has taken no step for %d day", "Has taken no step for %d days", days) % days
            label = _("See their steps")
            if pk in awaiting_others:
                message = ngettext(
                    "Their pilot work still waits for others, %(n)d day after their last step",
                    "Their pilot work still waits for others, %(n)d days after their last step",
                    days,
                ) % {"n": days}
        else:
            continue
        yield Entry(message, Action(label, f"{scope.url('person', pk)}#training"), role.locale, role.user)


def unused_invitations(scope: Scope) -> Iterator[Entry]:
    roles = _one_each(role for role in scope.roles if _never_came(scope, role.user))
    if not scope.member.is_admin:
        linkable = set(team.invited(scope.member))
        roles = [role for role in roles if role.user in linkable]
    links = AccessLink.objects.filter(
        user__in=[role.user_id for role in roles], expires_at__gt=timezone.now()
    )
    ends = dict(links.values_list("user").annotate(Max("expires_at")))
    for role in sorted(roles, key=lambda role: role.user_id in ends):
        end = ends.get(role.user_id)
        message = _("Their link works until %s") % formatting.day(end) if end else _("Their link has expired")
        action = Action(_("Make a new link"), scope.url("person", role.user_id))
        yield Entry(message, action, role.locale, role.user)


def gone_quiet(scope: Scope) -> Iterator[Entry]:
    idle = (
        role
        for role in scope.roles
        if role.status == Membership.Status.ACTIVE
        and role.user != scope.member.user
        and _idle_days(scope, role.user) >= QUIET_DAYS
        and not _never_came(scope, role.user)
    )
    for role in _one_each(role for role in idle if _has_work(scope, role)):
        days = _idle_days(scope, role.user)
        message = ngettext(
            "Has done nothing for %(n)d day, while work waits",
            "Has done nothing for %(n)d days, while work waits",
            days,
        ) % {"n": days}
        action = Action(_("Write to them, or suspend them"), scope.url("person", role.user_id))
        yield Entry(message, action, role.locale, role.user)


def _has_work(scope: Scope, role: Membership) -> bool:
    """Without a target, there is always more to write."""
    if role.role == Role.ANNOTATOR and role.locale and not role.locale.target:
        return True
    return any(
        person.user == role.user
        for cause in scope.causes
        if cause.reason.role in (None, role.role)
        and role.locale in (None, cause.locale)
        and not cause.blocked
        for person in cause.waits_for
    )


def _one_each(roles: Iterable[Membership]) -> list[Membership]:
    return list({role.user_id: role for role in roles}.values())


def _idle_days(scope: Scope, user: User) -> int:
    return (timezone.now() - scope.idle_since(user)).days


def _never_came(scope: Scope, user: User) -> bool:
    return not user.has_usable_password() and not scope.people[user.pk].last_active
