"""Freezing text as revisions: one when an item is sent, and many at once in an import."""

from collections.abc import Mapping, Sequence

from annotation.core.records import Record
from annotation.families.following import carry_over
from annotation.items.evidence import same_evidence
from annotation.items.records import rendition_fields, revision_record
from annotation.models import Item, Rendition, Revision, User
from annotation.models.bulk_insert import Values, insert_rows
from annotation.projects.configuration import current_guideline_id


def freeze(actor: User, item: Item, record: Record, *, keep_writers: bool = False) -> Revision:
    """The revision that holds the draft's text: the current one if nothing has changed."""
    draft, previous = item.draft, item.revision
    was = revision_record(item, previous) if previous else Record()
    if previous and was == record and same_evidence(previous, draft):
        return previous
    columns = {
        "item_id": item.pk,
        "number": previous.number + 1 if previous else 1,
        "source_id": item.source_id,
        "evidence": draft.evidence,
        "evidence_occurrence": draft.evidence_occurrence,
        "findings": draft.findings,
    }
    writers = dict(previous.renditions.values_list("language", "writer")) if previous else {}
    kept = {
        side.language: writers[side.language]
        for side in was.sides()
        if keep_writers or side in record.sides()
    }
    (pk,) = store_revisions(item.project_id, actor.pk, [(record, columns)], kept)
    revision = item.revision = item.revisions.get(pk=pk)
    carry_over(actor, [item])
    return revision


def store_revisions(
    project_id: int,
    actor_id: int,
    revisions: Sequence[tuple[Record, Values]],
    writers: Mapping[str, int] | None = None,
) -> list[int]:
    """Takes each record with the columns that it does not hold, and returns the ids.

    The actor counts as the writer of each language that `writers` does not give to someone else.
    """
    rows = [{"tags": record.tags, "answer_index": record.answer_index, **rest} for record, rest in revisions]
    ids = insert_rows(Revision, rows, guideline_id=current_guideline_id(project_id), created_by_id=actor_id)
    writer = (writers or {}).get
    renditions = [
        {"revision_id": pk, "writer_id": writer(side.language, actor_id), **rendition_fields(side)}
        for pk, (record, _rest) in zip(ids, revisions, strict=True)
        for side in record.sides()
    ]
    insert_rows(Rendition, renditions)
    return ids
