"""One person's page, for admins, their leads and that person."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from annotation import access
from annotation.models import Role, Step, User
from annotation.pages.frame import Request, errors_on, page, show
from annotation.people import offboarding, team
from review.onboarding import recording
from review.onboarding.checklist import Checklist, shown_checklist
from review.pages.onboarding import EligibilityForm
from review.pages.pay_forms import AdjustmentForm, ReasonForm
from review.pay import adjustments, earnings, periods
from review.progress import TABLE_STATES
from review.progress.people import outputs
from review.quality.quiz import restart_quiz


class WaiverForm(ReasonForm):
    step = forms.ChoiceField(label=_("Step"))
    field_order = ["step", "reason"]


class HeirForm(forms.Form):
    to = forms.ModelChoiceField(User.objects.none(), label=_("Hand them to"), empty_label=None)


class AnonymisingForm(forms.Form):
    username = forms.CharField(
        label=_("Type their username to confirm"),
        widget=forms.TextInput({"autocapitalize": "none", "autocomplete": "off"}),
        max_length=80,
    )
    write_off = forms.BooleanField(
        label=_("Write off what they are still owed"),
        required=False,
        help_text=_("Unpaid earnings, and work that is in review or has no rate, will never be paid."),
    )


@page("GET", "POST")
def person_page(request: Request, slug: str, pk: int) -> HttpResponse:
    member = access.enter(request.user, slug)
    if request.method == "POST":
        member.require_manager()
    person = team.person(member, pk)
    steps, private = shown_checklist(member, person), team.sees_private(member, person)
    offered = _forms(request, member, steps) if member.manages else {}
    action = request.POST.get("action", "")
    if action and action not in offered:
        member.require(Role.ADMIN)
    roles = member.project.memberships.filter(Q() if private else member.managed(), user=person)
    if action in offered and offered[action].is_valid():
        with errors_on(offered[action]):
            messages.success(request, _act(member, person, action, offered[action]))
            return redirect("person", slug, pk)
    return show(
        request,
        member,
        "onboarding/person.html",
        person=person,
        roles=roles.select_related("locale").order_by("pk"),
        steps=steps,
        output=outputs(member, user=person)[0],
        states=TABLE_STATES,
        earned=earnings.earnings(member, person)[0] if private else None,
        private=private,
        directs=member.manages and team.directs(member, person),
        grantable=team.grantable_roles(member),
        can_link=member.is_admin or team.invited(member).filter(pk=pk).exists(),
        statements=periods.statements(member).filter(user=person),
        stranded=offboarding.stranded(member.project, person).filter(member.managed()).count(),
        **{f"{name}_form": form for name, form in offered.items()},
    )


def _forms(request: Request, member: access.Member, steps: Checklist) -> dict[str, forms.Form]:
    def data(action: str) -> Any:
        return request.POST if request.POST.get("action") == action else None

    waiver: Any = WaiverForm(data("waiver"), auto_id="waiver_%s")
    waiver.fields["step"].choices = [
        (check.step.value, check.step.label)
        for check in steps.checks
        if not check.done and (steps.in_training or check.step == Step.LICENCE)
    ]
    heir: Any = HeirForm(data("heir"))
    heir.fields["to"].queryset = offboarding.heirs(member, steps.user)
    for_leads = {"quiz": forms.Form(data("quiz")), "heir": heir}
    if not member.is_admin:
        return for_leads
    return {
        **for_leads,
        "eligibility": EligibilityForm(data("eligibility"), steps.answers, required=False),
        "waiver": waiver,
        "adjustment": AdjustmentForm(data("adjustment")),
        "anonymising": AnonymisingForm(data("anonymising")),
    }


def _act(member: access.Member, person: User, action: str, form: Any) -> str:
    """Returns what to tell whoever acted."""
    about = (member.user, member.project, person)
    match action:
        case "eligibility":
            recording.record_eligibility(*about, form.answers())
        case "waiver":
            recording.waive_step(*about, **form.cleaned_data)
        case "quiz":
            restart_quiz(member.user, person, member.project)
        case "adjustment":
            entry = adjustments.adjust(*about, **form.cleaned_data)
            return _("%(amount)s is entered in the ledger.") % {"amount": entry.money}
        case "heir":
            count = offboarding.reassign_drafts(*about, **form.cleaned_data)
            return ngettext("%d item was handed on.", "%d items were handed on.", count) % count
        case "anonymising":
            offboarding.anonymise(*about, **form.cleaned_data)
    return str(_("Saved."))
