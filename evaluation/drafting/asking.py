"""The rules for counting, starting and stopping a model's drafts. Only an admin may."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.jobs.queue import enqueue
from annotation.machine_drafts.gaps import by_language, draftable
from annotation.machine_drafts.importing import IMPORT_JOB, require_languages
from annotation.models import Item, Job, Project, Role, User, Verb
from annotation.projects.configuration import lock_project
from evaluation.endpoints import named_endpoints
from evaluation.models import ModelEndpoint
from evaluation.providers import parse_spec
from evaluation.runs.starting import cap_for
from review.quality.sensitivity import in_flagged_family, uncleared

DRAFT_JOB = "machine_drafts"
JOBS = (DRAFT_JOB, IMPORT_JOB)
UNFINISHED = (Job.State.QUEUED, Job.State.RUNNING)


@dataclass(frozen=True)
class Order:
    """No `languages`, or no `items`, means all. An original's id stands for its translations too."""

    model: str
    languages: list[str] = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    replace: bool = False
    max_requests: int | None = None

    def endpoint(self, project: Project) -> ModelEndpoint:
        (endpoint,) = named_endpoints(project, "model", [self.model])
        if parse_spec(endpoint.spec).is_baseline:
            raise ValidationError({"model": _("A baseline cannot translate.")})
        return endpoint

    def matching(self, project: Project, at: datetime) -> QuerySet[Any]:
        """What joins a queue later was not asked for, and stays here."""
        items = draftable(project.pk, replace=self.replace, model=self.model)
        items = items.filter(Q(original=None) | Q(original__state_since__lte=at), state_since__lte=at)
        if self.items:
            items = items.filter(Q(public_id__in=self.items) | Q(original__public_id__in=self.items))
        return items.filter(wanted__in=self.languages) if self.languages else items


@dataclass(frozen=True)
class DraftEstimate:
    """`most` counts the requests, one for each draft, without retries."""

    model: str
    most: int
    by_language: Counter[str]
    max_requests: int | None
    sensitive: int


def sendable(project: Project, items: QuerySet[Any]) -> QuerySet[Any]:
    """What may be sensitive goes to no model before an analyst has cleared it."""
    items = items.annotate(family=Coalesce("original", "pk", output_field=Item._meta.pk))
    originals = Item.objects.filter(pk__in=items.values("family"))
    waiting = uncleared(originals, project).values("pk")
    return items.exclude(family__in=waiting).exclude(
        family__in=originals.filter(in_flagged_family(project)).values("pk")
    )


def estimate_drafts(actor: User, project: Project, order: Order) -> DraftEstimate:
    access.require_admin(actor, project.pk)
    cap = cap_for(order.endpoint(project), order.max_requests)
    require_languages(project, "languages", order.languages)
    known = project.items.filter(public_id__in=order.items).values_list("public_id", flat=True)
    if unknown := sorted(set(order.items) - set(known)):
        raise ValidationError({"items": _("No item has the id “%(id)s”.") % {"id": unknown[0]}})
    matching = order.matching(project, timezone.now())
    counts = by_language(sendable(project, matching))
    return DraftEstimate(order.model, counts.total(), counts, cap, matching.count() - counts.total())


@transaction.atomic
def start_drafts(actor: User, project: Project, order: Order) -> Job:
    """Asking again for what is under way returns that job. Two at once would pay for each draft twice."""
    access.require_admin(actor, project.pk)
    lock_project(project)
    if busy := project.jobs.filter(kind=DRAFT_JOB, state__in=UNFINISHED).first():
        if busy.params["order"] == asdict(order) and not busy.params.get("stopped"):
            return busy
        raise Conflict(_("Job %(id)d is still making drafts. Wait for it, or stop it.") % {"id": busy.pk})
    if not (estimate := estimate_drafts(actor, project, order)).most:
        raise Conflict(_("No translation that you chose is waiting for a draft."))
    queue = Job.Queue.LOCAL if parse_spec(order.endpoint(project).spec).local else Job.Queue.DEFAULT
    job = enqueue(actor, project, DRAFT_JOB, queue=queue, order=asdict(order))
    asked = {"model": order.model, "languages": list(estimate.by_language), "count": estimate.most}
    record_event(actor, project, Verb.MACHINE_DRAFTS_ASKED, job=job.pk, **asked)
    return job


def drafts_job(actor: User, pk: int) -> tuple[access.Member, Job]:
    member, job = access.job(actor, pk)
    if job.kind not in JOBS:
        raise Http404
    return member.require(Role.ADMIN), job


@transaction.atomic
def stop_drafts(actor: User, job: Job) -> Job:
    """Replies that are under way are still stored."""
    access.require_admin(actor, job.project_id)
    job = Job.objects.select_for_update(no_key=True).get(pk=job.pk)
    if job.kind != DRAFT_JOB:
        raise Conflict(_("An import cannot be stopped."))
    if not (job.finished or job.params.get("stopped")):
        job.params["stopped"] = True
        job.save(update_fields=["params"])
        # No worker for its queue may be there to end it.
        ended = {"state": Job.State.DONE, "finished_at": timezone.now()}
        Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(**ended)
        record_event(actor, job.project, Verb.MACHINE_DRAFTS_STOPPED, job=job.pk)
    return Job.objects.get(pk=job.pk)


def retry_drafts(actor: User, job: Job) -> Job:
    """A new order with a new cap, for what is still without a draft."""
    return start_drafts(actor, job.project, Order(**job.params["order"]))
