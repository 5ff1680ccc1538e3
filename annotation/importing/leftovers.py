"""Removing the sources, terms and tags that only undone imports needed.

Whatever a person adds or edits has an event that names it. What an import adds has none.
"""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Batch, Item, Project, Source, State, Term, Verb
from annotation.projects.configuration import AXES, TERMS
from annotation.projects.unused import delete_terms, tags_held

CHUNK = 500
Relevance = Source.Relevance


def remove_leftovers(batch: Batch) -> None:
    """Call once the batch is saved as undone, in a transaction that has locked the project."""
    # A translation holds only what its original does.
    originals = batch.project.items.filter(original=None)
    others = originals.exclude(Q(state=State.WITHDRAWN, batch__step=Batch.Step.UNDONE))
    _release_sources(batch, others)
    project, brought = batch.project, tags_held(batch.items.all())
    unused = brought - tags_held(others) if brought else brought
    by_hand = _named(project, Verb.SETTING_SAVED, "row", table=TERMS.name)
    delete_terms(Term.objects.filter(axis__project=project).exclude(pk__in=by_hand), unused)
    empty = project.axes.filter(code__in={axis for axis, _term in unused}, terms=None)
    empty.exclude(pk__in=_named(project, Verb.SETTING_SAVED, "row", table=AXES.name)).delete()


def _release_sources(batch: Batch, others: QuerySet[Item]) -> None:
    """A source that the import made is removed. One that it took from the queue goes back there."""
    sources = Source.objects.filter(pk__in=batch.items.values("source"), retired=False, first_version=None)
    # Locked before their use is looked up, so that nobody starts an item from one in between.
    list(sources.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    in_use = Exists(others.filter(source=OuterRef("pk")))
    unused = set(sources.exclude(in_use).values_list("public_id", flat=True))
    added = _named(batch.project, Verb.SOURCE_ADDED, "source")
    accepted = _named(batch.project, Verb.SOURCE_ACCEPTED, "source")
    _update(unused - added, retired=True, relevance=Relevance.REJECTED)
    _update((unused & added) - accepted, relevance=Relevance.PENDING)


def _named(project: Project, verb: Verb, key: str, table: str = "") -> set[Any]:
    events = project.events.filter(item=None, verb=verb).values_list("data", flat=True)
    return {data.get(key) for data in events if data.get("table", "") == table}


def _update(public_ids: set[str], **values: Any) -> None:
    listed = sorted(public_ids)
    for start in range(0, len(listed), CHUNK):
        Source.objects.filter(public_id__in=listed[start : start + CHUNK]).update(**values)
