"""Saving from the editor, over a line that may lose replies and reorder requests."""

from dataclasses import dataclass

from django.db import transaction

from annotation import access
from annotation.items.alignment import Caret
from annotation.items.changes import Changes
from annotation.items.drafts import create_item, edit_locked
from annotation.items.states import lock_item
from annotation.models import Draft, Item, User


@dataclass(frozen=True)
class Stamp:
    """The version that a tab last heard of, which of that tab's saves this is, and where it is typing."""

    version: int
    tab: str = ""
    count: int = 0
    box: str = ""


@transaction.atomic
def autosave(actor: User, item: Item, changes: Changes, stamp: Stamp) -> Item:
    """`item` may be unsaved: the editor knows its id before the first word is typed."""
    caret = Caret(stamp.tab, stamp.box)
    if not item.pk:
        # Without this lock, two first saves would each create the item.
        User.objects.select_for_update(no_key=True).get(pk=actor.pk)
        if not Item.objects.filter(public_id=item.public_id).exists():
            changes = {"source": item.source, **changes}
            return _stamped(
                create_item(actor, item.locale, changes, public_id=item.public_id, caret=caret), stamp
            )
        item = access.item(actor, item.public_id)[1]
    item = lock_item(item.pk)
    same_tab = bool(stamp.tab) and item.draft.tab == stamp.tab
    if same_tab and stamp.count <= item.draft.tab_saves:
        changes = {}
    before = item.version
    # A tab that missed the reply to its own last save is behind, but in conflict with nobody.
    edit_locked(actor, item, changes, version=None if same_tab else stamp.version, caret=caret)
    return _stamped(item, stamp) if changes and (same_tab or item.version != before) else item


def _stamped(item: Item, stamp: Stamp) -> Item:
    Draft.objects.filter(item=item).update(tab=stamp.tab, tab_saves=stamp.count)
    return item
