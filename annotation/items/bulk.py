"""One action on many items. Each succeeds or fails by itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.checks import Finding
from annotation.core.errors import Blocked, Conflict
from annotation.items.drafts import can_edit
from annotation.items.sending import recall_item, submit_item, withdraw_item
from annotation.items.translation import send_for_translation
from annotation.models import Item, User
from annotation.projects.terms import missing_tags

MAX_ITEMS = 500
Action = Callable[[User, Item], Item]


def _once_tagged(send: Action) -> Action:
    """Sending from a list asks for the same tags as sending from the editor."""

    def checked(actor: User, item: Item) -> Item:
        missing = missing_tags(item)
        if missing and can_edit(access.get_member(actor, item.project_id), item):
            raise Blocked(
                [Finding("empty-field", axis.code, "empty-tag", {"tag": axis.worded()}) for axis in missing]
            )
        return send(actor, item)

    return checked


ACTIONS: dict[str, Action] = {
    "submit": _once_tagged(submit_item),
    "translate": _once_tagged(send_for_translation),
    "recall": recall_item,
    "withdraw": withdraw_item,
}
LABELS = [
    ("submit", _("Send for review")),
    ("translate", _("Send for translation")),
    ("recall", _("Take back to edit")),
    ("withdraw", _("Withdraw")),
]


@dataclass
class BulkOutcome:
    done: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)


def apply_to_items(member: access.Member, action: str, public_ids: Iterable[str]) -> BulkOutcome:
    wanted = list(dict.fromkeys(public_ids))
    found = access.items(member.require_writer()).in_bulk(wanted, field_name="public_id")
    outcome = BulkOutcome()
    # A translation cannot be sent before its original.
    for public_id in sorted(wanted, key=lambda each: each in found and bool(found[each].original_id)):
        if public_id not in found:
            outcome.failed[public_id] = str(_("There is no such item."))
            continue
        try:
            ACTIONS[action](member.user, found[public_id])
        except (Blocked, Conflict, PermissionDenied) as refusal:
            outcome.failed[public_id] = str(refusal)
        else:
            outcome.done.append(public_id)
    return outcome
