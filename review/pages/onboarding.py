"""A newcomer's steps, and the admin's plan of them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.models import Criterion, OnboardingPlan, Role
from annotation.pages.frame import Request, errors_on, page, posted, show
from annotation.pages.settings import model_form
from annotation.projects.configuration import settings_in
from review.onboarding import recording
from review.onboarding.activation import activate_if_ready
from review.onboarding.checklist import checklist, plan_of

YES_NO = [("yes", _("Yes")), ("no", _("No"))]


class EligibilityForm(forms.Form):
    def __init__(self, data: Any, answers: list[tuple[Criterion, bool | None]], *, required: bool) -> None:
        super().__init__(data)
        for criterion, met in answers:
            self.fields[f"criterion_{criterion.pk}"] = forms.ChoiceField(
                label=criterion.worded("text"),
                choices=YES_NO,
                required=required,
                initial={True: "yes", False: "no", None: ""}[met],
                widget=forms.RadioSelect,
            )

    def answers(self) -> dict[int, bool]:
        return {
            int(name.partition("_")[2]): value == "yes" for name, value in self.cleaned_data.items() if value
        }


@page("GET", "POST")
def own_steps(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug)
    user, project, step = request.user, member.project, request.POST.get("step", "")
    if request.method == "POST" and step != "eligibility":
        recording.confirm_step(user, project, step, request.POST.get("detail", ""))
        trainee = any(membership.status == "trainee" for membership in member.memberships)
        return redirect("onboarding" if trainee else "home", slug)
    activate_if_ready(user, project, user)
    steps = checklist(project, user)
    form = EligibilityForm(
        posted(request), [pair for pair in steps.answers if pair[1] is None], required=True
    )
    if form.is_valid():
        with errors_on(form):
            recording.record_eligibility(user, project, user, form.answers())
            return redirect("onboarding", slug)
    return show(request, access.enter(user, slug), "onboarding/steps.html", steps=steps, form=form)


@page("GET", "POST")
def plan_page(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    names = settings_in(member.project, recording.PLAN_FIELDS)
    form = model_form(OnboardingPlan, names, posted(request), plan_of(member.project))
    if form.is_valid():
        with errors_on(form):
            recording.change_plan(request.user, member.project, **form.cleaned_data)
            messages.success(request, _("The settings are saved."))
            return redirect("onboarding_plan", slug)
    return show(request, member, "onboarding/plan.html", form=form)
