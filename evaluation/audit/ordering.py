"""Keeping an audit's stored order in step with its verdicts and with the models' answers."""

import numpy as np
from django.db import transaction

from evaluation.audit.core.ranking import Doubt
from evaluation.audit.evidence import Evidence, stored_evidence, update_evidence
from evaluation.audit.models import ID_TYPE, Audit, AuditItem, AuditQueue
from exports.models import Release


def doubt_after_verdicts(release_id: int, evidence: Evidence, without: int = 0) -> Doubt:
    """`without` is a released row whose verdicts are left out."""
    rows = AuditItem.objects.filter(audit__release=release_id, found_defect__isnull=False)
    index = evidence.index
    found = rows.exclude(pin=without).values_list("pin", "found_defect")
    return evidence.ranking.after({index[pin]: bool(defect) for pin, defect in found if pin in index})


@transaction.atomic
def reorder(audit: Audit) -> None:
    # Without the lock, the earlier of two verdicts could write last.
    queue, _created = AuditQueue.objects.select_for_update().defer("order").get_or_create(audit=audit)
    evidence = stored_evidence(audit.release_id)
    doubt = doubt_after_verdicts(audit.release_id, evidence)
    begun = audit.items.filter(status=AuditItem.Status.UNREVIEWED).order_by("pk")
    # An item that lacks only its quorum comes first, so that no verdict is left half used.
    first = np.array(begun.values_list("pin__item", flat=True), np.intp)
    queue.order = np.concatenate([first, evidence.items[doubt.order()]]).astype(ID_TYPE).tobytes()
    queue.save(update_fields=["order"])


def hear_new_runs(release: Release) -> None:
    """Call outside any transaction, since this may take seconds."""
    if update_evidence(release):
        for audit in Audit.objects.filter(release=release, closed=False):
            reorder(audit)


def hear_new_runs_everywhere() -> None:
    for release in Release.objects.filter(audit__closed=False):
        hear_new_runs(release)
