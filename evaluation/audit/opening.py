"""Opening and closing an audit."""

from django.db import transaction

from annotation.activity.events import record_event
from annotation.models import User, Verb
from annotation.projects.configuration import require_key
from evaluation import access
from evaluation.audit.models import Audit
from exports.models import Release


def open_audit(actor: User, release: Release) -> Audit:
    """A release has one audit. Opening it again continues it."""
    require_key(access.evaluator(actor, release.project_id).project)
    with transaction.atomic():
        audit, created = Audit.objects.get_or_create(release=release, defaults={"created_by": actor})
        if created or Audit.objects.filter(pk=audit.pk, closed=True).update(closed=False):
            record_event(actor, release.project, Verb.AUDIT_OPENED, release=release.pk)
    audit.closed = False
    return audit


@transaction.atomic
def close_audit(actor: User, audit: Audit) -> None:
    """Its verdicts stand, and its disputes still go to adjudication."""
    access.evaluator(actor, audit.release.project_id)
    if Audit.objects.filter(pk=audit.pk, closed=False).update(closed=True):
        record_event(actor, audit.release.project, Verb.AUDIT_CLOSED, release=audit.release_id)
    audit.closed = True
