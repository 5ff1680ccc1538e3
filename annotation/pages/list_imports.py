"""Importing a list in the browser: upload, look at what would change, and confirm."""

import secrets
from typing import Any

from django import forms
from django.core import signing
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.errors import Conflict
from annotation.files import ListEntry, Listing
from annotation.importing import lists
from annotation.importing.list_kinds import LIST_KINDS
from annotation.importing.list_outcomes import ListImport, ListOutcome
from annotation.models import Job, Role
from annotation.pages.forms import LocaleField, ManyFiles, offer_locales
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from annotation.people import accounts, team


class ListForm(forms.Form):
    what = forms.ChoiceField(
        label=_("The file lists"), choices=[(name, kind.label) for name, kind in LIST_KINDS.items()]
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
            if what == "people":
                task = ListImport(request.user, member.project, what, locale, dry_run=True)
                return _preview_people(request, member, task, lists.read_people(files))
            job = lists.enqueue_list(request.user, member.project, what, files, locale, dry_run=True)
            return redirect("import_list_outcome", job.pk)
    unused = set() if member.project.axes.filter(code="difficulty").exists() else {"difficulty"}
    headers = [
        (kind.label, {name: others for name, others in kind.resource.headers().items() if name not in unused})
        for kind in LIST_KINDS.values()
    ]
    return show(request, member, "imports/lists.html", form=form, headers=headers)


@page("GET", "POST")
def outcome(request: Request, pk: int) -> HttpResponse:
    member, job = access.job(request.user, pk)
    if job.kind not in lists.JOBS:
        raise Http404
    if started := lists.confirm_list(request.user, job) if request.method == "POST" else lists.confirmed(job):
        return redirect("import_list_outcome", started.pk)
    found = ListOutcome(**job.result) if job.state == Job.State.DONE else None
    # What is overwritten matters most.
    rows = paginate(request, sorted(found.changes if found else [], key=lambda row: row["action"] == "new"))
    return _show(request, member, job.params["what"], found, job=job, rows=rows)


def _preview_people(
    request: Request, member: access.Member, task: ListImport, tables: list[lists.Table]
) -> HttpResponse:
    """The server keeps no file of people, so the page carries its rows to `confirm_people`."""
    # A reload sends the seed again, and so shows the same links, although the server keeps none of them.
    carried = [tables, task.locale and task.locale.pk, secrets.token_urlsafe()]
    found = lists.import_people(task, tables)
    signed = _signer(member).sign_object(carried, compress=True)
    return _show(request, member, "people", found, rows=found.changes, people=signed)


@page("POST")
def confirm_people(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    try:
        carried, locale_id, seed = _signer(member).unsign_object(request.POST.get("people", ""))
    except signing.BadSignature as error:
        raise Conflict(_("This preview cannot be confirmed. Upload the file again.")) from error
    tables = (
        table if isinstance(table, str) else Listing([ListEntry(*entry) for entry in table[0]], table[1])
        for table in carried
    )
    locale = get_object_or_404(member.project.locales, pk=locale_id) if locale_id else None
    found = lists.import_people(
        ListImport(request.user, member.project, "people", locale, link_seed=seed), tables
    )
    made = accounts.seeded_links(team.people(member.project), seed)
    links = [(username, accounts.link_url(request, secret)) for username, secret in made.items()]
    return _show(request, member, "people", found, links=links)


def _signer(member: access.Member) -> signing.Signer:
    return signing.Signer(salt=f"people {member.project.pk} {member.user.pk}")


def _show(
    request: Request, member: access.Member, what: str, found: ListOutcome | None, **context: Any
) -> HttpResponse:
    kind = LIST_KINDS[what]
    return show(request, member, "imports/list_outcome.html", outcome=found, what=what, kind=kind, **context)
