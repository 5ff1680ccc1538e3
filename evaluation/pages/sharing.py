"""Taking results elsewhere: the ZIP of everything, and the public leaderboard."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation.models import Role
from annotation.pages.frame import Request, errors_on, page, posted
from evaluation.pages.results import open_visit
from evaluation.results import archive, public
from evaluation.results.files import named
from exports.releases import sharing


class RowsForm(forms.Form):
    runs = forms.TypedMultipleChoiceField(
        label=_("Rows to show"), required=False, coerce=int, widget=forms.CheckboxSelectMultiple
    )


@page("GET", "POST")
def downloads(request: Request, slug: str, name: str) -> HttpResponse:
    visit = open_visit(request, slug, name)
    if request.method == "POST":
        archive.start_archive(request.user, visit.results)
        return redirect(request.get_full_path())
    return visit.show("downloads", job=archive.current_archive(visit.member, visit.results))


@page("GET", "POST")
def public_rows(request: Request, slug: str, name: str) -> HttpResponse:
    sharing.release(request.user, slug, name)[0].require(Role.ADMIN)
    visit = open_visit(request, slug, name)
    release = visit.results.release
    shown = list(public.shown_rows(release).values_list("pk", flat=True))
    form = RowsForm(posted(request), initial={"runs": shown})
    offered = [(run.pk, named(visit.results, run.label)) for run in public.publishable(release)]
    form.fields["runs"].choices = offered  # type: ignore[attr-defined]
    if form.is_valid():
        with errors_on(form):
            public.publish_rows(request.user, release, form.cleaned_data["runs"])
            messages.success(request, _("The public leaderboard is saved."))
            return redirect("public_rows", slug, name)
    limits = {"group": public.SMALLEST_GROUP, "difference": public.SMALLEST_DIFFERENCE}
    return visit.show("public_rows", form=form, guarded=public.is_guarded(release), **limits)
