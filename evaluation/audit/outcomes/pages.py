"""An audit's pages. The first shows no key, so it stays open to an analyst during a spot check."""

from itertools import groupby
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.access import open_job
from annotation.models import Role
from annotation.pages.frame import Request, errors_on, page, show
from annotation.projects.terms import Vocabulary
from evaluation import access
from evaluation.audit import opening
from evaluation.audit.models import Audit
from evaluation.audit.outcomes import remainder
from evaluation.audit.outcomes.corrected_release import corrected_options
from evaluation.audit.outcomes.findings import find_audit, spot_checks
from evaluation.audit.outcomes.progress import progress
from evaluation.audit.outcomes.rescoring import rescored
from evaluation.audit.outcomes.tag_rates import TagRate, tag_rates
from evaluation.results.answers import Results
from evaluation.runs.scope import FORMAT_LABELS, MODALITIES
from exports.pages.freezing import follow
from exports.releases import sharing
from exports.releases.freezing_job import start_freezing
from review.quality.results import results

TERMS_SHOWN = 60


class CheckForm(forms.Form):
    size = forms.IntegerField(
        label=gettext_lazy("Items to check"), min_value=1, max_value=10**9, initial=remainder.SIZE
    )


class CorrectionForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name of the corrected release"), max_length=60)


@page("GET", "POST")
def overview(request: Request, slug: str, name: str) -> HttpResponse:
    member, release = access.release(request.user, slug, name)
    job = open_job(member, opening.JOB, release=release.pk)
    if request.method != "POST" and not hasattr(release, "audit"):
        return show(request, member, "audit/start.html", release=release, job=job)
    audit, action = find_audit(request.user, slug, name)[1], request.POST.get("action")
    check = CheckForm(request.POST if action == "check" else None)
    correction = CorrectionForm(
        request.POST if action == "correct" else None, initial={"name": _next_name(audit)}
    )
    if check.is_valid():
        with errors_on(check):
            return redirect("sample", remainder.check_remainder(request.user, audit, **check.cleaned_data).pk)
    if correction.is_valid():
        with errors_on(correction):
            options = corrected_options(request.user, audit) | correction.cleaned_data
            return follow(start_freezing(request.user, member.project, **options))
    checks = results(spot_checks(audit))
    return show(
        request,
        member,
        "audit/overview.html",
        release=release,
        audit=audit,
        job=job,
        progress=progress(audit),
        checks=checks,
        checking=any(result.status == "open" for result in checks),
        bound=remainder.bound(audit),
        check=check,
        correction=correction,
        corrected=[each for each in sharing.releases(member) if each.filters.get("items_of") == release.name],
        sees_keys=sharing.sees_keys(member, release),
        reviews=member.has(Role.ANALYST, Role.VALIDATOR),
    )


def _next_name(audit: Audit) -> str:
    return f"{audit.release.name[:50]}-corrected"


@page("GET")
def by_tag(request: Request, slug: str, name: str) -> HttpResponse:
    member, audit = find_audit(request.user, slug, name)
    access.require_keys(member, audit.release)
    rates, vocabulary = tag_rates(audit), member.vocabulary
    tables = [_table(vocabulary, tag, list(rows)) for tag, rows in groupby(rates, lambda rate: rate.tag)]
    sampled = any(rate.sampled for rate in rates)
    return show(request, member, "audit/tags.html", release=audit.release, tables=tables, sampled=sampled)


def _table(vocabulary: Vocabulary, tag: str, rates: list[TagRate]) -> dict[str, Any]:
    if not tag:
        return {"rows": [(_("All questions"), rates[0])]}
    shown = rates[:TERMS_SHOWN]
    return {
        "title": vocabulary.axes[tag].label,
        "rows": [(vocabulary.label(tag, rate.term) if rate.term else _("Untagged"), rate) for rate in shown],
        "more": len(rates) - len(shown),
    }


@page("GET")
def scores(request: Request, slug: str, name: str) -> HttpResponse:
    member, audit = find_audit(request.user, slug, name)
    access.require_keys(member, audit.release)
    grouped = groupby(rescored(audit.release), lambda row: (row.format, row.modality))
    boards = [
        (f"{FORMAT_LABELS[format]}. {MODALITIES[modality]}" if format else MODALITIES[modality], list(rows))
        for (format, modality), rows in grouped
    ]
    runs = Results(audit.release).runs
    return show(request, member, "audit/scores.html", release=audit.release, boards=boards, runs=runs)
