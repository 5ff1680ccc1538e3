"""What a reviewer is shown: before their answer, nothing that could give the key away."""

from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation import access
from annotation.core.records import Record, Wording
from annotation.families.reviewing import original_as_reviewed
from annotation.items.records import revision_record
from annotation.models import Image, Item
from review.models import Claim
from review.stages import STAGES
from review.stages.spot_check import SpotCheck


@dataclass(frozen=True)
class Blind:
    """`record` holds only the questions, and the options in the order shown."""

    item: Item
    record: Record
    image: Image | None
    # Only where it is part of the question, and without the evidence marked in it.
    passage: str


def blind_view(claim: Claim) -> Blind:
    item = claim.revision.item
    whole = revision_record(item, claim.revision)
    native, english = (whole.format.present(each, claim.order) for each in (whole.native, whole.english))
    record = Record(language=whole.language, native=native, english=english, format=whole.format)
    image = claim.revision.source.image if claim.revision.source else None
    return Blind(item, record, image, asked_passage(claim, whole))


def asked_passage(claim: Claim, record: Record) -> str:
    return record.passage if record.passage and STAGES[claim.stage].shows_passage(claim) else ""


def asks_answer(claim: Claim) -> bool:
    return STAGES[claim.stage].blind and claim.has_key


def is_blind(claim: Claim) -> bool:
    return asks_answer(claim) and (not claim.is_answered or not STAGES[claim.stage].shows_key)


def revealed_record(claim: Claim, item: Item) -> Record:
    if is_blind(claim):
        raise ValueError("A key is revealed only after the blind answer.")
    return revision_record(item, claim.revision)


def revealed_original(claim: Claim) -> Record | None:
    """With its options in the order shown. The blind answer must rest on the translation alone."""
    record = None if is_blind(claim) else original_as_reviewed(claim.revision.item, claim.revision)
    if not record:
        return None

    def shuffled(wording: Wording) -> Wording:
        return replace(wording, options=[wording.options[at] for at in claim.order]) if wording else wording

    return replace(
        record, native=shuffled(record.native), english=shuffled(record.english), answer_index=None
    )


def hides_source(member: access.Member, claim: Claim) -> bool:
    """Whether it could give away a key that a spot check will ask for. The check itself needs the source."""
    return claim.stage != SpotCheck.name and claim.revision.source_id in member.sealed_source_ids


def unshuffled(claim: Claim, fix: dict[str, Any]) -> dict[str, Any]:
    """A fix whose options and key are in the order shown, put into the revision's order."""
    if not claim.has_options:
        return fix
    count, restored = len(claim.order), dict(fix)
    listed = [name for name in ("options", "options_en") if name in fix]
    if any(len(fix[name]) != count for name in listed) or fix.get("answer_index", 0) >= count:
        raise ValidationError({"fix": _("This question has %(n)d options.") % {"n": count}})
    for name in listed:
        restored[name] = [fix[name][claim.order.index(position)] for position in range(count)]
    if "answer_index" in fix:
        restored["answer_index"] = claim.order[fix["answer_index"]]
    return restored
