"""The demo's plan, pay, assignments, announcement, trainee and lost validator."""

from annotation import access
from annotation.activity.announcements import mark_read, send_announcement
from annotation.core.answer_formats import TRUE_FALSE
from annotation.models import Locale, Membership, Project, Role, Step, User
from annotation.people import accounts, team
from nrityam.demo import cast
from nrityam.demo.history import DAYS, History, Story
from nrityam.demo.reviews import person
from review.assignments.giving import give_assignment
from review.assignments.standing import Kind
from review.onboarding.recording import confirm_step, record_eligibility
from review.pay import adjustments, budget, periods
from review.progress.timeline import set_schedule

PLANNED_DAYS = 60


def add_team_states(admin: User, project: Project, history: History) -> None:
    india, lagging = (project.locales.get(country=country) for country in ("IN", cast.LAGGING))
    set_schedule(admin, project, start=history.date_of(0), end=history.date_of(PLANNED_DAYS))
    budget.set_budget(admin, project, amount=8_000, currency="USD")
    leaver = project.memberships.get(user__username=cast.DANCE.local_name(lagging, "validator"))
    history.do(13, team.set_member_status, admin, leaver, Membership.Status.SUSPENDED)
    history.begin(14, _pay(admin, project, history))
    history.do(20, _bonus, admin, india)
    history.do(24, _trainee, admin, india)
    history.do(28, periods.close_period, admin, project)
    history.do(14.5, _assign, india, history)
    history.do(12.9, _assign_overdue, lagging, history)
    history.begin(30, _announce(india, history))


def _assign(locale: Locale, history: History) -> None:
    give_assignment(
        person(cast.DANCE.lead),
        locale.project,
        locale=locale,
        user=person(cast.DANCE.local_name(locale, "annotator-1")),
        count=2,
        format=TRUE_FALSE.code,
        due=history.date_of(DAYS + 7),
        note="Demo assignment: we have too few statements that are false.",
    )


def _assign_overdue(locale: Locale, history: History) -> None:
    """Stored as it is, since nobody can give one whose day has passed."""
    locale.project.assignments.create(
        locale=locale,
        kind=Kind.NEW,
        count=6,
        due=history.date_of(DAYS - 3),
        note="Demo assignment: these complete our target.",
        created_by=person(cast.DANCE.lead),
    )


def _announce(locale: Locale, history: History) -> Story:
    text = "Demo announcement: please write about folk dances next. We have enough on Kathak."
    sent = send_announcement(person(cast.DANCE.lead), locale.project, text=text, locale=locale)
    for part in ("validator", "annotator-2"):
        yield history.between(2, 20, "hours")
        mark_read(access.get_member(person(cast.DANCE.local_name(locale, part)), locale.project_id), sent)


def _pay(admin: User, project: Project, history: History) -> Story:
    closed = periods.close_period(admin, project)
    yield history.between(1, 2, "days")
    periods.mark_paid(admin, closed, "Demo transfer 1")


def _bonus(admin: User, locale: Locale) -> None:
    writer = person(cast.DANCE.local_name(locale, "annotator-1"))
    reason = "Demo bonus: for help with the glossary."
    adjustments.adjust(
        admin, locale.project, writer, activity="bonus", amount=500, currency="USD", reason=reason
    )


def _trainee(admin: User, locale: Locale) -> None:
    project = locale.project
    trainee = accounts.create_user(cast.TRAINEE, name="India trainee", is_demo=True)
    team.add_member(
        admin,
        project,
        username=cast.TRAINEE,
        role=Role.ANNOTATOR,
        locale=locale,
        status=Membership.Status.TRAINEE,
    )
    record_eligibility(trainee, project, trainee, {each.pk: True for each in project.criteria.all()})
    for step in (Step.LICENCE, Step.GUIDELINES):
        confirm_step(trainee, project, step)
