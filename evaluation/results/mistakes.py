"""Browsing what a model said."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.answer_formats import Grade
from annotation.core.records import Record
from annotation.models import Image, Item, User
from evaluation.models import Prediction, Run
from evaluation.protocol import PLAIN, Outcome
from evaluation.runs.stored import ERROR, TO_GRADE, in_order
from exports.models import DEV, ReleaseItem

# A typed answer is no mistake until someone has found it wrong.
MISTAKE = Q(correct=False, variant=PLAIN) & (~TO_GRADE | Q(given=Grade.WRONG))
KINDS = {
    "mistakes": (_("All mistakes"), MISTAKE & ~ERROR),
    "wrong": (_("A wrong answer"), MISTAKE & Q(outcome=Outcome.ANSWERED)),
    "unmatched": (_("Unmatched or ungraded"), TO_GRADE & Q(given="")),
    "graded": (_("Graded by judges or people"), TO_GRADE & ~Q(given="")),
    "unparsed": (_("Unparsed"), Q(outcome=Outcome.UNPARSED)),
    "cut_off": (_("Cut off"), Q(outcome=Outcome.CUT_OFF)),
    "followed_up": (_("Needed a follow-up"), Q(followed_up=True)),
    "refused": (_("Refused"), Q(outcome=Outcome.REFUSED)),
    "missing": (_("Missing"), Q(outcome=Outcome.MISSING)),
    "error": (_("Errors"), ERROR),
    "all": (_("Every prediction"), Q()),
}


@dataclass(frozen=True)
class Shown:
    """An item as it was released."""

    item: Item
    record: Record
    image: Image | None
    revised: bool


def predictions(run: Run, show: str, language: str = "") -> QuerySet[Prediction]:
    return in_order(run).filter(KINDS[show][1], Q(language=language) if language else Q())


def pins_of(run: Run, rows: Iterable[Prediction]) -> QuerySet[ReleaseItem]:
    """The questions whose keys these predictions may show, as a prompt's examples do."""
    examples = Q(split=DEV) if run.scope.get("shots") else Q()
    return run.release.held().filter(Q(pk__in=[row.pin_id for row in rows]) | examples)


def reveal(actor: User, pins: QuerySet[ReleaseItem]) -> dict[int, Shown]:
    """By released row. The reader has now seen these keys, which later blind answers must allow for."""
    rows: Iterable[ReleaseItem] = pins.select_related(
        "item__locale", "item__revision", "revision__source__image"
    )
    shown = {
        pin.pk: Shown(
            pin.item,
            Record.from_dict(pin.record),
            pin.revision.source.image if pin.revision.source else None,
            (pin.item.revision or pin.revision).reviewed_id != pin.revision.reviewed_id,
        )
        for pin in rows
    }
    access.note_reveals(actor, (each.item for each in shown.values()))
    return shown
