"""A small fix that a validator proposes. Once its author accepts it, it is the author's own edit."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.answer_formats import KEY_TEXTS
from annotation.core.defects import Defect
from annotation.core.diffs import Change, record_changes
from annotation.core.errors import Conflict
from annotation.core.kinds import KINDS
from annotation.core.records import Record, normal_form
from annotation.items import history
from annotation.items.changes import Changes, changed_record
from annotation.items.checking import check_words
from annotation.items.drafts import require_editor, save_draft
from annotation.items.records import draft_record, revision_record
from annotation.items.sending import submit_item
from annotation.items.states import lock_item
from annotation.models import Item, Revision, State, User, Verb
from annotation.projects.terms import Vocabulary

_TEXTS = [
    *(text.name for kind in KINDS.values() for text in kind.required_texts),
    "options",
    *(text.name for text in KEY_TEXTS),
]
# Of every kind and format, so that a fix to a field which the item lacks is refused and not dropped.
FIELDS = (*_TEXTS, *(f"{name}_en" for name in _TEXTS), "answer_index")


@dataclass(frozen=True)
class Offer:
    # The verdicts that propose it.
    entries: list[history.HistoryEntry]
    fix: dict[str, Any]
    changes: list[Change]
    # What only other reviewers found.
    other_defects: list[Defect]

    @property
    def entry(self) -> history.HistoryEntry:
        return self.entries[-1]

    @property
    def usernames(self) -> list[str]:
        return [entry.actor.username for entry in self.entries]

    @property
    def is_joint(self) -> bool:
        return len(self.entries) > 1


def clean_fix(item: Item, revision: Revision, fix: Changes, *, family_key: bool = False) -> dict[str, Any]:
    """The fields that really differ. A fix must leave a question that can be sent.

    With `family_key`, a translation's fix may name a new key, which is then for its original.
    """
    old = revision_record(item, revision)
    given = {name: value for name, value in fix.items() if name in FIELDS and value is not None}
    if old.original_id and not family_key and given.get("answer_index", old.answer_index) != old.answer_index:
        message = _("A translation has its original's key. If that is wrong, mark the defect instead.")
        raise ValidationError({"fix": message})
    new = changed_record(old, given, Vocabulary(item.project_id))
    if new == old:
        return {}
    findings = check_words(
        item.project, item, replace(new, answer_index=old.answer_index) if old.original_id else new
    )
    if errors := [finding.message for finding in findings if finding.is_error]:
        raise ValidationError({"fix": errors})
    if len(new.sides()) != len(old.sides()):
        raise ValidationError({"fix": _("A fix cannot add or remove a language.")})
    if old.original_id and len(new.native.options) != len(old.native.options):
        raise ValidationError({"fix": _("A translation has as many options as its original.")})
    before, after = old.as_dict(), new.as_dict()
    return {name: after[name] for name in FIELDS if after.get(name) != before.get(name)}


def lengthened(record: Record, fix: dict[str, Any]) -> set[str]:
    """The lists of accepted answers from which the fix strikes nothing out."""
    listed = record.as_dict()
    return {name for name in fix if name.startswith("accepted") and set(listed[name]) <= set(fix[name])}


def offers(item: Item) -> list[Offer]:
    """Each validator's fix and, last, all of them together if they do not conflict.

    None once the author has begun to edit, since accepting would overwrite their work.
    """
    if item.state != State.CHANGES_REQUESTED or not item.revision:
        return []
    feedback, record = history.feedback(item), draft_record(item)
    # An adjudicator who proposes a fix has weighed the validators'.
    feedback = [entry for entry in feedback if entry.fix and entry.stage == "adjudication"] or feedback
    if not any(entry.fix for entry in feedback):
        return []
    # A fix leaves the source and the tags alone, so correcting those does not void it.
    sent = revision_record(item, item.revision)
    if record != replace(sent, source=record.source, image=record.image, tags=record.tags):
        return []
    vocabulary = Vocabulary(item.project_id)

    def offer(entries: list[history.HistoryEntry], fix: dict[str, Any]) -> Offer:
        named = {defect for entry in entries for defect in entry.defects}
        others = dict.fromkeys(
            defect for entry in feedback for defect in entry.defects if defect not in named
        )
        return Offer(entries, fix, record_changes(record, changed_record(record, fix, vocabulary)), [*others])

    single = [each for entry in feedback if (each := offer([entry], entry.fix)).changes]
    fix = merged(record, [each.fix for each in single]) if len(single) > 1 else None
    if fix is None:
        return single
    together = offer([each.entry for each in single], fix)
    return [*(each for each in single if each.changes != together.changes), together]


def merged(record: Record, fixes: list[dict[str, Any]]) -> dict[str, Any] | None:
    """None if two of them change the key, one text or one option in different ways."""
    before = record.as_dict()
    try:
        return {
            name: (_merged_variants if name.startswith("accepted") else _merged_value)(
                before[name], [fix[name] for fix in fixes if name in fix]
            )
            for name in FIELDS
            if any(name in fix for fix in fixes)
        }
    except ValueError:
        return None


def _merged_variants(old: list[str], proposed: list[list[str]]) -> list[str]:
    """What anyone added, without what anyone struck out."""
    struck = {entry for entry in old if not all(entry in each for each in proposed)}
    kept = [entry for entry in dict.fromkeys(chain(*proposed)) if entry not in struck]
    if not kept:
        raise ValueError("Together they leave no answer.")
    return kept


def _merged_value(old: Any, proposed: list[Any]) -> Any:
    if all(each == proposed[0] for each in proposed):
        return proposed[0]
    if isinstance(old, list):
        return [_merged_value(was, now) for was, *now in zip(old, *proposed, strict=True)]
    if isinstance(old, str):
        old, proposed = normal_form(old), [normal_form(text) for text in proposed]
    (value,) = set(proposed) - {old} or {old}
    return value


@transaction.atomic
def accept_fix(actor: User, item: Item, validator: str = "") -> Item:
    """Apply every fix on offer, or the one by this username, and send the item for review again."""
    item = lock_item(item.pk)
    require_editor(access.get_member(actor, item.project_id), item)
    named = [offer for offer in offers(item) if not validator or validator in offer.usernames]
    if not named:
        if Verb.FIX_ACCEPTED in item.events.order_by("-pk").values_list("verb", flat=True)[:2]:
            return item
        raise Conflict(_("No fix is on offer: none was proposed, or the text was edited since."))
    if not validator and in_conflict(named):
        message = _("The fixes conflict. Name the validator whose fix you accept: %(names)s.")
        raise Conflict(message % {"names": ", ".join(offer.usernames[0] for offer in named)})
    item = save_draft(actor, item, named[0 if validator else -1].fix)
    record_event(actor, item, Verb.FIX_ACCEPTED)
    return submit_item(actor, item)


def in_conflict(found: list[Offer]) -> bool:
    return len(found) > 1 and not found[-1].is_joint
