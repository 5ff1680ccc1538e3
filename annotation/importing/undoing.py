"""Undoing an import: a job that withdraws its items a few hundred at a time."""

from collections import defaultdict
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.families.asking import ask_now
from annotation.families.knowing import family_of, in_families
from annotation.importing import batches
from annotation.importing.leftovers import Leftovers
from annotation.items.states import withdraw_all
from annotation.jobs.many_items import CHUNK, finish_if_quick, in_turns
from annotation.jobs.queue import enqueue
from annotation.jobs.retrying import current
from annotation.jobs.running import Attempt
from annotation.models import Batch, Event, Item, Job, Locale, State, User, Verb
from annotation.models.verbs import IMPORT_WAS_UNDONE
from annotation.projects.configuration import lock_project

JOB = "undo_import"
UNTOUCHING = (Verb.IMPORTED, Verb.IMPORTED_AS_APPROVED, Verb.TRANSLATION_ASKED)


def undo_batch(actor: User, batch: Batch, *, wait: bool = True) -> Batch:
    """Withdraw all of its items and their translations or, if anyone has worked on one, none.

    Without `wait`, a large import is left to a worker. What someone works on meanwhile stays.
    """
    batch = _start(actor, batch)
    if batch.job and batch.job.kind == JOB:
        finish_if_quick(batch.job, batch.created, wait=wait)
    return batch


def retry_undo(actor: User, job: Job) -> Job | None:
    return _start(actor, current(Batch.objects.all(), job)).job


def _start(actor: User, batch: Batch) -> Batch:
    # Counted before the lock, since it reads every item.
    touched = _touched(_live(batches.find(actor, batch.pk)[1].items.values("pk"))).count()
    with transaction.atomic():
        batch = batches.lock_batch(actor, batch)[1]
        if batch.step != Batch.Step.UNDONE:
            _require_undoable(batch, touched)
        elif not (batch.job and batch.job.kind == JOB and batch.job.state == Job.State.FAILED):
            return batch
        batch.step, batch.job = Batch.Step.UNDONE, enqueue(actor, batch.project, JOB, batch=batch.pk)
        batch.save(update_fields=["step", "job"])
    return batch


def _require_undoable(batch: Batch, touched: int) -> None:
    batches.require_step(batch, Batch.Step.IMPORT)
    if batch.is_update:
        raise Conflict(_("An update cannot be undone at once. Export the items, and update them again."))
    if batch.job and not batch.job.finished:
        raise Conflict(_("The import is still running. Undo it when it has finished."))
    if touched:
        message = ngettext(
            "%(n)d of its items has been worked on since. Withdraw the others from the item list.",
            "%(n)d of its items have been worked on since. Withdraw the others from the item list.",
            touched,
        )
        raise Conflict(message % {"n": touched})


def run_undo(attempt: Attempt) -> dict[str, Any]:
    """The result's `kept` counts the items that stayed. Each step skips what is done, so it can run twice."""
    actor, batch = attempt.job.created_by, Batch.objects.get(pk=attempt.job.params["batch"])
    ids, leftovers = list(batch.items.order_by("pk").values_list("pk", flat=True)), Leftovers(batch)
    for chunk, done in in_turns(ids, CHUNK):
        with transaction.atomic():
            # First, as a running import does. No other import then takes up a source that is being removed.
            lock_project(batch.project)
            _withdraw(actor, batch, chunk)
            leftovers.release_sources(chunk)
            attempt.write(done=done, total=len(ids))
    _ask_again(batch)
    withdrawn = batch.project.events.filter(verb=Verb.WITHDRAWN, data__undone=batch.pk).count()
    kept = _live(batch.items.values("pk")).count()
    with transaction.atomic():
        lock_project(batch.project)
        leftovers.remove_terms()
        if not batch.project.events.filter(item=None, verb=Verb.IMPORT_UNDONE, data__batch=batch.pk).exists():
            record_event(actor, batch.project, Verb.IMPORT_UNDONE, batch=batch.pk, items=withdrawn)
    return {"withdrawn": withdrawn, "kept": kept}


def _live(ids: QuerySet[Item, Any] | list[int]) -> QuerySet[Item]:
    return Item.objects.filter(in_families(ids)).exclude(state=State.WITHDRAWN)


def _touched(items: QuerySet[Item]) -> QuerySet[Item]:
    later_events = Event.objects.filter(item=OuterRef("pk")).exclude(verb__in=UNTOUCHING)
    return items.filter(Q(version__gt=1) | Q(Exists(later_events)))


def _withdraw(actor: User, batch: Batch, chunk: list[int]) -> None:
    locked = list(_live(chunk).select_for_update(no_key=True).order_by("pk").values_list("pk", family_of()))
    kept = set(_touched(_live(chunk)).values_list(family_of(), flat=True))
    ids = [pk for pk, family in locked if family not in kept]
    withdraw_all(actor, batch.project_id, ids, IMPORT_WAS_UNDONE, undone=batch.pk)


def _ask_again(batch: Batch) -> None:
    """For the translations whose requests it had answered."""
    answered = batch.project.events.filter(verb=Verb.WITHDRAWN, data__batch=batch.pk)
    wanted: dict[tuple[User, Locale], list[int]] = defaultdict(list)
    for request in Item.objects.filter(pk__in=answered.values("item")).prefetch_related("author", "locale"):
        wanted[request.author, request.locale].append(request.family_id)
    for (asker, locale), originals in wanted.items():
        for chunk, _done in in_turns(sorted(originals), CHUNK):
            with transaction.atomic():
                ask_now(asker, chunk, [locale])
