"""Freezing text as revisions: one when an item is sent, and many at once in an import."""

from collections.abc import Mapping, Sequence

from annotation.core.records import Record
from annotation.items.evidence import same_evidence
from annotation.items.records import WORDING_FIELDS, rendition_fields, revision_record
from annotation.models import Item, Rendition, Revision, User
from annotation.models.bulk_insert import Values, insert_rows
from annotation.projects.configuration import current_guideline_id


def freeze(actor: User, item: Item, record: Record) -> Revision:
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
    kept = {side.language: writers[side.language] for side in was.sides() if side in record.sides()}
    (pk,) = store_revisions(item.project_id, actor.pk, [(record, columns)], kept)
    revision = item.revision = item.revisions.get(pk=pk)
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


def store_amendments(actor_id: int, amended: Sequence[tuple[Item, Record | None]]) -> list[int]:
    """Takes each item with its new words, or None where only its tags change. Returns the revisions' numbers.

    Each item is pointed at its new revision, and not saved. Its writers stay, since credit follows them.
    """
    ids = [item.revision_id or 0 for item, _record in amended]
    kept = ("item_id", "source_id", "answer_index", "evidence", "evidence_occurrence", "guideline_id")
    before = Revision.objects.filter(pk__in=ids).values("id", "number", "amends_id", "findings", *kept)
    previous = {row["id"]: row for row in before}
    rows = []
    for item, record in amended:
        was = previous[item.revision_id or 0]
        rows.append(
            {name: was[name] for name in kept}
            | {"number": was["number"] + 1, "amends_id": was["amends_id"] or was["id"], "tags": item.tags}
            | {"findings": item.draft.findings if record else was["findings"]}
        )
    made = dict(zip(ids, insert_rows(Revision, rows, created_by_id=actor_id), strict=True))
    words = {
        (item.revision_id, side.language): rendition_fields(side)
        for item, record in amended
        for side in (record.sides() if record else ())
    }
    texts = Rendition.objects.filter(revision__in=ids).order_by("pk")
    copies = [
        text
        | words.get((text["revision_id"], text["language"]), {})
        | {"revision_id": made[text["revision_id"]]}
        for text in texts.values("revision_id", "language", "writer_id", *WORDING_FIELDS)
    ]
    insert_rows(Rendition, copies)
    for item, _record in amended:
        item.revision_id = made[item.revision_id or 0]
    return [row["number"] for row in rows]
