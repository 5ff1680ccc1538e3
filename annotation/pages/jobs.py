"""A job's progress, which its page polls, and the admin's view of workers and jobs."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from annotation import access
from annotation.jobs import health
from annotation.jobs.kinds import job_page
from annotation.jobs.retrying import retry_job
from annotation.models import Role
from annotation.pages.frame import Request, page, paginate, show


@page("GET")
def job_progress(request: Request, pk: int) -> HttpResponse:
    member, job = access.job(request.user, pk)
    if job.finished and request.htmx:
        return HttpResponseClientRefresh()
    return show(request, member, "parts/job.html", job=job)


@page("GET")
def job_list(request: Request, slug: str) -> HttpResponse:
    member = access.enter(request.user, slug).require(Role.ADMIN)
    jobs, failed_only = health.whole_jobs(member), request.GET.get("show") == "failed"
    failed = health.unmended(jobs)
    rows = paginate(request, failed if failed_only else jobs)
    return show(
        request,
        member,
        "jobs/list.html",
        health=health.survey(),
        failed_count=failed.count(),
        failed_only=failed_only,
        rows=rows,
        pages={job.pk: job_page(job) for job in rows},
    )


@page("POST")
def retry(request: Request, pk: int) -> HttpResponse:
    member, job = access.job(request.user, pk)
    again = retry_job(request.user, job)
    messages.success(request, _("It has been started again, as job %(id)d.") % {"id": again.pk})
    return redirect("jobs", member.project.slug)
