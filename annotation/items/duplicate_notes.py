"""What one reader may be told of the item that a duplicate finding names.

None of it is stored, because the next reader may have to answer that item blind.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from annotation import access
from annotation.checks import compare, rendered, signature
from annotation.checks.duplicates import OtherPassage
from annotation.checks.messages import render
from annotation.core.records import Record
from annotation.items.duplicates import keyless
from annotation.items.records import draft_record, with_drafts
from annotation.models import Item, Role, User

MOST_NAMED = 3


class DuplicateNote(NamedTuple):
    """`ask` is empty if the reader can open the other item."""

    other: Item
    can_open: bool
    key_hint: str
    ask: list[User]


def duplicate_note(member: access.Member, record: Record, finding: Mapping[str, Any]) -> DuplicateNote | None:
    if "other" not in finding:
        return None
    named = with_drafts(member.project.items.filter(public_id=finding["other"]))
    if not (other := named.first()):
        return None
    can_open = access.items(member).filter(pk=other.pk).exists()
    hidden = not can_open and member.answers_blind
    code = compare(signature(record), (keyless if hidden else signature)(draft_record(other)))
    hint = render(code.key_hint, {}) if isinstance(code, OtherPassage) and code.key_hint else ""
    return DuplicateNote(other, can_open, hint, [] if can_open else _who_to_ask(member, other, hidden=hidden))


def with_key_hints(member: access.Member, item: Item) -> list[dict[str, Any]]:
    record = draft_record(item)
    return [
        {**finding, "message": f"{finding['message']} {note.key_hint}".rstrip()}
        if (note := duplicate_note(member, record, finding))
        else finding
        for finding in rendered(item.draft.findings)
    ]


def _who_to_ask(member: access.Member, other: Item, *, hidden: bool) -> list[User]:
    """A reviewer is not sent to the author of what they may have to review."""
    members = member.project.memberships.filter(status=access.ACTIVE, user__is_active=True).exclude(
        user=member.user
    )
    authors = members.none() if hidden else members.filter(user=other.author_id)
    overseers = members.filter(role__in=[Role.ANALYST, Role.ADMIN])
    chosen = authors if authors.exists() else overseers
    return list(User.objects.filter(pk__in=chosen.values("user")).order_by("pk")[:MOST_NAMED])
