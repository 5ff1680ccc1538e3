"""A small fix that a validator proposes. Once its author accepts it, it is the author's own edit."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.checks import check_record
from annotation.diffs import Change, record_changes
from annotation.errors import Conflict
from annotation.events import record_event
from annotation.items import history
from annotation.items.changes import Changes, changed_record
from annotation.items.checking import rules_for
from annotation.items.drafts import require_editor, save_draft
from annotation.items.records import draft_record, revision_record
from annotation.items.sending import submit_item
from annotation.items.states import lock_item
from annotation.items.tags import Vocabulary
from annotation.kinds import KINDS
from annotation.models import Item, Revision, State, User

_TEXTS = [*(text.name for kind in KINDS.values() for text in kind.required_texts), "options"]
# Of every kind, so that a fix to a field which the item lacks is refused and not dropped.
FIELDS = (*_TEXTS, *(f"{name}_en" for name in _TEXTS), "answer_index")


@dataclass(frozen=True)
class Offer:
    entry: history.Entry
    changes: list[Change]


def clean_fix(item: Item, revision: Revision, fix: Changes) -> dict[str, Any]:
    """The fields that really differ. A fix must leave a question that can be sent."""
    old = revision_record(item, revision)
    given = {name: value for name, value in fix.items() if name in FIELDS and value is not None}
    new = changed_record(old, given, Vocabulary(item.project_id))
    if new == old:
        return {}
    findings = check_record(new, rules_for(item.project, item.locale))
    if errors := [finding.message for finding in findings if finding.is_error]:
        raise ValidationError({"fix": errors})
    if len(new.sides()) != len(old.sides()):
        raise ValidationError({"fix": _("A fix cannot add or remove a language.")})
    before, after = old.as_dict(), new.as_dict()
    return {name: after[name] for name in FIELDS if after.get(name) != before.get(name)}


def offers(item: Item) -> list[Offer]:
    """None once the author has begun to edit, since accepting would overwrite their work."""
    if item.state != State.CHANGES_REQUESTED or not item.revision:
        return []
    proposals = [entry for entry in history.feedback(item) if entry.fix]
    record = draft_record(item)
    if not proposals or record != revision_record(item, item.revision):
        return []
    vocabulary = Vocabulary(item.project_id)
    return [
        Offer(entry, record_changes(record, changed_record(record, entry.fix, vocabulary)))
        for entry in proposals
    ]


@transaction.atomic
def accept_fix(actor: User, item: Item, validator: str = "") -> Item:
    """Apply the latest fix, or the one by this username, and send the item for review again."""
    item = lock_item(item.pk)
    require_editor(access.standing(actor, item.project_id), item)
    open_offers = [offer.entry for offer in offers(item) if validator in ("", offer.entry.actor.username)]
    if not open_offers:
        if "fix_accepted" in item.events.order_by("-pk").values_list("verb", flat=True)[:2]:
            return item
        raise Conflict(_("No fix is on offer: none was proposed, or the question was edited since."))
    item = save_draft(actor, item, open_offers[-1].fix)
    record_event(actor, item, "fix_accepted")
    return submit_item(actor, item)
