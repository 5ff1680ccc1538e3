"""The quality pages: figures by country and person, shortcuts, gold, and the items behind each number."""

from django.http import HttpResponse
from django.shortcuts import redirect

from annotation import access
from annotation.core.formatting import language_label
from annotation.core.records import LETTERS
from annotation.models import Role
from annotation.pages.frame import Request, page, paginate, show
from review.quality import drilldown, gold, shortcuts
from review.quality.figures import FAST_SECONDS
from review.quality.report import QualityReport
from review.reviewing import claims
from review.stages import stages_in
from review.statistics.heuristics import Language


def _enter(request: Request, slug: str) -> access.Member:
    return access.enter(request.user, slug).as_overseer()


@page("GET")
def overview(request: Request, slug: str) -> HttpResponse:
    member = _enter(request, slug)
    report = QualityReport(member)
    stages = [
        stage
        for stage in stages_in(member.project)
        if Role.ANALYST in stage.roles and member.has(*stage.roles)
    ]
    return show(
        request,
        member,
        "quality/overview.html",
        queues=[(stage, claims.waiting_count(member, stage)) for stage in stages],
        gaps=report.gaps(),
        overall=report.overall,
        post_editing=[
            (f"{language_label(code)} ({code})", each) for code, each in report.post_edits().items()
        ],
        locales=[(locale.code, locale, figures) for locale, figures in report.by_locale()],
    )


@page("GET")
def people(request: Request, slug: str) -> HttpResponse:
    member = _enter(request, slug)
    report = QualityReport(member)
    return show(
        request,
        member,
        "quality/people.html",
        validators=[(user.username, user, figures) for user, figures in report.by_validator()],
        authors=[(user.username, user, figures) for user, figures in report.by_author()],
        fast_seconds=FAST_SECONDS,
    )


@page("GET")
def shortcut_page(request: Request, slug: str) -> HttpResponse:
    member = _enter(request, slug)
    group = "author" if request.GET.get("group") == "author" else "locale"
    language: Language = "english" if request.GET.get("language") == "english" else "native"
    overall, rows = shortcuts.measure(member, group, language)
    return show(
        request,
        member,
        "quality/shortcuts.html",
        overall=overall,
        rows=rows,
        by=group,
        language=language,
        languages=drilldown.LANGUAGES,
        keys=list(zip(LETTERS[: member.project.option_count], shortcuts.KEYS, strict=False)),
        approved=shortcuts.approved(member).count(),
        most=shortcuts.MOST,
    )


@page("GET")
def drilldown_page(request: Request, slug: str) -> HttpResponse:
    member = _enter(request, slug)
    query = drilldown.DrilldownQuery(request.GET)
    if not query.is_valid():
        return redirect("quality", slug)
    title, went_well, went_badly = drilldown.MEASURES[query.cleaned_data["measure"]]
    rows = paginate(request, query.pairs(member))
    return show(
        request,
        member,
        "quality/items.html",
        title=title,
        went_well=went_well,
        went_badly=went_badly,
        code=query.cleaned_data["code"],
        rows=rows,
        items=query.items(member, rows),
        sealed=access.sealed_from(member).exists(),
    )


@page("GET")
def gold_list(request: Request, slug: str) -> HttpResponse:
    member = _enter(request, slug)
    rows = paginate(
        request, gold.gold_items(member).select_related("item__draft", "item__author", "item__source__image")
    )
    return show(request, member, "quality/gold.html", rows=rows)
