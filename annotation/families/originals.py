"""What a translator works from."""

from annotation.core.diffs import Change, record_changes
from annotation.core.records import Record
from annotation.items.records import draft_record, revision_record, whole_revision
from annotation.models import Item, Verb


def original_record(translation: Item) -> Record:
    """As the translation follows it, so that their options are in step. The original may have moved on."""
    original = translation.original
    assert original
    return _as_of(original, translation.translates_id)


def changes_to_follow(translation: Item) -> list[Change]:
    """How the original's words have changed since this was last sent, or else since it was begun."""
    assert translation.original
    base = translation.translates_id
    told = translation.events.filter(verb__in=[Verb.TRANSLATION_TAKEN, Verb.TRANSLATED]).order_by("-pk")
    for verb, data in told.values_list("verb", "data"):
        if verb == Verb.TRANSLATED:
            break
        base = data.get("followed", base)
    now = translation.original.revision_id
    if base is None or base == now:
        return []
    changes = record_changes(_as_of(translation.original, base), _as_of(translation.original, now))
    return [change for change in changes if change.suffix is not None]


def _as_of(original: Item, revision_id: int | None) -> Record:
    if revision_id is None:
        return draft_record(original)
    return revision_record(original, whole_revision(original, revision_id))
