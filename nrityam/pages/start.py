"""Choosing a project, and creating one."""

from anyascii import anyascii
from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.kinds import KINDS
from annotation.pages.frame import Request, errors_on, page, posted, show
from annotation.projects.configuration import require_founder
from nrityam import presets
from review.pay.payees import former_projects


def _starting_points() -> list[tuple[str, str]]:
    """A preset, or a kind of item with nothing else."""
    named = [(name, presets.load(name)["label"]) for name in presets.NAMES]
    empty = _("%(kind)s: I will add countries and tags myself")
    return [*named, *((code, empty % {"kind": _(kind.label)}) for code, kind in KINDS.items())]


class ProjectForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=120)
    slug = forms.CharField(
        label=_("Short name"),
        required=False,
        help_text=_("For addresses and commands. Leave it empty to take it from the name."),
        max_length=80,
    )
    preset = forms.ChoiceField(
        label=_("Start from"),
        required=False,
        choices=_starting_points,
        initial=presets.NAMES[0],
        help_text=_("It decides the kind of item, which cannot be changed later."),
    )


@page("GET")
def start(request: Request) -> HttpResponse:
    projects = list(access.projects(request.user))
    if len(projects) == 1:
        return redirect("home", projects[0].slug)
    return redirect("new_project" if not projects and request.user.can_create_projects else "projects")


@page("GET")
def project_list(request: Request) -> HttpResponse:
    projects, former = access.projects(request.user), former_projects(request.user)
    return show(request, None, "projects/list.html", projects=projects, former=former)


@page("GET", "POST")
def new_project(request: Request) -> HttpResponse:
    require_founder(request.user)
    form = ProjectForm(posted(request))
    if form.is_valid():
        with errors_on(form):
            values = form.cleaned_data
            if values["preset"] in KINDS:
                values["kind"] = values.pop("preset")
            slug = values["slug"] or slugify(anyascii(values["name"]))[:50]
            return redirect("home", presets.start_project(request.user, **values | {"slug": slug}).slug)
    return show(request, None, "projects/new.html", form=form)
