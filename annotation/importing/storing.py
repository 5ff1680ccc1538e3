"""Writing one chunk of rows as items, with one insert for each table."""

import re
from collections.abc import Iterator

from django.db import connection
from django.db.models import OuterRef, Subquery

from annotation import access
from annotation.core.records import Record
from annotation.families.creating import inherited
from annotation.families.memory import index_lines
from annotation.families.ordering import outline
from annotation.importing.preparing import Entry
from annotation.importing.sourcing import free_ids, sources_for, take_id
from annotation.items.checking import with_reasons
from annotation.items.duplicates import index_items
from annotation.items.records import draft_fields
from annotation.items.revisions import store_revisions
from annotation.models import Batch, Draft, Event, Item, Revision, State, Verb
from annotation.models.base import ID_PATTERN
from annotation.models.bulk_insert import Values, insert_rows, next_ids
from annotation.projects.terms import Vocabulary


def store_entries(batch: Batch, author: access.Member, vocabulary: Vocabulary, entries: list[Entry]) -> None:
    """Call inside a transaction. Rows with errors become drafts, whatever was asked."""
    originals = [entry for entry in entries if not entry.translated]
    for entry in originals:
        entry.record.tags = vocabulary.adopt(entry.record.tags, entry.locale)
    sources = zip(originals, sources_for(originals, batch.created_by), strict=True)
    _store(batch, author, [(entry, {"source_id": source_id}) for entry, source_id in sources])
    if translations := [entry for entry in entries if entry.translated]:
        _store(batch, author, [*zip(translations, _inherited(translations), strict=True)])
        index_lines((each.item_id or 0, each.locale.pk, each.translated or Record()) for each in translations)


def _inherited(translations: list[Entry]) -> Iterator[Values]:
    new = Item.objects.in_bulk({entry.of.item_id for entry in translations if entry.of and entry.of.item_id})
    for entry in translations:
        original = entry.original or new[entry.of and entry.of.item_id]
        entry.record.tags = original.tags
        columns = {"original_id": original.pk, "phase": original.phase, **inherited(original)}
        # Nobody can review a translation of words that were never sent.
        yield columns if original.revision_id else columns | {"state": State.DRAFT.value}


def _store(batch: Batch, author: access.Member, wanted: list[tuple[Entry, Values]]) -> None:
    """Takes each entry with the columns that it does not hold."""
    entries = [entry for entry, _columns in wanted]
    free = free_ids(Item, (entry.record.id for entry in entries))
    items = [_item(batch, entry, free, columns) for entry, columns in wanted]
    sent = [item for item in items if item["state"] != State.DRAFT]
    # An item and its revision name each other. PostgreSQL would write and check an updated item twice,
    # whereas SQLite reads every item for each revision that was named before it was stored.
    if connection.vendor == "postgresql":
        for item, pk in zip(sent, next_ids(Revision, len(sent)), strict=True):
            item["revision_id"] = pk
    ids = insert_rows(
        Item,
        items,
        project_id=batch.project_id,
        author_id=batch.author_id,
        batch_id=batch.pk,
        kind=author.project.kind,
    )
    stored = list(zip(ids, items, entries, strict=True))
    insert_rows(Draft, [_draft(pk, entry) for pk, _columns, entry in stored])
    _freeze(batch, [(pk, item, entry) for pk, item, entry in stored if item["state"] != State.DRAFT])
    events = [_event(batch, pk, item, entry) for pk, item, entry in stored]
    insert_rows(Event, events, project_id=batch.project_id, actor_id=batch.created_by_id)
    index_items((pk, entry.locale.pk, entry.signature) for pk, _columns, entry in stored)
    for pk, _columns, entry in stored:
        entry.item_id = pk


def _keep_own_id(record: Record) -> None:
    """In a file that has `external_id` too, the column `id` may still hold ids that are not ours."""
    if record.id not in ("", record.external_id) and not re.fullmatch(ID_PATTERN, record.id):
        if record.external_id:
            record.extra.setdefault("id", record.id)
        else:
            record.external_id = record.id


def _item(batch: Batch, entry: Entry, free: set[str], columns: Values) -> Values:
    _keep_own_id(entry.record)
    state = columns.get("state") or str(State.DRAFT if entry.has_errors else batch.state)
    return {
        "public_id": take_id(free, entry.record.id),
        "external_id": entry.record.external_id,
        "format": entry.record.format.code,
        "locale_id": entry.locale.pk,
        "state": state,
        "round": int(state == State.IN_REVIEW),
        "imported_as_approved": state == State.APPROVED,
        "has_image": bool(entry.record.image),
        "tags": entry.record.tags,
        "row_digest": entry.digest,
        "revision_id": None,
        **columns,
    }


def _draft(item_id: int, entry: Entry) -> Values:
    return {
        "item_id": item_id,
        "findings": with_reasons(entry.findings),
        "file_findings": [finding.as_stored() for finding in entry.file_findings],
        "extra": entry.record.extra,
        **draft_fields(entry.record),
    }


def _freeze(batch: Batch, sent: list[tuple[int, Values, Entry]]) -> None:
    if not sent:
        return
    revisions = [(entry.record, _revision(pk, item, entry)) for pk, item, entry in sent]
    store_revisions(batch.project_id, batch.author_id, revisions)
    own = Revision.objects.filter(item=OuterRef("pk")).values("pk")
    # Nobody else can see the batch's newest items before this commits.
    batch.items.filter(pk__gte=sent[0][0], revision=None).update(revision=Subquery(own))


def _revision(item_id: int, item: Values, entry: Entry) -> Values:
    ids = {"id": item["revision_id"], "item_id": item_id, "source_id": item["source_id"]}
    return {**ids, "number": 1, "findings": with_reasons(entry.findings)}


def _event(batch: Batch, item_id: int, item: Values, entry: Entry) -> Values:
    verb = Verb.IMPORTED_AS_APPROVED if item["imported_as_approved"] else Verb.IMPORTED
    data = {"state": item["state"], "batch": batch.pk}
    if entry.translated and not item["translates_id"]:
        data["outline"] = outline(entry.translated)
    return {"item_id": item_id, "verb": verb, "data": data}
