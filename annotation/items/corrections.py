"""What a correction is, and writing many at once. `annotation.items.amending` decides which are allowed."""

from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.records import Record
from annotation.families.following import carry_over
from annotation.items import alignment
from annotation.items.amendments import store_amendments
from annotation.items.drafts import note_contribution, refresh_findings
from annotation.items.duplicates import reindex_item
from annotation.items.objections import raise_objection
from annotation.items.records import draft_fields, draft_record, store_text
from annotation.items.revisions import freeze
from annotation.models import Draft, Event, Item, Verb
from annotation.models.bulk_insert import insert_rows, update_rows
from annotation.projects.terms import Vocabulary


class Effect(models.TextChoices):
    UNCHANGED = "unchanged", _("Unchanged")
    EDITED = "edited", _("Draft edited")
    AMENDED = "amended", _("Amended")
    REVIEWED_AGAIN = "reviewed_again", _("Back to review")
    REFUSED = "refused", _("Refused")


@dataclass(slots=True)
class Correction:
    """Both records hold the difficulty that a validator set, as an export does."""

    item: Item
    old: Record
    new: Record
    effect: Effect = Effect.UNCHANGED
    refusal: Exception | None = None

    @property
    def rewords(self) -> bool:
        """Whether more than tags differ."""
        return replace(self.new, tags=self.old.tags) != self.old

    @property
    def retagged(self) -> dict[str, str]:
        """The tags that differ. One that is taken off is empty."""
        old, new = self.old.tags, self.new.tags
        return {axis: new.get(axis, "") for axis in old | new if old.get(axis) != new.get(axis)}

    @property
    def why_refused(self) -> str:
        refusal = self.refusal
        return " ".join(refusal.messages) if isinstance(refusal, ValidationError) else str(refusal or "")


def store_corrections(
    member: access.Member, vocabulary: Vocabulary, corrections: list[Correction], reason: str
) -> None:
    """Their items must be locked. New words are checked one item at a time, and tags are written at once."""
    made = [each for each in corrections if each.effect not in (Effect.UNCHANGED, Effect.REFUSED)]
    retagged = []
    for correction in made:
        item, record = correction.item, _retag(correction, vocabulary)
        if correction.rewords:
            _reword(member, correction, record)
        else:
            retagged.append({"item_id": item.pk, "search": draft_fields(record)["search"], "tab": ""})
    update_rows(Draft, retagged)
    amended = [
        (each.item, each.new if each.rewords else None) for each in made if each.effect == Effect.AMENDED
    ]
    numbers = store_amendments(member.user.pk, amended)
    columns = ("id", "tags", "confirmed_difficulty", "version", "revision_id")
    update_rows(Item, [{name: getattr(each.item, name) for name in columns} for each in made])
    carry_over(member.user, [item for item, _record in amended])
    events = [
        {"item_id": item.pk, "verb": Verb.AMENDED, "data": {"revision": number, "note": reason}}
        for (item, _record), number in zip(amended, numbers, strict=True)
    ]
    for correction in made:
        item = correction.item
        if correction.effect == Effect.EDITED:
            data = {"note": reason, "tags": correction.retagged}
            events.append({"item_id": item.pk, "verb": Verb.DRAFT_CORRECTED, "data": data})
        elif correction.effect == Effect.REVIEWED_AGAIN:
            revision = freeze(member.user, item, draft_record(item))
            raise_objection(member.user, item, note=reason, revision=revision.number)
    insert_rows(Event, events, project_id=member.project.pk, actor_id=member.user.pk)


def _retag(correction: Correction, vocabulary: Vocabulary) -> Record:
    """Returns the new record with the item's own tags: a validator's difficulty stays apart from them."""
    item, changed = correction.item, correction.retagged
    kept = {axis: code for axis, code in item.tags.items() if changed.get(axis) != ""}
    item.tags = kept | vocabulary.adopt({axis: code for axis, code in changed.items() if code}, item.locale)
    item.version += 1
    if "difficulty" in changed:
        item.confirmed_difficulty = ""
    return replace(correction.new, tags=item.tags)


def _reword(member: access.Member, correction: Correction, record: Record) -> None:
    item, draft = correction.item, correction.item.draft
    # A typo in one language says nothing about the other.
    if correction.effect != Effect.AMENDED:
        draft.alignment = alignment.after_edit(draft.alignment, correction.old, record, None)
    store_text(draft, record)
    draft.file_findings, draft.tab, draft.saved_at = [], "", timezone.now()
    refresh_findings(member, item, record)
    draft.save()
    reindex_item(item, record)
    note_contribution(member.user, item)
