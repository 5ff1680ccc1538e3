"""An item's story, told from its events, and the comments in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.defects import Defect
from annotation.core.diffs import Change, record_changes
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.records import revision_record
from annotation.items.states import lock_item
from annotation.models import Event, Item, Revision, State, User, Verb
from annotation.models.verbs import OBJECTING, OWN_NOTES, PHRASES, STAGE_PHRASES

ABOUT_GOLD = (Verb.MADE_GOLD, Verb.GOLD_RETIRED)


@dataclass(frozen=True)
class HistoryEntry:
    at: datetime
    actor: User
    verb: str
    phrase: str
    revision: int | None = None
    note: str = ""
    defects: list[Defect] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    # A validator's proposed changes, as record fields.
    fix: dict[str, Any] = field(default_factory=dict)
    stage: str = ""


def history(member: access.Member, item: Item) -> list[HistoryEntry]:
    events = item.events.filter(verb__in=PHRASES).select_related("actor").order_by("pk")
    changes = revision_changes(item)
    return [
        _entry(event, changes.pop(event.data.get("revision"), []))
        for event in [*_borrowed_beginning(item), *events]
        if not _still_secret(member, item, event)
    ]


def feedback(item: Item) -> list[HistoryEntry]:
    """What the author was told since the item was last sent."""
    events = list(item.events.select_related("actor").order_by("pk"))
    sent = [at for at, event in enumerate(events) if event.data.get("state") == State.IN_REVIEW]
    since = events[sent[-1] + 1 :] if sent else events
    return [_entry(event, []) for event in since if event.verb in OBJECTING]


def revision_changes(item: Item) -> dict[int, list[Change]]:
    """By revision number: what it changed in the one before."""
    revisions = list(
        item.revisions.select_related("source__image").prefetch_related("renditions").order_by("number")
    )
    records = [revision_record(item, revision) for revision in revisions]
    steps = zip(revisions[1:], records, records[1:], strict=False)
    return {revision.number: record_changes(old, new) for revision, old, new in steps}


def changes_to_review(item: Item, revision: Revision) -> list[Change]:
    """What it changed in the revision before it was sent, with any amendments since."""
    before = item.revisions.filter(number=(revision.amends or revision).number - 1).first()
    return record_changes(revision_record(item, before), revision_record(item, revision)) if before else []


@transaction.atomic
def add_comment(actor: User, item: Item, text: str) -> Event:
    access.item(actor, item.public_id)
    text = clean_text("text", text, MAX_NOTE)
    if not text.strip():
        raise ValidationError({"text": _("Write your comment first.")})
    item = lock_item(item.pk)
    last = item.events.order_by("pk").last()
    # A double click sends the same comment twice.
    if last and (last.verb, last.actor_id, last.data.get("note")) == (Verb.COMMENTED, actor.pk, text):
        return last
    return record_event(actor, item, Verb.COMMENTED, note=text)


def _entry(event: Event, changes: list[Change]) -> HistoryEntry:
    data, note = event.data, event.data.get("note", "")
    defects = [Defect(code) for code in data.get("defects", [])]
    phrase = str(STAGE_PHRASES.get((data.get("stage", ""), event.verb), PHRASES[event.verb]))
    return HistoryEntry(
        event.created_at,
        event.actor,
        event.verb,
        phrase,
        data.get("revision") or data.get("checked_revision"),
        _(note) if note in OWN_NOTES else note,
        defects,
        changes,
        data.get("fix", {}),
        data.get("stage", ""),
    )


def _borrowed_beginning(item: Item) -> Iterator[Event]:
    """A copy of a gold item tells its original's story, up to the first time that it was sent."""
    if not item.copy_of_id:
        return
    told = Event.objects.filter(item=item.copy_of_id, verb__in=PHRASES).exclude(verb__in=ABOUT_GOLD)
    for event in told.select_related("actor").order_by("pk"):
        if event.verb == Verb.IMPORTED_AS_APPROVED:
            event.verb = Verb.IMPORTED
        if "revision" in event.data:
            event.data["revision"] = 1
        yield event
        if event.data.get("state") in (State.IN_REVIEW, State.APPROVED):
            return


def _still_secret(member: access.Member, item: Item, event: Event) -> bool:
    """Reviews stay independent: until a round ends, its verdicts are shown only to whoever gave them."""
    if event.verb == Verb.FLAGGED and event.actor_id != member.user.pk:
        # A flag is for analysts, so that nobody need fear the author. Admins have the audit log anyway.
        return not (member.is_admin or (member.browses_all and item.author_id != member.user.pk))
    in_this_round = item.state == State.IN_REVIEW and event.data.get("round") == item.round
    unseen = event.verb in ABOUT_GOLD or (in_this_round and event.actor_id != member.user.pk)
    return unseen and not member.browses_all
