"""Importing people, glossaries and sources in the browser."""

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
from annotation.people.accounts import link_url


class ListForm(forms.Form):
    what = forms.ChoiceField(
        label=_("The file lists"), choices=[(name, kind.label) for name, kind in lists.KINDS.items()]
    )
    locale = LocaleField(
        required=False, empty_label=_("As each row says"), help_text=_("For rows that name none.")
    )
    uploads = ManyFiles(label=_("Files"), help_text=_("A spreadsheet with any pictures, or all in one ZIP."))


@page("GET", "POST")
def upload(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    form = ListForm(posted(request), request.FILES or None, initial={"what": request.GET.get("what")})
    offer_locales(form, member.project.locales.all())
    if form.is_valid():
        with errors_on(form):
            what, files, locale = (form.cleaned_data[name] for name in ("what", "uploads", "locale"))
            started = lists.start_list(request.user, member.project, what, files, locale)
            if isinstance(started, Job):
                return redirect("import_list_outcome", started.pk)
            links = [(username, link_url(request, secret)) for username, secret in started.secrets.items()]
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
