"""The kinds of job. Apps name their code by dotted path, so that it is loaded only when it runs."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from django.core.exceptions import ObjectDoesNotExist
from django.urls import NoReverseMatch, reverse
from django_stubs_ext import StrOrPromise

from annotation.models import Job

Page = Callable[[Job], str]


@dataclass(frozen=True)
class JobKind:
    handler: str
    label: StrOrPromise
    page: Page
    retry: str


JOB_KINDS: dict[str, JobKind] = {}


def register_job(kind: str, handler: str, label: StrOrPromise, page: Page, *, retry: str = "") -> None:
    """Call when the app is ready. `page` shows the outcome, and is where the job's notice leads.

    `retry` is a rule `(actor, failed job) -> new job`. Without one, a retry queues the same work again.
    """
    JOB_KINDS[kind] = JobKind(handler, label, page, retry)


def job_label(job: Job) -> str:
    return (
        str(JOB_KINDS[job.kind].label) if job.kind in JOB_KINDS else job.kind.replace("_", " ").capitalize()
    )


def job_page(job: Job) -> str:
    # A job whose subject is missing must still be able to end.
    with suppress(KeyError, ObjectDoesNotExist, NoReverseMatch):
        return JOB_KINDS[job.kind].page(job)
    return reverse("home", args=[job.project.slug])
