"""A fault in the question or its key, found in any language, is the original's.

Sending the original back is all that it takes to hold a family: queues and releases ask for its state.
"""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.defects import Defect, defects_of
from annotation.core.errors import Conflict
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.objections import raise_objection
from annotation.items.states import lock_item, move
from annotation.models import Item, Phase, Revision, State, User, Verb
from annotation.models.verbs import THROUGH_TRANSLATION

# Duplicates are looked for among the items of one locale, and each language has its own accepted answers.
OF_ONE_LANGUAGE = {Defect.BAD_TRANSLATION, Defect.DUPLICATE, Defect.MISSING_VARIANT}
# An unfaithful translation can be the whole cause of these.
OF_THE_WORDS = {Defect.UNCLEAR_QUESTION, Defect.UNCLEAR_OPTIONS, Defect.INSENSITIVE}


def family_faults(defects: Iterable[str]) -> list[str]:
    """Of the defects that one person found in one language, those that every language has."""
    found = set(defects)
    return sorted(found - OF_ONE_LANGUAGE - (OF_THE_WORDS if Defect.BAD_TRANSLATION in found else set()))


def reportable_faults(item: Item) -> list[Defect]:
    return [
        defect for defect in defects_of(item.item_kind, item.item_format) if defect not in OF_ONE_LANGUAGE
    ]


@transaction.atomic
def report_fault(actor: User, translation: Item, defects: Iterable[str], note: str) -> Item:
    """Whoever may read a translation may send its original back. Repeating it changes nothing."""
    access.item(actor, translation.public_id)
    translation = lock_item(translation.pk)
    if not translation.original:
        raise Conflict(_("This is not a translation, so it has no original."))
    faults, known = sorted(set(defects)), reportable_faults(translation)
    if not faults or not set(faults) <= set(known):
        raise ValidationError({"defects": _("Choose among: %s.") % ", ".join(known)})
    if not (note := clean_text("note", note, MAX_NOTE)).strip():
        raise ValidationError({"note": _("Say what is wrong: the original's author will read this.")})
    last = (
        translation.original.events.filter(actor=actor, data__stage=THROUGH_TRANSLATION).order_by("pk").last()
    )
    repeated = last and (last.data["defects"], last.data["note"]) == (faults, note)
    if not repeated or translation.original.state == State.APPROVED:
        hold_family(actor, translation, faults, note)
    return translation


def hold_family(
    actor: User, translation: Item, faults: list[str], note: str, checked: Revision | None = None
) -> None:
    """`checked` is the original's revision that they were found in, if that may not be its latest."""
    original = translation.original = lock_item(translation.family_id)
    data: dict[str, Any] = {"stage": THROUGH_TRANSLATION, "defects": faults, "note": note}
    if read := checked or original.revision:
        data["checked_revision"] = read.number
    if original.phase == Phase.GOLD:
        record_event(actor, original, Verb.OBJECTED, **data)
    elif checked and original.revision and checked.reviewed_id != original.revision.reviewed_id:
        # A later revision may have mended it, which is for a validator to say.
        raise_objection(actor, original, **data)
    elif original.state == State.IN_REVIEW and not original.disputed:
        move(actor, original, State.CHANGES_REQUESTED, Verb.OBJECTED, **data)
    else:
        raise_objection(actor, original, State.CHANGES_REQUESTED, **data)
