"""Naming a release, seeing what it would hold, and freezing it."""

from itertools import islice
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.families.queries import TRANSLATIONS
from annotation.jobs.kinds import job_page
from annotation.jobs.many_items import QUICK
from annotation.models import Job, Project, Role, State
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, posted, show
from annotation.projects.terms import Vocabulary
from exports.current_items import extra_headers
from exports.models import HoldReason, Release
from exports.releases import selection
from exports.releases.freezing import KEY_OPTIONS, OPTIONS
from exports.releases.freezing_job import JOB, start_freezing
from review.onboarding.checklist import plan_of

ANY = [("", _("Any"))]
HELD_SHOWN = 50


class FilterForm(forms.Form):
    locales = forms.MultipleChoiceField(
        label=_("Countries"), required=False, widget=forms.CheckboxSelectMultiple
    )
    complete_in = forms.MultipleChoiceField(
        label=_("Complete in"), required=False, widget=forms.CheckboxSelectMultiple
    )
    modality = forms.ChoiceField(
        label=_("Text or image"), required=False, choices=[*ANY, *selection.MODALITIES.items()]
    )

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.locale_names = {locale.code: str(locale) for locale in project.locales.all()}
        self.fields["locales"].choices = self.locale_names  # type: ignore[attr-defined]
        self.fields["complete_in"].choices = selection.language_choices(project)  # type: ignore[attr-defined]
        self.has_translations = project.items.filter(TRANSLATIONS).exists()
        vocabulary = Vocabulary(project.pk)
        self.axes = [axis.code for axis in vocabulary.live_axes() if vocabulary.terms(axis.code)]
        for code in self.axes:
            terms = [(term.code, term.label) for term in vocabulary.terms(code)]
            self.fields[f"tag_{code}"] = forms.ChoiceField(
                label=vocabulary.axes[code].label, required=False, choices=[*ANY, *terms]
            )

    def filters(self) -> selection.Filters:
        chosen = self.cleaned_data if self.is_valid() else {}
        tags = {code: term for code in self.axes if (term := chosen.get(f"tag_{code}"))}
        return {name: chosen.get(name) for name in ("locales", "modality", "complete_in")} | {"tags": tags}


class ReleaseForm(forms.ModelForm[Release]):
    description = LongText(label=_("Description"), required=False, max_length=2000, rows=2)
    add_canary = forms.BooleanField(
        label=_("Add a canary string"),
        required=False,
        help_text=_(
            "A unique phrase in every record. A model that can complete it has been trained on them."
        ),
    )
    extra_columns = forms.MultipleChoiceField(
        label=_("Extra columns to include"), required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Release
        fields = ("name", *OPTIONS)

    def __init__(self, project: Project, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        headers = extra_headers(project.items.filter(state=State.APPROVED))
        self.fields["extra_columns"].choices = [(each, each) for each in headers]  # type: ignore[attr-defined]
        for name in () if project.item_kind.has_key else KEY_OPTIONS:
            del self.fields[name]
        if selection.asks_passages(project):
            del self.fields["omit_passages"]
            self.fields["withhold_keys"].help_text = _("It leaves out their explanations too.")


def follow(started: Release | Job) -> HttpResponse:
    if isinstance(started, Job):
        return redirect(job_page(started))
    return redirect("release", started.project.slug, started.name)


def _job(request: Request, member: access.Member) -> Job | None:
    """The address names it. If it failed, the form comes back as it was filled in."""
    pk = request.GET.get("job", "") if request.method == "GET" else ""
    is_id = pk.isascii() and pk.isdigit() and len(pk) < 10
    return get_object_or_404(access.jobs(member), kind=JOB, pk=pk) if is_id else None


def _as_typed(filters: selection.Filters) -> dict[str, Any]:
    return filters | {f"tag_{axis}": term for axis, term in filters.get("tags", {}).items()}


@page("GET", "POST")
def new_release(request: Request, slug: str) -> HttpResponse:
    """Without scripts, the “preview” button posts the form back. With them, each change does."""
    member = access.enter(request.user, slug).require(Role.ADMIN)
    job = _job(request, member)
    if job and not job.finished:
        return show(request, member, "exports/freezing.html", job=job)
    if job and not job.error:
        return redirect("release", slug, job.params["name"])
    previewing, asked = "preview" in request.POST, job.params if job else {}
    narrowing = FilterForm(member.project, _as_typed(asked["filters"]) if asked else posted(request))
    # The licence that the team agreed to when they joined.
    suggested = {
        "licence": plan_of(member.project).licence,
        "balance_keys": True,
        "add_canary": asked.get("canary", True),
    }
    ticked = {"extra_columns": request.POST.getlist("extra_columns")}
    typed = request.POST.dict() | ticked if previewing else suggested | asked
    form = ReleaseForm(member.project, None if previewing else posted(request), typed)
    if form.is_valid() and narrowing.is_valid():
        with errors_on(form):
            options = dict(form.cleaned_data)
            options["canary"] = options.pop("add_canary")
            return follow(
                start_freezing(request.user, member.project, filters=narrowing.filters(), **options)
            )
    facts = {"form": form, "job": job, "narrowing": narrowing}
    if not previewing and member.project.items.count() > QUICK:
        # The page asks for it once it is shown.
        return show(request, member, "exports/new_release.html", **facts)
    withhold_keys = asked.get("withhold_keys", "withhold_keys" in request.POST)
    preview = selection.preview(
        request.user, member.project, narrowing.filters(), withhold_keys=withhold_keys
    )
    first = dict(islice(preview.held.items(), HELD_SHOWN))
    items = member.project.items.select_related("locale", "draft").in_bulk(first, field_name="public_id")
    return show(
        request,
        member,
        "exports/preview.html" if request.htmx else "exports/new_release.html",
        **facts,
        preview=preview,
        held=[(items[public_id], HoldReason(reason).label) for public_id, reason in first.items()],
    )
