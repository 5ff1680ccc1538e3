"""Removing the sources, terms and tags that only undone imports needed.

Whatever a person adds or edits has an event that names it. What an import adds has none.
"""

from typing import Any

from django.db.models import Exists, OuterRef, Q

from annotation.models import Batch, Item, Project, Source, State, Term, Verb
from annotation.projects.configuration import AXES, TERMS
from annotation.projects.unused import delete_terms, tags_held

Relevance = Source.Relevance


class Leftovers:
    """Of a batch that is saved as undone. Call its methods in a transaction that has locked the project."""

    def __init__(self, batch: Batch) -> None:
        self.project, self.brought = batch.project, tags_held(batch.items.all())
        # A translation holds only what its original does.
        originals = Item.objects.filter(original=None)
        self.others = originals.exclude(Q(state=State.WITHDRAWN, batch__step=Batch.Step.UNDONE))
        self.added = _named(self.project, Verb.SOURCE_ADDED, "source")
        self.accepted = _named(self.project, Verb.SOURCE_ACCEPTED, "source")

    def release_sources(self, item_ids: list[int]) -> None:
        """A source that the import made is removed. One that it took from the queue goes back there."""
        theirs = Item.objects.filter(pk__in=item_ids).values("source")
        sources = Source.objects.filter(pk__in=theirs, retired=False, first_version=None)
        # Locked before their use is looked up, so that nobody starts an item from one in between.
        list(sources.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        in_use = Exists(self.others.filter(source=OuterRef("pk")))
        unused = set(sources.exclude(in_use).values_list("public_id", flat=True))
        made, taken = unused - self.added, (unused & self.added) - self.accepted
        Source.objects.filter(public_id__in=made).update(retired=True, relevance=Relevance.REJECTED)
        Source.objects.filter(public_id__in=taken).update(relevance=Relevance.PENDING)

    def remove_terms(self) -> None:
        project = self.project
        unused = self.brought and self.brought - tags_held(self.others.filter(project=project))
        by_hand = _named(project, Verb.SETTING_SAVED, "row", table=TERMS.name)
        delete_terms(Term.objects.filter(axis__project=project).exclude(pk__in=by_hand), unused)
        empty = project.axes.filter(code__in={axis for axis, _term in unused}, terms=None)
        empty.exclude(pk__in=_named(project, Verb.SETTING_SAVED, "row", table=AXES.name)).delete()


def _named(project: Project, verb: Verb, key: str, table: str = "") -> set[Any]:
    events = project.events.filter(item=None, verb=verb).values_list("data", flat=True)
    return {data.get(key) for data in events if data.get("table", "") == table}
