"""Having drafts made or importing them, and seeing what came of it."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.countries import language_name
from annotation.machine_drafts.gaps import by_language, draftable
from annotation.machine_drafts.importing import import_drafts, languages_of
from annotation.machine_drafts.outcomes import NoDraft
from annotation.models import Project, Role
from annotation.pages.forms import ManyFiles
from annotation.pages.frame import Request, errors_on, page, posted, show
from evaluation.drafting import asking
from evaluation.endpoints import offered
from evaluation.pages.runs import CapForm
from review.models import Activity
from review.pay.earnings import activities_of


class ReplacingForm(forms.Form):
    replace = forms.BooleanField(label=_("Also replace drafts that no translator has opened"), required=False)


class OrderForm(CapForm, ReplacingForm):
    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        self.offered = {each.name: each.name for each in offered(project)}
        self.fields["model"] = forms.ChoiceField(label=_("Model"), choices=self.offered)
        self.fields["languages"] = forms.MultipleChoiceField(
            label=_("Into"), choices=_named(project), widget=forms.CheckboxSelectMultiple
        )


class FilesForm(ReplacingForm):
    files = ManyFiles(label=_("Files"))  # type: ignore[assignment]

    def __init__(self, data: Any, files: Any, project: Project) -> None:
        super().__init__(data, files, auto_id="file_%s")
        choices = {"": _("Choose…"), **_named(project)}
        self.fields["language"] = forms.ChoiceField(label=_("The drafts are in"), choices=choices)


def _named(project: Project) -> dict[str, str]:
    return {language: f"{language_name(language)} ({language})" for language in languages_of(project)}


@page("GET", "POST")
def ask(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    form, estimate = OrderForm(posted(request), member.project), None
    if form.is_valid():
        with errors_on(form):
            order = asking.Order(**form.cleaned_data)
            if "start" in request.POST:
                job = asking.start_drafts(request.user, member.project, order)
                return redirect("machine_drafts_outcome", job.pk)
            estimate = asking.estimate_drafts(request.user, member.project, order)
    return _show(request, member, form=form, estimate=estimate)


@page("POST")
def upload(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    form = FilesForm(request.POST, request.FILES, member.project)
    if form.is_valid():
        with errors_on(form):
            job = import_drafts(request.user, member.project, **form.cleaned_data)
            return redirect("machine_drafts_outcome", job.pk)
    return _show(request, member, files_form=form)


def _show(request: Request, member: access.Member, **given: Any) -> HttpResponse:
    project = member.project
    waiting = by_language(draftable(project.pk))
    context = {"form": OrderForm(None, project), "files_form": FilesForm(None, None, project), **given}
    context["form"].initial["languages"] = list(waiting)
    return show(
        request,
        member,
        "drafting/ask.html",
        waiting=[(language_name(language), count) for language, count in waiting.items()],
        has_rate=Activity.POST_EDITING in activities_of(project),
        busy=project.jobs.filter(kind__in=asking.JOBS, state__in=asking.UNFINISHED),
        **context,
    )


@page("GET", "POST")
def outcome(request: Request, pk: int) -> HttpResponse:
    member, job = asking.drafts_job(request.user, pk)
    if request.method == "POST":
        asking.stop_drafts(request.user, job)
        return redirect("machine_drafts_outcome", job.pk)
    listed = job.result.get("listed", [])
    reasons = [
        (NoDraft(code).label, count, [place for place, why in listed if why == code])
        for code, count in job.result.get("left_out", {}).items()
    ]
    left_out = sum(count for _label, count, _places in reasons)
    return show(request, member, "drafting/outcome.html", job=job, reasons=reasons, left_out=left_out)
