"""Recording a newcomer's steps. Events name the step, and never an answer or a reason."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.items.changes import clean_text
from annotation.models import Eligibility, OnboardingPlan, Project, Role, Step, StepRecord, User, Verb
from annotation.models.base import fill
from annotation.people import team
from annotation.people.licensing import settled_licences
from annotation.projects.configuration import current_guideline, lock_project, refuse_other_settings
from review.onboarding.activation import activate_if_ready
from review.onboarding.checklist import plan_of

PLAN_FIELDS = ("licence", "workshop", "recording_url", "training", "quiz_percent", "pilot_count")
CONFIRMED_STEPS = (Step.LICENCE, Step.GUIDELINES, Step.WORKSHOP, Step.TRAINING)


@transaction.atomic
def change_plan(actor: User, project: Project, **values: Any) -> OnboardingPlan:
    access.require_admin(actor, project.pk)
    lock_project(project)
    refuse_other_settings(project, values)
    plan = plan_of(project)
    if changed := {name: value for name, value in values.items() if getattr(plan, name) != value}:
        fill(plan, changed)
        plan.save()
        record_event(actor, project, Verb.ONBOARDING_CHANGED, fields=sorted(changed))
        for trainee in team.people(project).filter(memberships__status="trainee").distinct():
            activate_if_ready(actor, project, trainee)
    return plan


@transaction.atomic
def record_eligibility(actor: User, project: Project, user: User, answers: Mapping[int, bool]) -> None:
    """`answers` is by criterion. A person answers once, and only an admin changes an answer."""
    member = access.get_member(actor, project.pk)
    if not team.sees_private(member, team.person(member, user.pk)):
        member.require(Role.ADMIN)
    team.require_not_anonymised(user, "answers")
    lock_project(project)
    if set(answers) - set(project.criteria.filter(retired=False).values_list("pk", flat=True)):
        raise ValidationError({"answers": _("One of these is not a criterion of the project.")})
    stored = dict(Eligibility.objects.filter(user=user).values_list("criterion", "met"))
    changed = {pk: met for pk, met in answers.items() if stored.get(pk) != met}
    if not changed:
        return
    if changed.keys() & stored.keys() and not member.is_admin:
        raise Conflict(_("Your answers are already recorded. Ask an admin to correct them."))
    for pk, met in changed.items():
        Eligibility.objects.update_or_create(criterion_id=pk, user=user, defaults={"met": met})
    record_event(actor, project, Verb.ELIGIBILITY_RECORDED, user=user.pk)
    activate_if_ready(actor, project, user)


@transaction.atomic
def confirm_step(actor: User, project: Project, step: str, detail: str = "") -> None:
    """For oneself. `detail` is the licence or the version that was shown, or "live" or "recorded"."""
    access.get_member(actor, project.pk)
    lock_project(project)
    detail = _confirmable(project, step, detail)
    if _store(project, actor, step, detail, waived=False):
        record_event(actor, project, Verb.STEP_CONFIRMED, step=step, detail=detail)
        activate_if_ready(actor, project, actor)


@transaction.atomic
def waive_step(actor: User, project: Project, user: User, step: str, reason: str) -> None:
    team.person(access.require_admin(actor, project.pk), user.pk)
    # Someone who has left can no longer agree, and their work would be held back for good.
    if step != Step.LICENCE:
        team.require_not_anonymised(user, "step")
    lock_project(project)
    if step not in Step.values:
        raise ValidationError({"step": _("Choose one of: %(known)s.") % {"known": ", ".join(Step.values)}})
    reason = clean_text("reason", reason, 300).strip()
    if not reason:
        raise ValidationError({"reason": _("Say why the step is waived.")})
    records = settled_licences(project.pk) if step == Step.LICENCE else project.step_records
    if records.filter(user=user, step=step, waived=False).exists():
        raise Conflict(_("This step is already done."))
    if _store(project, user, step, reason, waived=True):
        record_event(actor, project, Verb.STEP_WAIVED, user=user.pk, step=step)
        activate_if_ready(actor, project, user)


def _confirmable(project: Project, step: str, detail: str) -> str:
    if step not in CONFIRMED_STEPS:
        raise ValidationError(
            {"step": _("Choose one of: %(known)s.") % {"known": ", ".join(CONFIRMED_STEPS)}}
        )
    if step == Step.TRAINING:
        return ""
    if step == Step.WORKSHOP:
        if detail not in ("live", "recorded"):
            raise ValidationError({"detail": _("Say whether it was live or recorded.")})
        return detail
    if step == Step.LICENCE:
        current = plan_of(project).licence
    elif guideline := current_guideline(project.pk):
        current = str(guideline.version)
    else:
        raise Conflict(_("The admins have not written any guidelines yet."))
    if detail and detail != current:
        raise Conflict(_("This has changed since you opened it. Read it again."))
    return current


def _store(project: Project, user: User, step: str, detail: str, *, waived: bool) -> bool:
    """Whether anything changed."""
    which = {"project": project, "user": user, "step": step}
    if StepRecord.objects.filter(**which, detail=detail, waived=waived).exists():
        return False
    StepRecord.objects.update_or_create(
        {"detail": detail, "waived": waived, "recorded_at": timezone.now()}, None, **which
    )
    return True
