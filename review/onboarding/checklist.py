"""Where a person stands on each step. Quiz and pilot are read from the work itself."""

from dataclasses import dataclass, replace

from django.db.models import Q
from django.utils.translation import gettext as _

from annotation import access
from annotation.models import (
    Criterion,
    Eligibility,
    Membership,
    OnboardingPlan,
    Phase,
    Project,
    Role,
    State,
    Step,
    StepRecord,
    User,
)
from annotation.models.projects import LOCAL_ROLES
from annotation.people import team
from annotation.people.licensing import settled_licences
from annotation.projects.configuration import current_guideline_id
from review.quality.quiz import quiz_result


@dataclass(frozen=True)
class Check:
    step: Step
    passed: bool
    record: StepRecord | None = None
    note: str = ""
    # Only an admin can help: by waiving the step or, for the quiz, by allowing another try.
    failed: bool = False

    @property
    def waived(self) -> bool:
        return bool(self.record and self.record.waived)

    @property
    def done(self) -> bool:
        return self.passed or self.waived


@dataclass(frozen=True)
class Checklist:
    user: User
    plan: OnboardingPlan
    in_training: bool
    # Each criterion in force, and whether it is met, if that is recorded.
    answers: list[tuple[Criterion, bool | None]]
    checks: list[Check]

    @property
    def done_count(self) -> int:
        return sum(check.done for check in self.checks)

    @property
    def owes_licence(self) -> bool:
        return any(check.step == Step.LICENCE and not check.done for check in self.checks)

    @property
    def next(self) -> Check | None:
        return next((check for check in self.checks if not check.done), None)


def plan_of(project: Project) -> OnboardingPlan:
    return OnboardingPlan.objects.filter(project=project).first() or OnboardingPlan(project=project)


def checklist(project: Project, user: User) -> Checklist:
    """The steps that this person's roles and the project's plan call for."""
    plan = plan_of(project)
    held = list(project.memberships.filter(user=user))
    training = [membership for membership in held if membership.status == Membership.Status.TRAINEE]
    roles = {membership.role for membership in training or held}
    expert = bool(roles & set(LOCAL_ROLES))
    standing = project.step_records.filter(~Q(step=Step.LICENCE) | Q(pk__in=settled_licences(project.pk)))
    records = {record.step: record for record in standing.filter(user=user)}
    answers = _answers(project, user) if expert else []
    confirmed = {
        Step.LICENCE: True,
        Step.GUIDELINES: bool(current_guideline_id(project.pk)),
        Step.WORKSHOP: expert and bool(plan.workshop or plan.recording_url),
        Step.TRAINING: expert and bool(plan.training),
    }
    checks = [_eligibility(answers, records.get(Step.ELIGIBILITY))] if answers else []
    checks += [_confirmed(step, records.get(step)) for step, wanted in confirmed.items() if wanted]
    if expert and plan.quiz_percent and (quiz := _quiz(plan, user, records.get(Step.QUIZ))):
        checks.append(quiz)
    if Role.ANNOTATOR in roles and plan.pilot_count:
        checks.append(_pilot(plan, user, records.get(Step.PILOT)))
    return Checklist(user, plan, bool(training), answers, checks)


def shown_checklist(member: access.Member, user: User) -> Checklist:
    """A lead is told which steps are done, but nothing of eligibility, and no waiver's reason."""
    steps = checklist(member.project, user)
    if team.sees_private(member, user):
        return steps
    checks = [
        Check(check.step, check.done, None) if check.waived or check.step == Step.ELIGIBILITY else check
        for check in steps.checks
    ]
    return replace(steps, answers=[], checks=checks)


def _answers(project: Project, user: User) -> list[tuple[Criterion, bool | None]]:
    met = dict(
        Eligibility.objects.filter(user=user, criterion__project=project).values_list("criterion", "met")
    )
    return [(criterion, met.get(criterion.pk)) for criterion in project.criteria.filter(retired=False)]


def _eligibility(answers: list[tuple[Criterion, bool | None]], record: StepRecord | None) -> Check:
    given = [met for _criterion, met in answers]
    note = _("%(n)d of %(all)d met") % {"n": given.count(True), "all": len(given)}
    return Check(Step.ELIGIBILITY, all(given), record, note, failed=False in given)


def _confirmed(step: Step, record: StepRecord | None) -> Check:
    if not record or record.waived:
        return Check(step, False, record)
    notes = {"live": _("attended live"), "recorded": _("watched the recording")}
    note = (
        _("version %s") % record.detail
        if step == Step.GUIDELINES
        else notes.get(record.detail, record.detail)
    )
    return Check(step, True, record, note)


def _quiz(plan: OnboardingPlan, user: User, record: StepRecord | None) -> Check | None:
    """None where the country has no gold questions to ask."""
    total, answered, right = result = quiz_result(user, plan.project)
    if not total:
        return None
    if answered < total:
        return Check(Step.QUIZ, False, record, _("%(n)d of %(all)d answered") % {"n": answered, "all": total})
    passed = not result.failed(plan.quiz_percent)
    note = _("%(n)d of %(all)d right") % {"n": right, "all": total}
    return Check(Step.QUIZ, passed, record, note, failed=not passed)


def _pilot(plan: OnboardingPlan, user: User, record: StepRecord | None) -> Check:
    pilots = plan.project.items.filter(author=user, phase=Phase.PILOT, batch=None)
    states = list(pilots.values_list("state", flat=True))
    counts = {
        "n": states.count(State.APPROVED),
        "all": plan.pilot_count,
        "waiting": states.count(State.IN_REVIEW) + states.count(State.IN_TRANSLATION),
    }
    note = (
        _("%(n)d of %(all)d approved, %(waiting)d on the way")
        if counts["waiting"]
        else _("%(n)d of %(all)d approved")
    )
    return Check(Step.PILOT, counts["n"] >= plan.pilot_count, record, note % counts)
