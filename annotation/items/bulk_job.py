"""The job that makes a bulk change. Each chunk commits with its checkpoint, so none is made twice."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction

from annotation import access
from annotation.core.errors import Conflict
from annotation.items import amending
from annotation.items.bulk_changes import Action, BulkChange
from annotation.items.corrections import Effect
from annotation.items.sending import reopen_item, withdraw_item
from annotation.jobs.many_items import from_runs, in_turns
from annotation.jobs.running import Attempt
from annotation.models import Job, Role

# For what is checked, or moved, one item at a time.
SLOW_CHUNK = 20
LISTED_REFUSALS = 200
# An item's public id, what became of it, and why if it was refused.
Outcome = tuple[str, str, str]


def run_bulk_change(attempt: Attempt) -> dict[str, Any]:
    """The result has `counts` by outcome, and the first refusals under `refused`, by item."""
    job = attempt.job
    change = BulkChange(**job.params["change"])
    ids = from_runs(job.params["items"])
    # A retry carries on where the job that failed had stopped.
    begun = job if job.done else Job.objects.filter(retried_as=job).order_by("done").last() or job
    counts, refused = Counter(begun.result.get("counts", {})), begun.result.get("refused", {})
    result, size = {"counts": counts, "refused": refused}, _chunk_size(change)
    attempt.write(done=begun.done, total=len(ids), result=result)
    for chunk, done in in_turns(ids, size, begun.done):
        with transaction.atomic():
            outcomes = list(_apply(job, change, chunk))
            counts.update(outcome for _public_id, outcome, _why in outcomes)
            # Drawn for a spot check since, and so out of this analyst's sight.
            counts += Counter(hidden=len(chunk) - len(outcomes))
            refusals = [(public_id, why) for public_id, _outcome, why in outcomes if why]
            refused.update(refusals[: LISTED_REFUSALS - len(refused)])
            attempt.write(done=done, result=result)
    return result


def _chunk_size(change: BulkChange) -> int:
    return amending.CHUNK if change.action == Action.SET_TAG else SLOW_CHUNK


def _apply(job: Job, change: BulkChange, ids: list[int]) -> Iterator[Outcome]:
    # Asked for each chunk, since the person may have lost their role.
    member = access.get_member(job.created_by, job.project_id).require(Role.ADMIN, Role.ANALYST)
    reason, items = job.params["reason"], amending.lock_items(member, ids)
    if change.corrects:
        changes = [(item, change.changes(item), None) for item in items]
        for each in amending.correct_locked(member, changes, reason, review=change.review):
            yield each.item.public_id, each.effect.value, each.why_refused
        return
    for item in items:
        try:
            if change.action == Action.REOPEN:
                reopen_item(member.user, item, reason, change.state)
            else:
                withdraw_item(member.user, item, reason)
        except (Conflict, PermissionDenied) as refusal:
            yield item.public_id, Effect.REFUSED.value, str(refusal)
        else:
            yield item.public_id, "reopened" if change.action == Action.REOPEN else "withdrawn", ""
