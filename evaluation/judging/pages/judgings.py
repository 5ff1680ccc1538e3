"""Starting a judging, following it, and reading its results."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRefresh

from annotation.access import Member, enter
from annotation.core.countries import language_name
from annotation.models import Image
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from evaluation.endpoints import offered
from evaluation.judging import access, results, starting, steering
from evaluation.judging.core.figures import FACETS
from evaluation.judging.core.labels import FEWEST_JUDGES
from evaluation.judging.models import MOST_JUDGES
from evaluation.judging.progress import JudgingProgress, progress
from evaluation.judging.scopes import REPLY_TOKENS
from evaluation.models import MAX_COUNT
from evaluation.pages.runs import CapForm
from evaluation.results.choices import read_choices
from evaluation.runs.scope import LANGUAGES
from evaluation.runs.stored import ERROR
from exports.models import MAX_SEED, Release
from exports.releases import sharing


class GateForm(CapForm):
    needed = forms.IntegerField(
        label=_("Judges that must agree"),
        required=False,
        min_value=FEWEST_JUDGES,
        max_value=MOST_JUDGES,
        help_text=_("Empty means all of them."),
    )
    audit_percent = forms.IntegerField(
        label=_("Audit, in percent"),
        initial=round(100 * starting.AUDIT_SHARE),
        min_value=0,
        max_value=100,
        help_text=_("Of the replies on which the judges agree, this share goes to validators too."),
    )
    seed = forms.IntegerField(
        label=_("Seed"),
        initial=0,
        min_value=0,
        max_value=MAX_SEED,
        help_text=_("It decides the audit's draw."),
    )


class JudgingForm(GateForm):
    model = forms.ChoiceField(label=_("The model under test"))
    judges = forms.MultipleChoiceField(label=_("Judges"), widget=forms.CheckboxSelectMultiple)
    languages = forms.MultipleChoiceField(
        label=_("Languages"), choices=LANGUAGES, initial=list(LANGUAGES), widget=forms.CheckboxSelectMultiple
    )
    name_country = forms.BooleanField(
        label=_("Tell the model the country"),
        required=False,
        help_text=_(
            "Each prompt then opens with a line such as “[Location: Taiwan]”. Without it, a model cannot "
            "know whose customs apply to an English prompt that names no place."
        ),
    )
    max_tokens = forms.IntegerField(
        label=_("Longest reply, in tokens"), initial=REPLY_TOKENS, min_value=1, max_value=starting.MOST_TOKENS
    )
    limit = forms.IntegerField(
        label=_("Only this many prompts"),
        required=False,
        max_value=MAX_COUNT,
        help_text=_("For a trial. Empty means all."),
    )

    def __init__(self, data: Any, release: Release) -> None:
        super().__init__(data)
        self.offered = {each.name: each.name for each in offered(release.project)}
        for name in ("model", "judges"):
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = self.offered


@page("GET")
def judging_list(request: Request, slug: str) -> HttpResponse:
    member = enter(request.user, slug)
    rows = paginate(request, access.judgings(member))
    shown = [progress(each) for each in rows]
    context = {"rows": rows, "shown": shown, "busy": any(each.busy for each in shown)}
    return show(request, member, "judging/list.html", newest=sharing.releases(member).first(), **context)


@page("GET", "POST")
def new_judging(request: Request, slug: str, name: str) -> HttpResponse:
    member, release = access.release(request.user, slug, name)
    form, plan = JudgingForm(posted(request), release), None
    if form.is_valid():
        with errors_on(form):
            chosen = dict(form.cleaned_data)
            share = chosen.pop("audit_percent") / 100
            plan = starting.plan_judging(request.user, release, audit_share=share, **chosen)
            if "start" in request.POST:
                return redirect("judging", starting.start_judging(request.user, plan).pk)
    return show(request, member, "judging/new.html", release=release, form=form, plan=plan)


@page("GET", "POST")
def judging_page(request: Request, pk: int) -> HttpResponse:
    member, now = access.judging(request.user, pk)
    if request.htmx and request.method == "GET":
        return (
            show(request, member, "judging/steps.html", now=now) if now.busy else HttpResponseClientRefresh()
        )
    form = CapForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            steer(request, now, form.cleaned_data["max_requests"])
            return redirect("judging", pk)
    chosen = read_choices(request.GET, strict=False, defaults={})
    found = {} if now.busy else _figures(member, now, chosen)
    errors = [
        (name, run.predictions.filter(ERROR).latest("pk").error) for name, run in now.runs if run.errors
    ]
    return show(request, member, "judging/judging.html", now=now, form=form, errors=errors, **found)


def steer(request: Request, now: JudgingProgress, max_requests: int | None) -> None:
    match action := request.POST.get("do"):
        case "cancel":
            steering.cancel_judging(request.user, now.judging)
        case "resume":
            steering.resume_judging(request.user, now.judging, max_requests)
        case "settle":
            steering.settle_judging(request.user, now.judging)
        case "pause" | "unpause":
            steering.pause_rating(request.user, now.judging, action == "pause")


def _figures(member: Member, now: JudgingProgress, chosen: dict[str, Any]) -> dict[str, Any]:
    if not now.gated:
        return {}
    facet, faulty = chosen["by"] if chosen["by"] in FACETS else FACETS[0], results.with_errata(now.judging)
    found, label = results.figures(now, faulty if chosen["errata"] else []), _labeller(member, facet)
    groups = [(label(code), figures) for code, figures in found["by"][facet].items()]
    specs = [run.spec for _name, run in now.runs]
    return {
        "facet": facet,
        "facets": FACETS,
        "groups": sorted(groups, key=lambda pair: pair[0]),
        "overall": found["overall"],
        "judges_itself": specs[0] in specs[1:],
        "faulty": faulty,
        "corrected": chosen["errata"],
    }


def _labeller(member: Member, facet: str) -> Callable[[str], str]:
    if facet == "language":
        return language_name
    if facet == "locale":
        names = {locale.code: str(locale) for locale in member.project.locales.all()}
        return lambda code: names.get(code, code)
    vocabulary = member.vocabulary
    return lambda code: vocabulary.label("category", code) if code else str(_("No category"))


@page("GET")
def reply_list(request: Request, pk: int) -> HttpResponse:
    member, now = access.replies_of(request.user, pk)
    chosen = request.GET.get("show", "")
    chosen = chosen if chosen in results.SHOWN else "all"
    rows = paginate(request, results.gated_cases(now.judging, chosen))
    described = results.describe_cases(now, list(rows))
    hashes = [(each["image"] or "").rpartition("/")[2].partition(".")[0] for each in described]
    images = Image.objects.in_bulk(hashes, field_name="sha256")
    return show(
        request,
        member,
        "judging/replies.html",
        now=now,
        rows=rows,
        shown=list(zip(described, map(images.get, hashes), strict=True)),
        chosen=chosen,
        kinds={name: label for name, (label, _test) in results.SHOWN.items()},
    )
