"""Importing question files in the browser."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.files import limits
from annotation.importing import batches, findings
from annotation.importing.undoing import undo_batch
from annotation.items.corrections import Effect
from annotation.models import Batch
from annotation.pages.forms import PICTURE_TYPES, ManyFiles, ManyFilesInput, filled_later
from annotation.pages.frame import Request, errors_on, page, paginate, posted, show
from annotation.pages.import_form import MappingForm
from annotation.sources.missing_pictures import supply_by_name

STEPS = {"check": batches.check_batch, "confirm": batches.confirm_batch, "adjust": batches.adjust_batch}


class UploadForm(forms.Form):
    uploads = ManyFiles(
        label=_("Files"),
        help_text=filled_later(
            _(
                "Excel, ODS, CSV, JSON or Parquet, up to %(size)d MB each, with any pictures,"
                " or all in one ZIP."
            ),
            {"size": limits.MAX_FILE_BYTES // limits.MB},
        ),
    )
    encoding = forms.CharField(
        label=_("Encoding of text files"),
        required=False,
        max_length=40,
        help_text=_("Only if letters come out wrong, such as cp1256."),
    )


class PicturesForm(forms.Form):
    pictures = ManyFiles(
        label=_("Missing pictures"),
        help_text=_("They are matched by file name."),
        widget=ManyFilesInput({"accept": PICTURE_TYPES}),
    )


@page("GET", "POST")
def upload(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require_writer()
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            files, encoding = form.cleaned_data["uploads"], form.cleaned_data["encoding"]
            batch = batches.upload_batch(
                request.user, member.project, files, encoding, "update" in request.POST
            )
            return redirect("import", batch.pk)
    return show(
        request, member, "imports/upload.html", form=form, rows=paginate(request, batches.visible(member))
    )


@page("GET", "POST")
def batch_page(request: Request, pk: int) -> HttpResponse:
    member, batch = batches.find(request.user, pk)
    if batch.step == Batch.Step.UPLOADED:
        return _mapping_page(request, member, batch)
    action = request.POST.get("action", "")
    if action in STEPS:
        STEPS[action](request.user, batch)
        return redirect("import", pk)
    if action == "update":
        batches.adjust_batch(request.user, batch, update=True)
        return redirect("import", pk)
    if batch.is_update:
        rows = paginate(request, findings.lines(batch).select_related("item__locale"))
        reviewed_again = batch.lines.filter(effect=Effect.REVIEWED_AGAIN).count()
        return show(
            request, member, "imports/update.html", batch=batch, rows=rows, reviewed_again=reviewed_again
        )
    undo = forms.Form(request.POST if action == "undo" else None)
    if undo.is_valid():
        with errors_on(undo):
            undo_batch(request.user, batch, wait=False)
            return redirect("import", pk)
    pictures = PicturesForm(*((request.POST, request.FILES) if action == "pictures" else ()))
    if pictures.is_valid():
        for name, problem in supply_by_name(
            request.user, batches.lacking_pictures(batch), pictures.cleaned_data["pictures"]
        ).items():
            messages.error(request, f"{name}: {problem}")
        return redirect("import", pk)
    unmatched = batch.unmatched
    return show(
        request,
        member,
        "imports/findings.html",
        batch=batch,
        unmatched=unmatched,
        faulty=batch.errors - unmatched,
        repeats=batch.skipped - unmatched,
        undo=undo,
        pictures=pictures,
        missing=batches.lacking_pictures(batch).count(),
        codes=findings.counts_by_code(batch),
        rows=paginate(request, findings.lines(batch, request.GET.get("code", ""))),
    )


def _mapping_page(request: Request, member: access.Member, batch: Batch) -> HttpResponse:
    form = MappingForm(posted(request), member, batch, batches.sheets(batch))
    if form.is_valid():
        with errors_on(form):
            batch = batches.adjust_batch(request.user, batch, **form.choices())
            if request.POST.get("action") == "check" and not any(
                view.problem for view in batches.sheets(batch)
            ):
                batches.check_batch(request.user, batch)
            return redirect("import", batch.pk)
    return show(
        request,
        member,
        "imports/mapping.html",
        batch=batch,
        form=form,
        unclear=any(view.problem for view in form.views),
    )
