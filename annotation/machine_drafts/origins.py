"""The origin of a text that began as a machine's draft."""

from annotation.core.post_editing import count_edits
from annotation.core.records import MACHINE_TRANSLATION, POST_EDITED, Record, Wording
from annotation.models import Item


def set_drafted_origins(item: Item, record: Record) -> None:
    """The words decide, whatever origin was asked for, and even if they were cleared and typed again."""
    if not item.pk:
        return
    drafts = dict(item.machine_drafts.order_by("pk").values_list("language", "text"))
    for side in record.sides():
        if draft := drafts.get(side.language):
            edited = count_edits(Wording(**draft), side.wording).changed
            side.wording.origin = POST_EDITED if edited else MACHINE_TRANSLATION
