"""The original as a translation's reviewer must see it: as it read for the translator."""

from annotation.core.records import Record
from annotation.families.queries import SOUND
from annotation.items.records import revision_record
from annotation.models import Item, Revision


def translated_revision(item: Item, revision: Revision) -> Revision | None:
    """The original's revision that this revision of a translation follows. None for any other item."""
    if not item.translates or (revision.pk == item.revision_id and item.state in SOUND):
        return item.translates
    earlier = Revision.objects.filter(item=item.translates.item_id, created_at__lte=revision.created_at)
    return earlier.order_by("number").last() or item.translates


def original_as_reviewed(item: Item, revision: Revision) -> Record | None:
    translated = translated_revision(item, revision)
    return revision_record(translated.item, translated) if translated else None
