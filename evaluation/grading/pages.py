"""The page on which typed answers are sent to the judges, and followed."""

from typing import Any

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRefresh

from annotation.pages.frame import Request, errors_on, page, posted, show
from evaluation import access
from evaluation.endpoints import offered
from evaluation.grading.overview import Entry, entries
from evaluation.grading.starting import start_grading
from evaluation.judging.pages.judgings import GateForm, steer
from evaluation.pages.runs import CapForm
from exports.models import Release


class GradingForm(GateForm):
    models = forms.MultipleChoiceField(label=_("Whose answers"), widget=forms.CheckboxSelectMultiple)
    judges = forms.MultipleChoiceField(label=_("Judges"), required=False, widget=forms.CheckboxSelectMultiple)

    no_judges = forms.BooleanField(
        label=_("Use no judges"),
        required=False,
        help_text=_("Validators then grade every answer, and are paid for each."),
    )

    def __init__(self, data: Any, release: Release, rows: list[Entry]) -> None:
        super().__init__(data, initial={"models": [each.model for each in rows if each.unsent]})
        self.offered = {each.name: each.name for each in offered(release.project)}
        # A form that is sent twice names models that have nothing left to send.
        models = {each.model: f"{each.model} ({each.unsent})" for each in rows if each.unsent or data}
        for name, choices in (("models", models), ("judges", self.offered)):
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = choices
        self.new = {each.model for each in rows if not each.judging}

    def clean(self) -> None:
        """Judges that were only forgotten could not be added later."""
        chosen = self.cleaned_data
        alone = chosen.pop("no_judges", False)
        if self.offered and self.new & set(chosen.get("models", ())) and alone == bool(chosen.get("judges")):
            self.add_error("judges", _("Either choose the judges, or tick “Use no judges”."))


@page("GET", "POST")
def grading_page(request: Request, slug: str, name: str) -> HttpResponse:
    member, release = access.results_of(request.user, slug, name)
    rows, steered = entries(release), request.POST.get("judging")
    busy = any(each.judging and each.judging.busy for each in rows)
    if request.htmx and request.method == "GET" and not busy:
        return HttpResponseClientRefresh()
    form = GradingForm(None if steered else posted(request), release, rows)
    cap = CapForm(posted(request) if steered else None, auto_id=False)
    if form.is_valid():
        with errors_on(form):
            chosen = dict(form.cleaned_data)
            start_grading(request.user, release, audit_share=chosen.pop("audit_percent") / 100, **chosen)
            return redirect("grading", slug, name)
    if cap.is_valid():
        known = {str(each.judging.judging.pk): each.judging for each in rows if each.judging}
        if steered not in known:
            raise Http404
        with errors_on(cap):
            steer(request, known[steered], cap.cleaned_data["max_requests"])
            return redirect("grading", slug, name)
    context = {"release": release, "rows": rows, "busy": busy, "form": form, "cap": cap}
    return show(
        request, member, "evaluation/grading.html", unsent=sum(each.unsent for each in rows), **context
    )
