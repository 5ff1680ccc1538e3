"""Objections: what reviewers have found wrong with an item since it was last approved.

Whoever may approve the item is shown them all, so an approval is what settles them.
"""

from dataclasses import dataclass
from typing import Any

from annotation.activity.events import record_event
from annotation.core.diffs import record_changes
from annotation.items.evidence import same_evidence
from annotation.items.records import draft_record, revision_record
from annotation.items.states import move
from annotation.models import Event, Item, State, User, Verb
from annotation.models.verbs import OBJECTING


@dataclass(frozen=True)
class Objection:
    event: Event
    # The number of the revision that it is about.
    revision: int

    @property
    def stage(self) -> str:
        """Empty where it was raised outside any queue."""
        return str(self.event.data.get("stage", ""))

    @property
    def note(self) -> str:
        return str(self.event.data.get("note", ""))

    def as_dict(self) -> dict[str, Any]:
        return {
            "by": str(self.event.actor),
            "stage": self.stage,
            "revision": self.revision,
            "defects": self.event.data.get("defects", []),
            "note": self.note,
            "fix": self.event.data.get("fix", {}),
        }


@dataclass(frozen=True)
class Return:
    """The item was rejected, or sent back to its author."""

    revision: int
    # An adjudication cannot be appealed.
    final: bool


def raise_objection(actor: User, item: Item, state: str = State.IN_REVIEW, /, **data: Any) -> None:
    """An approved item is reopened to `state`. Any other keeps its place. `item` must be locked."""
    if item.state == State.APPROVED:
        move(actor, item, state, Verb.REOPENED, **data)
    elif item.state == State.IN_REVIEW:
        # A new round, because whoever holds the item or has approved it did not see this.
        move(actor, item, State.IN_REVIEW, Verb.OBJECTED, **data)
    else:
        record_event(actor, item, Verb.OBJECTED, **data)


def open_objections(item: Item) -> list[Objection]:
    """Oldest first. The verdicts of a round in progress are left out, so that reviews stay independent."""
    in_review = item.state == State.IN_REVIEW
    if in_review and item.round == 1 and not item.imported_as_approved:
        # Nothing came before a first round, which spares most validations a query.
        return []
    return [
        Objection(event, event.data.get("checked_revision", revision))
        for event, revision in _since_approval(item)
        if _objects(event) and not (in_review and event.data.get("round") == item.round)
    ]


def unanswered_return(item: Item) -> Return | None:
    """The item's last return, if its draft and its source still read as they did then."""
    last, returned_at = None, 0
    retagged: dict[str, str] = {}
    for event, revision in _since_approval(item):
        if event.data.get("state") in (State.CHANGES_REQUESTED, State.REJECTED):
            last = Return(revision, final=event.data.get("stage") == "adjudication")
            returned_at, retagged = event.pk, {}
        elif event.verb == Verb.DRAFT_CORRECTED:
            retagged |= event.data.get("tags", {})
    if not last or item.state == State.REJECTED:
        return last
    returned = item.revisions.get(number=last.revision)
    sent = revision_record(item, returned)
    # An admin's retagging is not the author's answer, and must not cost them their appeal.
    sent.tags |= retagged
    # Saying that the other language was written first answers no objection.
    changes = record_changes(sent, draft_record(item))
    edited = not all(change.is_stray_space for change in changes)
    if edited or not same_evidence(returned, item.draft) or item.source_id != returned.source_id:
        return None
    return None if _source_mended(item, returned_at) else last


def _source_mended(item: Item, after_event: int) -> bool:
    """A credit or a missing picture is mended in place, so the returned revision shows it too."""
    if not item.source:
        return False
    later = Event.objects.filter(project=item.project_id, item=None, pk__gt=after_event)
    mends = later.filter(
        verb__in=[Verb.SOURCE_CHANGED, Verb.PICTURE_SUPPLIED], data__source=item.source.public_id
    )
    return mends.exists()


def _since_approval(item: Item) -> list[tuple[Event, int]]:
    """Each event, with the number of the revision that had been sent by then."""
    events: list[tuple[Event, int]] = []
    revision = 1
    for event in item.events.select_related("actor").order_by("pk"):
        revision = event.data.get("revision", revision)
        events.append((event, revision))
        if event.data.get("state") == State.APPROVED:
            events.clear()
    return events


def _objects(event: Event) -> bool:
    withdrawn_in_review = event.verb == Verb.WITHDRAWN and "stage" in event.data
    # A report of version 0.1.0 raised no objection of its own.
    old_report = event.verb == Verb.ERRATUM_REPORTED and "defects" in event.data
    return event.verb in OBJECTING or withdrawn_in_review or old_report
