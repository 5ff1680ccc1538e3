"""The transition table, and the only code that changes an item's state."""

from typing import Any

from django.db import connection
from django.db.models import F
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.models import Event, Item, State, User, Verb
from annotation.models.bulk_insert import insert_rows
from annotation.models.items import SETTLED
from annotation.signals import original_dropped

TRANSITIONS: dict[str, set[str]] = {
    State.DRAFT: {State.IN_TRANSLATION, State.IN_REVIEW, State.WITHDRAWN},
    State.IN_TRANSLATION: {State.IN_REVIEW, State.DRAFT, State.WITHDRAWN},
    State.IN_REVIEW: {
        State.IN_REVIEW,
        State.APPROVED,
        State.CHANGES_REQUESTED,
        State.REJECTED,
        State.DRAFT,
        State.IN_TRANSLATION,
        State.WITHDRAWN,
    },
    State.CHANGES_REQUESTED: {State.IN_REVIEW, State.IN_TRANSLATION, State.WITHDRAWN},
    State.APPROVED: {
        State.CHANGES_REQUESTED,
        State.IN_REVIEW,
        State.IN_TRANSLATION,
        State.REJECTED,
        State.WITHDRAWN,
    },
    State.REJECTED: {State.IN_REVIEW, State.WITHDRAWN},
    State.WITHDRAWN: {State.DRAFT},
}


def lock_item(item_id: int) -> Item:
    """Every change to an item, its claims or its pay takes this lock first."""
    return lock_selected_item("%s", [item_id])


def lock_selected_item(id_sql: str, params: list[int]) -> Item:
    """The item whose id this SQL selects. Each step of a review asks, and a QuerySet takes twice as long.

    A translation's original is locked before it, so that two changes to one family cannot deadlock.
    """
    # NO KEY lets others insert rows that merely refer to the item. On SQLite, the transaction is the lock.
    lock = "FOR NO KEY UPDATE OF kin" if connection.vendor == "postgresql" else ""
    both = f"""
        SELECT kin.* FROM annotation_item item JOIN annotation_item kin
        ON kin.id IN (item.id, item.original_id) WHERE item.id = ({id_sql})
        ORDER BY kin.original_id IS NOT NULL {lock}
    """
    if not (rows := list(Item.objects.raw(both, params))):
        raise Http404
    return rows[-1]


def wrong_state(item: Item) -> Conflict:
    message = _("That cannot be done while its state is “%(state)s”.")
    return Conflict(message % {"state": State(item.state).label})


def move(actor: User, item: Item, state: str, verb: Verb, /, **data: Any) -> None:
    """`item` must be locked."""
    if state not in TRANSITIONS[item.state]:
        raise wrong_state(item)
    if item.state == State.WITHDRAWN and item.original_id:
        _require_not_replaced(item)
    if item.state == State.IN_REVIEW and "round" not in data:
        _keep_corrected_difficulty(item)
    # Whoever asked for the changes still remembers it.
    item.came_back = item.came_back or item.state == State.CHANGES_REQUESTED
    if state in SETTLED:
        item.came_back = item.priority = False
    item.state = state
    item.state_since = timezone.now()
    item.translator = None
    if state == State.IN_REVIEW:
        item.round += 1
    item.save()
    record_event(actor, item, verb, state=state, **data)
    if state in (State.REJECTED, State.WITHDRAWN) and not item.original_id:
        original_dropped.send(Item, item=item)


def _keep_corrected_difficulty(item: Item) -> None:
    """For a round that ends before its verdicts settle it. Until then, other validators must not see it."""
    corrections = item.events.filter(data__round=item.round, data__has_key="difficulty")
    if last := corrections.order_by("pk").last():
        confirm_difficulty(item, last.data["difficulty"])


def confirm_difficulty(item: Item, difficulty: str) -> None:
    """The caller saves the item. Its translations have its tags, and so this one too."""
    if difficulty != item.confirmed_difficulty:
        item.confirmed_difficulty = difficulty
        item.translations.update(confirmed_difficulty=difficulty)


def _require_not_replaced(translation: Item) -> None:
    language = translation.locale.language
    others = Item.objects.filter(original=translation.original_id, locale__language__iexact=language)
    if others.exclude(state=State.WITHDRAWN).exists():
        raise Conflict(_("Another translation has taken the place of this one."))


def withdraw_all(actor: User, project_id: int, item_ids: list[int], note: str, **data: Any) -> None:
    """For thousands of locked items at once. Every state but "withdrawn" leads there."""
    _move_all(actor, project_id, item_ids, State.WITHDRAWN, Verb.WITHDRAWN, note=note, **data)


def review_all_again(actor: User, project_id: int, item_ids: list[int], note: str, **data: Any) -> None:
    """For thousands of locked, approved items at once."""
    _move_all(actor, project_id, item_ids, State.IN_REVIEW, Verb.REOPENED, note=note, **data)


def _move_all(actor: User, project_id: int, item_ids: list[int], state: str, verb: Verb, **data: Any) -> None:
    changes = {"state_since": timezone.now(), "round": F("round") + int(state == State.IN_REVIEW)}
    changes |= {"came_back": False, "priority": False}
    facts = {"project_id": project_id, "actor_id": actor.pk, "verb": verb, "data": {"state": state, **data}}
    for start in range(0, len(item_ids), 5000):
        chunk = item_ids[start : start + 5000]
        Item.objects.filter(pk__in=chunk).update(state=state, **changes)
        insert_rows(Event, [{"item_id": pk} for pk in chunk], **facts)
