"""Opening and closing an audit."""

from django.db import transaction

from annotation.activity.events import record_event
from annotation.models import User, Verb
from annotation.projects.configuration import lock_project, require_key
from evaluation import access
from evaluation.audit.evidence import update_evidence
from evaluation.audit.models import Audit
from evaluation.audit.ordering import reorder
from exports.models import Release


def open_audit(actor: User, release: Release) -> Audit:
    """Begin or continue the release's one audit. A project has one queue, so any other closes."""
    require_key(access.evaluator(actor, release.project_id).project)
    update_evidence(release)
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
