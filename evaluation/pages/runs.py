"""Starting runs, following one, and reading its mistakes."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRefresh

from annotation.core.records import ENGLISH
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from evaluation import access
from evaluation.endpoints import offered
from evaluation.models import MAX_COUNT
from evaluation.protocol.templates import LONGEST_TEMPLATE
from evaluation.providers import Method
from evaluation.results import mistakes
from evaluation.results.choices import read_choices
from evaluation.runs import starting
from evaluation.runs.rereading import reread_run
from evaluation.runs.scope import (
    CONTROLS,
    FORMAT_LABELS,
    INSTRUCTIONS,
    LANGUAGES,
    MODALITIES,
    MOST_SHOTS,
    WITHOUT_PASSAGE,
    clean_scope,
)
from evaluation.runs.stored import follow_ups, methods_used
from exports.models import Release

METHODS = {
    Method.LETTER_PROBABILITY.value: _("Letter probability"),
    Method.GENERATE.value: _("Generated and parsed"),
}
BASELINE_LABELS = {
    "baseline:first": _("Baseline: first option"),
    "baseline:longest": _("Baseline: longest option"),
    "baseline:overlap": _("Baseline: word overlap"),
    "baseline:random": _("Baseline: random"),
}


class CapForm(forms.Form):
    max_requests = forms.IntegerField(
        label=_("Cap on requests"),
        required=False,
        min_value=1,
        max_value=MAX_COUNT,
        help_text=_("For one model's whole run, retries included. The operator may have set a lower one."),
    )


class RunForm(CapForm):
    models = forms.MultipleChoiceField(label=_("Models"), widget=forms.CheckboxSelectMultiple)
    languages = forms.MultipleChoiceField(
        label=_("Languages"), choices=LANGUAGES, initial=list(LANGUAGES), widget=forms.CheckboxSelectMultiple
    )
    controls = forms.MultipleChoiceField(
        label=_("Controls"), choices=CONTROLS, required=False, widget=forms.CheckboxSelectMultiple
    )
    modality = forms.ChoiceField(
        label=_("Items"), choices={"": _("All that a model can take")} | MODALITIES, required=False
    )
    formats = forms.MultipleChoiceField(
        label=_("Formats"), choices=FORMAT_LABELS, required=False, widget=forms.CheckboxSelectMultiple
    )
    without_passage = forms.ChoiceField(
        label=_("Questions that lack their passage"),
        choices={"": _("Do not start")} | WITHOUT_PASSAGE,
        required=False,
    )
    limit = forms.IntegerField(
        label=_("Only this many items"),
        required=False,
        help_text=_("For a trial. Empty means all."),
        max_value=10**8,
    )
    instruction = forms.TypedChoiceField(
        label=_("Instruction"),
        choices=INSTRUCTIONS,
        required=False,
        empty_value=ENGLISH,
        help_text=_("Those in other languages are model-written."),
    )
    shots = forms.IntegerField(
        label=_("Solved examples"),
        required=False,
        min_value=0,
        max_value=MOST_SHOTS,
        help_text=_("From the dev split, before each question. Empty means none."),
    )
    template = LongText(
        label=_("Your own template"),
        required=False,
        rows=5,
        max_length=LONGEST_TEMPLATE,
        help_text=_(
            "It needs {question} and {options}, and can have {instruction}, {letters} and {passage}."
        ),
    )

    def __init__(self, data: Any, release: Release) -> None:
        super().__init__(data)
        self.offered = {each.name: each.name for each in offered(release.project)}
        field = self.fields["models"]
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = self.offered | BASELINE_LABELS
        self.format_labels = {each.code: FORMAT_LABELS[each.code] for each in release.formats}
        self.fields["formats"].widget.choices = self.format_labels

    def clean_shots(self) -> int:
        return self.cleaned_data["shots"] or 0

    def clean_template(self) -> str | None:
        return self.cleaned_data["template"] or None


@page("GET")
def run_list(request: Request, slug: str, name: str) -> HttpResponse:
    member, release = access.release(request.user, slug, name)
    rows = paginate(request, access.runs(release))
    busy = any(run.running for run in rows)
    return show(request, member, "evaluation/runs.html", release=release, rows=rows, busy=busy)


@page("GET", "POST")
def new_run(request: Request, slug: str, name: str) -> HttpResponse:
    member, release = access.release(request.user, slug, name)
    form, estimates, scope = RunForm(posted(request), release), None, None
    if form.is_valid():
        with errors_on(form):
            chosen = dict(form.cleaned_data)
            models, cap = chosen.pop("models"), chosen.pop("max_requests")
            scope = clean_scope(release, **chosen)
            if "start" in request.POST:
                starting.start_runs(request.user, release, models, scope, cap)
                return redirect("runs", slug, name)
            estimates = starting.estimate(request.user, release, models, scope, cap)
    context = {"release": release, "form": form, "estimates": estimates, "scope": scope}
    return show(request, member, "evaluation/new_run.html", **context)


@page("GET", "POST")
def run_page(request: Request, pk: int) -> HttpResponse:
    member, run = access.run(request.user, pk)
    if request.htmx and request.method == "GET":
        if not run.running:
            return HttpResponseClientRefresh()
        return show(request, member, "evaluation/progress.html", run=run, polls=True)
    form, action = (
        CapForm(posted(request), initial={"max_requests": run.max_requests}),
        request.POST.get("do"),
    )
    if form.is_valid():
        with errors_on(form):
            if action == "cancel":
                starting.cancel_run(request.user, run)
            elif action == "resume":
                starting.resume_run(request.user, run, form.cleaned_data["max_requests"])
            elif action == "reread":
                pk = reread_run(request.user, run).pk
            elif action in ("hide", "show"):
                starting.hide_run(request.user, run, action == "hide")
            return redirect("run", pk)
    labels = LANGUAGES | CONTROLS | MODALITIES | FORMAT_LABELS
    asked = [*run.scope["languages"], *filter(None, [run.scope["modality"]]), *run.scope["controls"]]
    asked += run.scope.get("formats", [])
    words = [labels.get(code, code) for code in asked]
    methods = {METHODS[name]: count for name, count in methods_used(run).items()}
    context = {"release": run.release, "run": run, "form": form, "asked": words, "methods": methods}
    followed = {language: counts for language, counts in follow_ups(run).items() if counts["asked"]}
    return show(request, member, "evaluation/run.html", follow_ups=followed, **context)


@page("GET")
def mistake_list(request: Request, pk: int) -> HttpResponse:
    member, run = access.predictions_of(request.user, pk)
    chosen = read_choices(request.GET, strict=False)
    rows = paginate(request, mistakes.predictions(run, chosen["show"], chosen["language"]))
    items = mistakes.reveal(request.user, mistakes.pins_of(run, rows))
    return show(
        request,
        member,
        "evaluation/mistakes.html",
        release=run.release,
        run=run,
        rows=rows,
        shown=[(row, items[row.pin_id]) for row in rows if row.pin_id in items],
        chosen=chosen,
        kinds={name: label for name, (label, _test) in mistakes.KINDS.items()},
        languages=run.predictions.values_list("language", flat=True).distinct().order_by("language"),
    )
