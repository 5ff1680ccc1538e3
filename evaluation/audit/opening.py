"""Opening and closing an audit."""

from typing import Any

from django.db import transaction

from annotation.activity.events import record_event
from annotation.jobs.many_items import QUICK
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Attempt
from annotation.models import Job, User, Verb
from annotation.projects.configuration import lock_project, require_key
from evaluation import access
from evaluation.audit.evidence import stored_evidence, update_evidence
from evaluation.audit.models import Audit
from evaluation.audit.ordering import reorder
from exports.models import Release

JOB = "open_audit"


def start_opening(actor: User, release: Release) -> Job | None:
    """Ranking a large release is left to a worker, whose job is returned."""
    if release.item_count <= QUICK:
        open_audit(actor, release)
        return None
    require_key(access.evaluator(actor, release.project_id).project)
    return enqueue(actor, release.project, JOB, release=release.pk)


def run_opening(attempt: Attempt) -> dict[str, Any]:
    job = attempt.job
    return {"audit": open_audit(job.created_by, job.project.releases.get(pk=job.params["release"])).pk}


def open_audit(actor: User, release: Release) -> Audit:
    """Begin or continue the release's one audit. A project has one queue, so any other closes."""
    require_key(access.evaluator(actor, release.project_id).project)
    update_evidence(release)
    # Unpacked before the lock, and kept for `reorder`.
    stored_evidence(release.pk)
    with transaction.atomic():
        lock_project(release.project)
        for other in Audit.objects.filter(release__project=release.project_id).exclude(release=release):
            close_audit(actor, other)
        audit, created = Audit.objects.get_or_create(release=release, defaults={"created_by": actor})
        if created or Audit.objects.filter(pk=audit.pk, closed=True).update(closed=False):
            record_event(actor, release.project, Verb.AUDIT_OPENED, release=release.pk)
        audit.closed = False
        reorder(audit)
    return audit


@transaction.atomic
def close_audit(actor: User, audit: Audit) -> None:
    """Its verdicts stand, and its disputes still go to adjudication."""
    access.evaluator(actor, audit.release.project_id)
    if Audit.objects.filter(pk=audit.pk, closed=False).update(closed=True):
        record_event(actor, audit.release.project, Verb.AUDIT_CLOSED, release=audit.release_id)
    audit.closed = True
