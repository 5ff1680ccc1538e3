"""Importing answers in the browser: upload, read the report, and confirm."""

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotation.access import job as own_job
from annotation.pages.forms import ManyFiles
from annotation.pages.frame import Request, errors_on, page, posted, show
from evaluation import access
from evaluation.external import uploading
from evaluation.external.matching import MAX_NAME


class AnswersForm(forms.Form):
    files = ManyFiles(label=_("Files"))  # type: ignore[assignment]
    label = forms.CharField(
        label=_("The model's name"),
        required=False,
        max_length=MAX_NAME,
        help_text=_("Left empty, it is taken from the files."),
    )


@page("GET", "POST")
def upload(request: Request, slug: str, name: str) -> HttpResponse:
    member, release = access.results_of(request.user, slug, name)
    form = AnswersForm(posted(request), request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            job = uploading.upload_answers(request.user, release, **form.cleaned_data, dry_run=True)
            return redirect("imported_predictions", job.pk)
    return show(request, member, "evaluation/import_predictions.html", release=release, form=form)


@page("GET", "POST")
def report(request: Request, pk: int) -> HttpResponse:
    member, job = own_job(request.user, pk)
    if job.kind not in uploading.JOBS:
        raise Http404
    access.evaluator(request.user, job.project_id)
    posting = request.method == "POST"
    if started := uploading.confirm_answers(request.user, job) if posting else uploading.confirmed(job):
        return redirect("imported_predictions", started.pk)
    return show(
        request,
        member,
        "evaluation/imported_predictions.html",
        release=uploading.release_of(job),
        job=job,
        report=job.result,
        preview=job.kind == uploading.PREVIEW_JOB,
        has_new=bool(job.result) and any(not each["stored_before"] for each in job.result["models"]),
    )
