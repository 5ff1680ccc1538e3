"""A release's results: one page for each part of a paper's results section."""

from dataclasses import dataclass, replace
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from annotation.access import Member, enter
from annotation.core.records import ENGLISH
from annotation.models import Role
from annotation.pages.frame import Request, page, paginate, show
from evaluation import access
from evaluation.audit import doubts
from evaluation.audit.reasons import REASONS
from evaluation.endpoints import offered
from evaluation.results import breakdowns, languages, sections
from evaluation.results.answers import Results
from evaluation.results.choices import read_choices
from evaluation.results.facets import Cut, Facets
from evaluation.runs.scope import MODALITIES
from exports.releases import sharing

# With more columns than this, a heat table reads better than bars.
MOST_BAR_GROUPS = 4


@dataclass(frozen=True)
class Visit:
    request: Request
    member: Member
    results: Results
    chosen: dict[str, Any]

    def show(self, template: str, **context: Any) -> HttpResponse:
        results, release = self.results, self.results.release
        context |= {"release": release, "results": results, "chosen": self.chosen, "modalities": MODALITIES}
        return show(self.request, self.member, f"evaluation/{template}.html", **context)


def open_visit(request: Request, slug: str, name: str) -> Visit:
    member, release = access.results_of(request.user, slug, name)
    chosen = read_choices(request.GET, strict=False)
    results = Results(release, bool(chosen["errata"]), format=chosen["answer_format"])
    return Visit(request, member, results, chosen)


@page("GET")
def start(request: Request, slug: str) -> HttpResponse:
    member = enter(request.user, slug).require(Role.ADMIN, Role.ANALYST)
    if not member.project.item_kind.has_key:
        return redirect("judgings", slug)
    releases = sharing.releases(member)
    if release := releases.filter(runs__hidden=False).first() or releases.first():
        return redirect("leaderboard" if sharing.sees_keys(member, release) else "runs", slug, release.name)
    return show(request, member, "evaluation/start.html")


@page("GET")
def leaderboard(request: Request, slug: str, name: str) -> HttpResponse:
    visit = open_visit(request, slug, name)
    under_way = [run for run in access.runs(visit.results.release) if run.running]
    boards, has_models = sections.boards(visit.results), offered(visit.member.project).exists()
    return visit.show("leaderboard", boards=boards, under_way=under_way, has_models=has_models)


@page("GET")
def breakdown(request: Request, slug: str, name: str) -> HttpResponse:
    visit = open_visit(request, slug, name)
    facets = Facets(visit.results)
    cut = facets.mended(Cut.of(visit.chosen))
    modalities, problem = [""] if cut.by == "modality" else list(MODALITIES), ""
    try:
        found = {
            name: breakdowns.breakdown(visit.results, replace(cut, modality=name)) for name in modalities
        }
    except ValidationError as error:
        found, problem = {}, error.messages[0]
    tables = {modality: table for modality, table in found.items() if table.rows}
    return visit.show(
        "breakdown", facets=facets, cut=cut, tables=tables, problem=problem, most_bars=MOST_BAR_GROUPS
    )


@page("GET")
def language_gap(request: Request, slug: str, name: str) -> HttpResponse:
    visit = open_visit(request, slug, name)
    return visit.show("language_gap", gaps=sections.gaps(visit.results))


@page("GET")
def compare_languages(request: Request, slug: str, name: str) -> HttpResponse:
    visit = open_visit(request, slug, name)
    names = languages.released_languages(visit.results)
    if len(names) < 2:
        return visit.show("languages")
    usual = sorted(names, key=lambda code: code != ENGLISH)
    first, second = visit.chosen["first"] or usual[0], visit.chosen["second"] or usual[1]
    choices = [("first", _("First"), first), ("second", _("Second"), second)]
    found: dict[str, Any] = {"first": names.get(first), "second": names.get(second), "grids": {}}
    try:
        found["compared"] = languages.compared(visit.results, first, second)
        for modality in {each.modality for each in found["compared"]}:
            found["grids"][modality] = languages.country_grid(visit.results, modality)
    except ValidationError as error:
        found["problem"] = error.messages[0]
    return visit.show("languages", names=names, choices=choices, cut=languages.country_cut("text"), **found)


@page("GET")
def controls(request: Request, slug: str, name: str) -> HttpResponse:
    visit = open_visit(request, slug, name)
    return visit.show("controls", controls=sections.controls(visit.results))


@page("GET")
def compare(request: Request, slug: str, name: str) -> HttpResponse:
    visit = open_visit(request, slug, name)
    names = sections.contestants(visit.results)
    if len(names) < 2:
        return visit.show("compare")
    first, second = visit.chosen["first"] or names[0], visit.chosen["second"] or names[1]
    try:
        found: dict[str, Any] = {"tests": sections.comparison(visit.results, first, second)}
    except ValidationError as error:
        found = {"problem": error.messages[0]}
    return visit.show("compare", names=names, first=first, second=second, **found)


@page("GET")
def suspect_list(request: Request, slug: str, name: str) -> HttpResponse:
    visit = open_visit(request, slug, name)
    found = doubts.Doubts(visit.results.release)
    rows = paginate(request, found.decided if visit.chosen["decided"] else found.waiting)
    shown = found.suspects(visit.member, list(rows))
    return visit.show("suspects", rows=rows, shown=shown, doubts=found, reasons=REASONS)


@page("POST")
def reopen(request: Request, slug: str, name: str, public_id: str) -> HttpResponse:
    doubts.reopen_suspect(request.user, access.release(request.user, slug, name)[1], public_id)
    messages.success(request, _("The question is back in review. The release stays as it is."))
    return _back_to_suspects(request, slug, name)


@page("POST")
def dismiss(request: Request, slug: str, name: str, public_id: str) -> HttpResponse:
    dismissed = "undo" not in request.POST
    doubts.dismiss_suspect(request.user, access.release(request.user, slug, name)[1], public_id, dismissed)
    messages.success(request, _("The doubt is dismissed.") if dismissed else _("It is back on the list."))
    return _back_to_suspects(request, slug, name)


def _back_to_suspects(request: Request, slug: str, name: str) -> HttpResponse:
    number = request.POST.get("page", "")
    query = {"page": number} if number.isdecimal() and len(number) < 9 else None
    return redirect(reverse("suspects", args=[slug, name], query=query))
