"""Whether a row without a fingerprint would undo a change. Only its item's past can show that."""

from datetime import datetime

from annotation.core.cells import Cells, cells_of
from annotation.core.records import Record
from annotation.importing.preparing import row_digest
from annotation.items.corrections import Effect
from annotation.items.records import revision_record
from annotation.models import Batch, BatchLine, Item, Verb

CORRECTING = (Verb.AMENDED, Verb.DRAFT_CORRECTED, Verb.COLUMNS_UPDATED)


def is_out_of_date(record: Record, item: Item, stored: Cells, edited: Cells, uploaded_at: datetime) -> bool:
    """`edited` are the cells of the row's `record` that differ from the item's."""
    # A validator's difficulty makes no new version.
    if item.version == 1 and not item.confirmed_difficulty:
        return False
    corrected = item.events.filter(verb__in=CORRECTING, created_at__gt=uploaded_at)
    if item.draft.saved_at > uploaded_at or corrected.exists():
        return True
    rewords = any(name in record.written or name.startswith("option_") for name in edited)
    if rewords and row_digest(record) == item.row_digest:
        return True
    applied = BatchLine.objects.filter(item=item, batch__step=Batch.Step.IMPORT, has_errors=False)
    updates = list(applied.exclude(effect="").values_list("effect", "changes"))
    revisions = list(item.revisions.prefetch_related("renditions"))
    earlier = [cells_of(revision_record(item, each)) for each in revisions]
    earlier += [{cell["field"]: cell["old"] for cell in changes} for _effect, changes in updates]
    if any(text and cells.get(name) == text for cells in earlier for name, text in edited.items()):
        return True
    # What a draft said before an edit here is kept nowhere, so any cell of the team's whole row may be older.
    known = sum(effect != Effect.AMENDED for effect, _changes in updates) + sum(
        bool(each.amends_id) for each in revisions
    )
    is_whole_row = record.id != item.public_id and bool(record.native.question or record.english.question)
    return is_whole_row and item.version > known + 1 and not stored.keys().isdisjoint(edited)
