"""Drawing a sample for raters, and following it."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect

from annotation.models import Membership, Role
from annotation.pages.frame import Request, errors_on, page, posted, show
from evaluation import access
from evaluation.baseline import samples
from evaluation.models import Baseline


class BaselineForm(forms.ModelForm[Baseline]):
    class Meta:
        model = Baseline
        fields = ("size", "raters", "seed")


@page("GET", "POST")
def baseline_page(request: Request, slug: str, name: str) -> HttpResponse:
    member, release = access.release(request.user, slug, name)
    form = BaselineForm(posted(request), initial={"size": min(Baseline().size, release.family_count)})
    if form.is_valid():
        with errors_on(form):
            samples.draw_baseline(request.user, release, **form.cleaned_data)
            return redirect("baselines", slug, name)
    rows = list(samples.baselines(release))
    return show(
        request,
        member,
        "evaluation/baselines.html",
        release=release,
        rows=rows,
        shortfall=sum(map(samples.shortfall, rows)),
        form=form,
        can_draw=all(row.closed for row in rows),
        has_raters=member.project.memberships.filter(
            role=Role.RATER, status=Membership.Status.ACTIVE
        ).exists(),
    )


@page("POST")
def close(request: Request, pk: int) -> HttpResponse:
    member, baseline = access.baseline(request.user, pk)
    samples.close_baseline(request.user, baseline)
    return redirect("baselines", member.project.slug, baseline.release.name)
