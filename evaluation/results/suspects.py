"""The loop back to review. Models only point: a person reopens an item, and reviewers decide."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.items.sending import reopen_item
from annotation.items.states import lock_item
from annotation.models import Item, State, User, Verb
from evaluation import access
from evaluation.models import DoubtDecision
from evaluation.protocol import Outcome
from evaluation.providers.specs import BASELINES
from evaluation.results.answers import Results, remembered
from evaluation.results.mistakes import Shown, reveal
from evaluation.scores import Answer, Reason, Suspect, rank_suspects
from evaluation.scores.answers import grouped
from exports.models import Release, ReleaseItem

# These become a note that validators read, so none names an option.
REASONS = {
    Reason.AGREED_WRONG: gettext_lazy("Models agree on another option"),
    Reason.LANGUAGE_FLIP: gettext_lazy("Models are right in one language only"),
    Reason.SOLVED_WITHOUT_QUESTION: gettext_lazy("Models are right without the question"),
    Reason.SOLVED_WITHOUT_IMAGE: gettext_lazy("Models are right without the image"),
}


class Doubts(NamedTuple):
    """Each list has the most doubtful first."""

    waiting: list[Suspect]
    decided: list[Suspect]
    decisions: dict[str, str]


@remembered
def suspects(results: Results) -> list[Suspect]:
    return rank_suspects(_one_voice_each(results))


def _one_voice_each(results: Results) -> list[Answer]:
    """A model's runs speak as one. On a question that several asked, the run with the most answers does."""
    # A shortcut that beats chance still knows nothing about a key.
    models = (run for run in results.runs.values() if run.spec not in BASELINES)
    runs = sorted(models, key=lambda run: (-run.done, -run.pk))
    answers: list[Answer] = []
    for first, *others in grouped(runs, lambda run: (run.spec, run.options.get("base_url"))).values():
        heard: dict[tuple[str, str, str], Answer] = {}
        for each in results.of_models(controls=True, labels=[run.label for run in (first, *others)]):
            if each.outcome not in (Outcome.ERROR, Outcome.MISSING):
                heard.setdefault((each.item, each.language, each.variant), each)
        answers += [replace(each, model=first.label) for each in heard.values()] if others else heard.values()
    return answers


def _decisions(release: Release, found: Sequence[Suspect]) -> dict[str, str]:
    """By item, what was decided. A decision does not cover a reason that has come up since."""
    rows = DoubtDecision.objects.filter(pin__release=release)
    made = {item: rest for item, *rest in rows.values_list("pin__item__public_id", "kind", "reasons")}
    return {
        each.item: made[each.item][0]
        for each in found
        if each.item in made and set(_reasons(each)) <= set(made[each.item][1])
    }


def doubts(release: Release) -> Doubts:
    found = suspects(Results(release))
    decided = _decisions(release, found)
    return Doubts(
        waiting=[each for each in found if each.item not in decided],
        decided=[each for each in found if each.item in decided],
        decisions=decided,
    )


def with_items(actor: User, release: Release, page: Sequence[Suspect]) -> list[tuple[Suspect, Shown]]:
    shown = reveal(actor, release.held().filter(item__public_id__in=[each.item for each in page]))
    items = {each.record.id: each for each in shown.values()}
    return [(suspect, items[suspect.item]) for suspect in page if suspect.item in items]


def reopen_suspect(actor: User, release: Release, public_id: str) -> Item:
    """Send it back to the validators. Its key, and the release, stay as they are."""
    pin, reasons = _doubted(actor, release, public_id)
    words = "; ".join(str(REASONS[reason]) for reason in reasons)
    note = _("After the evaluation of %(release)s: %(reasons)s.") % {"release": release, "reasons": words}
    with transaction.atomic():
        item = lock_item(pin.item_id)
        if not item.revision or item.revision.reviewed_id != pin.revision.reviewed_id:
            raise Conflict(_("This question has been revised since the release."))
        _decide(pin, DoubtDecision.Kind.REOPENED, reasons)
        return reopen_item(actor, item, note, State.IN_REVIEW)


def dismiss_suspect(actor: User, release: Release, public_id: str, dismissed: bool = True) -> None:
    """Take it off the list, or put it back. Neither the item nor any score changes."""
    pin, reasons = _doubted(actor, release, public_id)
    with transaction.atomic():
        lock_item(pin.item_id)
        if dismissed:
            changed = _decide(pin, DoubtDecision.Kind.DISMISSED, reasons)
        else:
            changed = DoubtDecision.objects.filter(pin=pin).delete()[0] > 0
        if changed:
            verb = Verb.DOUBT_DISMISSED if dismissed else Verb.DOUBT_RESTORED
            record_event(actor, release.project, verb, release=release.pk, question=public_id)


def _doubted(actor: User, release: Release, public_id: str) -> tuple[ReleaseItem, list[Reason]]:
    """Call before the transaction, since this may take seconds."""
    access.require_keys(access.evaluator(actor, release.project_id), release)
    pin = get_object_or_404(release.held(), item__public_id=public_id)
    suspect = next((each for each in suspects(Results(release)) if each.item == public_id), None)
    if not suspect:
        raise Conflict(_("The models cast no doubt on this question. Its own page can still reopen it."))
    return pin, _reasons(suspect)


def _reasons(suspect: Suspect) -> list[Reason]:
    return list(dict.fromkeys(signal.reason for signal in suspect.signals))


def _decide(pin: ReleaseItem, kind: str, reasons: list[Reason]) -> bool:
    """The item must be locked. Returns whether this is news."""
    decision = DoubtDecision.objects.filter(pin=pin).first()
    if decision and (decision.kind, decision.reasons) == (kind, reasons):
        return False
    DoubtDecision(pin=pin, kind=kind, reasons=reasons).save()
    return True
