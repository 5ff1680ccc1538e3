"""What a translator works from."""

from annotation.core.diffs import Change, record_changes
from annotation.core.records import Record
from annotation.families.queries import SOUND
from annotation.items.records import draft_record, revision_record, whole_revision
from annotation.models import Item, Verb


def original_record(translation: Item) -> Record:
    """As the translation follows it, so that their options are in step. The original may have moved on."""
    original = translation.original
    assert original
    # Both were imported as drafts if there is no revision.
    return (
        revision_record(original, translation.translates)
        if translation.translates
        else draft_record(original)
    )


def is_held(translation: Item) -> bool:
    """`annotation.families.queries.HELD`, for one item."""
    return translation.original is not None and translation.original.state not in SOUND


def changes_to_follow(translation: Item) -> list[Change]:
    """How the original's words have changed since this was last sent, or else since it was begun."""
    assert translation.original
    base = translation.translates_id
    told = translation.events.filter(verb__in=[Verb.TRANSLATION_TAKEN, Verb.TRANSLATED]).order_by("-pk")
    for verb, data in told.values_list("verb", "data"):
        if verb == Verb.TRANSLATED:
            break
        base = data.get("followed") or base
    now = translation.original.revision_id
    if not (base and now) or base == now:
        return []
    changes = record_changes(_as_of(translation.original, base), _as_of(translation.original, now))
    return [change for change in changes if change.suffix is not None]


def _as_of(original: Item, revision_id: int) -> Record:
    return revision_record(original, whole_revision(original, revision_id))
