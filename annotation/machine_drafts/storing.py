"""Putting a machine's draft where the translator will find it."""

import dataclasses

from django.core.exceptions import ValidationError
from django.db import transaction

from annotation.activity.events import record_event
from annotation.core.post_editing import count_edits
from annotation.core.records import MACHINE_TRANSLATION, Record, Side, Wording
from annotation.core.truth_words import supply_options
from annotation.items.changes import changed_record
from annotation.items.duplicates import reindex_item
from annotation.items.records import draft_record, store_text
from annotation.items.states import lock_item
from annotation.machine_drafts.gaps import Gap, draftable, gaps_of
from annotation.machine_drafts.outcomes import NoDraft
from annotation.models import Item, MachineDraft, User, Verb
from annotation.projects.terms import Vocabulary


@transaction.atomic
def fill_gap(
    actor: User, gap: Gap, wording: Wording, *, model: str = "", replace: bool = False
) -> NoDraft | None:
    """Returns why it is no draft, if it is none. The caller has authorised the work."""
    if reason := _fault(gap, wording):
        return reason
    item = lock_item(gap.item.pk)
    now = gaps_of(draftable(item.project_id, replace=replace).filter(pk=item.pk))
    if not now or now[0].original.sides() != gap.original.sides():
        return NoDraft.NOT_WAITING
    try:
        store_draft(actor, now[0].item, Side(gap.suffix, gap.language, wording), model)
    except ValidationError:
        return NoDraft.UNSTORABLE
    return None


def store_draft(actor: User, item: Item, side: Side, model: str = "") -> None:
    """`item` must be locked."""
    old, draft = draft_record(item), item.draft
    wording = dataclasses.replace(side.wording, origin=MACHINE_TRANSLATION)
    if old.format.supplies_options:
        wording.options = []
    changes = wording.as_dict(side.suffix, old.kind, old.format)
    # A person may have written a note in this language, and nothing else.
    earlier = Wording(**item.machine_drafts.values_list("text", flat=True).order_by("pk").last() or {})
    for note in old.kind.notes:
        if draft.text.get(note.name + side.suffix) not in (None, getattr(earlier, note.attribute)):
            del changes[note.name + side.suffix]
    record = changed_record(old, changes, Vocabulary(item.project_id))
    supply_options(record, item.locale.truth_words)
    store_text(draft, record)
    draft.alignment, draft.tab = {}, ""
    draft.save()
    item.version += 1
    item.save(update_fields=["version"])
    reindex_item(item, record)
    kept = {"language": side.language, "text": dataclasses.asdict(wording), "model": model}
    MachineDraft.objects.create(item=item, created_by=actor, **kept)
    record_event(actor, item, Verb.MACHINE_DRAFTED, language=side.language, model=model)


def _fault(gap: Gap, wording: Wording) -> NoDraft | None:
    sources = [side.wording for side in gap.original.sides()]
    if len(wording.options) != len(sources[0].options) and not gap.original.format.supplies_options:
        return NoDraft.OPTIONS
    names = [text.attribute for text in gap.original.kind.required_texts]
    needed = [getattr(wording, name) for name in names if any(getattr(each, name) for each in sources)]
    if not all(text.strip() for text in (*needed, *wording.options)):
        return NoDraft.INCOMPLETE
    others = (side.wording for side in gap.original.sides() if side.language != gap.language)
    return None if all(count_edits(each, wording).changed for each in others) else NoDraft.UNTRANSLATED


def machine_side(record: Record) -> Side | None:
    """The one of two languages that a machine wrote, as in an imported item."""
    by_machine = [side for side in record.sides() if side.wording.origin == MACHINE_TRANSLATION]
    return by_machine[0] if (len(by_machine), len(record.sides())) == (1, 2) else None
