"""Spot checks: the list, planning and drawing one, and its result."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.items.sending import MAX_NOTE
from annotation.models import Role
from annotation.pages.forms import LongText
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from review.quality import results, samples, sending_back
from review.quality.batches import Facets
from review.quality.drilldown import with_items

ANY = [("", _("Any"))]


class DesignForm(forms.Form):
    max_rate = forms.FloatField(
        label=_("Defect rate to stay under, in percent"),
        initial=5,
        required=False,
        min_value=0.01,
        max_value=99,
    )
    confidence = forms.FloatField(
        label=_("Confidence, in percent"), initial=95, min_value=50, max_value=99.99
    )
    size = forms.IntegerField(
        label=_("Number of checks"),
        help_text=_("Leave it empty to have it worked out."),
        required=False,
        max_value=10**9,
    )
    allocation = forms.ChoiceField(
        label=_("Checks for each group"),
        choices=[("proportional", _("In proportion to its size")), ("equal", _("The same number"))],
    )
    only_checkable = forms.BooleanField(
        label=_("Leave out the items that no analyst may check"), required=False
    )

    def __init__(self, data: Any, facets: Facets) -> None:
        super().__init__(data)
        self.facets = facets.labels
        self.fields["stratify_by"] = forms.ChoiceField(
            label=_("Spread the checks by"),
            required=False,
            choices=[("", _("Nothing: draw freely")), *self.facets.items()],
        )
        for facet, label in self.facets.items():
            choices = [*ANY, *facets.values[facet].values()]
            self.fields[facet] = forms.ChoiceField(label=label, required=False, choices=choices)

    def narrowing(self) -> list[forms.BoundField]:
        return [self[name] for name in (*self.facets, "stratify_by", "allocation", "only_checkable")]

    def is_narrowed(self) -> bool:
        return any(field.errors or (field.data and field.name != "allocation") for field in self.narrowing())

    def design(self) -> samples.Design:
        typed = self.cleaned_data
        return samples.Design(
            size=typed["size"],
            max_rate=typed["max_rate"] and round(typed["max_rate"] / 100, 10),
            confidence=round(typed["confidence"] / 100, 10),
            limits={facet: typed[facet] for facet in self.facets},
            stratify_by=typed["stratify_by"],
            allocation=typed["allocation"],
            only_checkable=typed["only_checkable"],
        )


class AbandonForm(forms.Form):
    reason = LongText(label=_("Why is it abandoned?"), rows=2, max_length=MAX_NOTE)


@page("GET")
def sample_list(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(*samples.ROLES)
    rows = paginate(request, results.spot_checks(member.project))
    facets = Facets(member.project)
    listed = [(result, facets.describe(result.sample)) for result in results.results(rows)]
    return show(request, member, "quality/samples.html", rows=rows, results=listed)


@page("GET", "POST")
def new_sample(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(*samples.ROLES)
    form, plan = DesignForm(posted(request), Facets(member.project)), None
    if form.is_valid():
        with errors_on(form):
            design = form.design()
            # A draw cannot be undone, so it happens only for the very design whose plan was shown.
            if request.POST.get("planned") == repr(design):
                return redirect("sample", samples.draw_sample(request.user, member.project, design).pk)
            plan = samples.plan_sample(request.user, member.project, design)
    return show(
        request, member, "quality/new_sample.html", form=form, plan=plan, planned=plan and repr(design)
    )


@page("GET", "POST")
def sample_page(request: Request, pk: int) -> HttpResponse:
    member, sample = samples.find_sample(request.user, pk)
    action = request.POST.get("action")
    abandon = AbandonForm(request.POST if action == "abandon" else None)
    if action == "send_back":
        sending_back.send_back(request.user, sample, wait=False)
        return redirect("sample", pk)
    if abandon.is_valid():
        with errors_on(abandon):
            samples.abandon_sample(request.user, sample, **abandon.cleaned_data)
            return redirect("sample", pk)
    result, facets = results.result_of(sample), Facets(member.project)
    rows = paginate(request, results.checked_items(sample))
    return show(
        request,
        member,
        "quality/sample.html",
        sample=sample,
        job=access.open_job(member, sending_back.JOB, sample=pk),
        result=result,
        limits=facets.describe(sample),
        strata=[
            (
                facets.label(sample.stratify_by, label),
                size,
                result.drawn[label],
                result.checks[label],
                result.defects[label],
            )
            for label, size in sorted(sample.strata.items())
            if sample.stratify_by
        ],
        scale=min(1, 1.25 * max(result.estimate.high, sample.max_rate or 0, 0.01)) if result.estimate else 1,
        rows=rows,
        items=with_items(member, rows),
        abandon=abandon,
        can_check=member.has(Role.ANALYST),
        ahead=samples.open_among(results.spot_checks(member.project).filter(pk__lt=pk).reverse()),
    )
