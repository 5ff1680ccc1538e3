"""Importing people, glossaries and sources in the browser."""

import secrets
from dataclasses import asdict

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.importing import lists
from annotation.models import Job, Role
from annotation.pages.forms import LocaleField, ManyFiles, offer_locales
from annotation.pages.frame import Request, errors_on, page, posted, show
from annotation.people import accounts, team


class ListForm(forms.Form):
    what = forms.ChoiceField(
        label=_("The file lists"), choices=[(name, kind.label) for name, kind in lists.KINDS.items()]
    )
    locale = LocaleField(
        required=False, empty_label=_("As each row says"), help_text=_("For rows that name none.")
    )
    uploads = ManyFiles(label=_("Files"), help_text=_("A spreadsheet with any pictures, or all in one ZIP."))
    # A reload sends it again, and so shows the same links, although the server keeps none of them.
    seed = forms.CharField(
        initial=secrets.token_urlsafe, widget=forms.HiddenInput, required=False, max_length=64
    )


@page("GET", "POST")
def upload(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    form = ListForm(posted(request), request.FILES or None, initial={"what": request.GET.get("what")})
    offer_locales(form, member.project.locales.all())
    if form.is_valid():
        with errors_on(form):
            what, files, locale = (form.cleaned_data[name] for name in ("what", "uploads", "locale"))
            seed = f"{request.user.pk} {form.cleaned_data['seed'] or secrets.token_urlsafe()}"
            started = lists.start_list(request.user, member.project, what, files, locale, seed)
            if isinstance(started, Job):
                return redirect("import_list_outcome", started.pk)
            made = accounts.seeded_links(team.people(member.project), seed)
            links = [(username, accounts.link_url(request, secret)) for username, secret in made.items()]
            return show(
                request,
                member,
                "imports/list_outcome.html",
                outcome=asdict(started),
                links=links,
                what="people",
            )
    return show(request, member, "imports/lists.html", form=form, kinds=lists.KINDS.values())


@page("GET")
def outcome(request: Request, pk: int) -> HttpResponse:
    member, job = access.job(request.user, pk)
    if job.kind != lists.JOB:
        raise Http404
    return show(
        request, member, "imports/list_outcome.html", job=job, outcome=job.result, what=job.params["what"]
    )
