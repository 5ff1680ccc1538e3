"""Storing revisions that keep the review of the one before. `annotation.items.amending` says which may."""

from collections.abc import Sequence

from annotation.core.records import Record
from annotation.items.records import WORDING_FIELDS, rendition_fields
from annotation.models import Item, Rendition, Revision
from annotation.models.bulk_insert import Values, insert_rows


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
            | (_from_original(item) if item.original_id else {})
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


def _from_original(item: Item) -> Values:
    """Only a translation is amended to another key or source, and only by following its original."""
    names = ("answer_index", "evidence", "evidence_occurrence")
    return {"source_id": item.source_id, **{name: getattr(item.draft, name) for name in names}}
