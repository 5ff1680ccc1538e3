"""Storing new translations, which have no words yet."""

from collections.abc import Sequence
from typing import Any

from annotation.core.records import Record
from annotation.items.records import draft_fields
from annotation.models import Draft, Event, Item, Locale, Revision, State, User, Verb
from annotation.models.base import new_public_id
from annotation.models.bulk_insert import Values, insert_rows


def create_translations(actor: User, wanted: Sequence[tuple[Item, Locale]], **shared: Any) -> list[int]:
    """One for each original and locale, waiting for a translator. Returns their ids, in order.

    The originals must be locked. The actor is the author of each until a translator takes it.
    `shared` are further columns of every item, such as `batch_id`.
    """
    if not wanted:
        return []
    originals = {original.pk: original for original, _locale in wanted}
    sent = Revision.objects.in_bulk([each.revision_id for each in originals.values() if each.revision_id])
    drafts = {
        pk: _blank(each, sent.get(each.revision_id or 0) or each.draft) for pk, each in originals.items()
    }
    rows = [
        {
            "public_id": new_public_id(),
            "original_id": original.pk,
            "locale_id": locale.pk,
            **inherited(original),
        }
        for original, locale in wanted
    ]
    project_id, kind = wanted[0][0].project_id, wanted[0][0].kind
    columns = {"author_id": actor.pk, "state": State.IN_TRANSLATION, **shared}
    ids = insert_rows(Item, rows, project_id=project_id, kind=kind, **columns)
    insert_rows(
        Draft, [{"item_id": pk, **drafts[row["original_id"]]} for pk, row in zip(ids, rows, strict=True)]
    )
    asked = {"verb": Verb.TRANSLATION_ASKED, "data": {"state": columns["state"]}}
    insert_rows(Event, [{"item_id": pk} for pk in ids], project_id=project_id, actor_id=actor.pk, **asked)
    return ids


def inherited(original: Item) -> Values:
    """The columns of a translation that are its original's."""
    return {
        "translates_id": original.revision_id,
        "format": original.format,
        "source_id": original.source_id,
        "has_image": original.has_image,
        "tags": original.tags,
        "confirmed_difficulty": original.confirmed_difficulty,
    }


def _blank(original: Item, text: Revision | Draft) -> Values:
    record = Record(
        answer_index=text.answer_index,
        tags=original.tags,
        kind=original.item_kind,
        format=original.item_format,
    )
    return draft_fields(record) | {"evidence": text.evidence, "evidence_occurrence": text.evidence_occurrence}
