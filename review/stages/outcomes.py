"""How a verdict shows in an item's history, and how a round of review ends."""

from typing import Any

from annotation.families.holding import family_faults
from annotation.items.states import confirm_difficulty, move
from annotation.models import Item, Phase, State, User, Verb
from review.models import Decision, Verdict
from review.onboarding.activation import activate_if_ready

OUTCOMES = {
    Decision.APPROVE.value: State.APPROVED,
    Decision.REVISE.value: State.CHANGES_REQUESTED,
    Decision.REJECT.value: State.REJECTED,
}
VERBS = {decision: Verb(f"verdict_{decision}") for decision in Decision.values}


def told(verdict: Verdict) -> dict[str, Any]:
    """The data of a verdict's event."""
    changes = {name: value for name in ("fix", "difficulty") if (value := getattr(verdict, name))}
    return {"stage": verdict.claim.stage, "note": verdict.note, "defects": verdict.defects, **changes}


def correct_difficulty(item: Item, verdicts: list[Verdict]) -> None:
    """The latest correction stands, whatever the decision, until a later reviewer makes another."""
    for verdict in verdicts:
        confirm_difficulty(item, verdict.difficulty or item.confirmed_difficulty)


def blames_only_original(item: Item, verdict: Verdict) -> bool:
    """Then the translator has nothing to mend. Nobody mends a gold original either."""
    if not (item.original and verdict.defects) or verdict.fix or item.original.phase == Phase.GOLD:
        return False
    return family_faults(verdict.defects) == verdict.defects


def await_original(actor: User, item: Item, verdict: Verdict) -> None:
    """The translation is validated afresh once its original is approved again."""
    move(actor, item, State.IN_REVIEW, Verb.OBJECTED, round=item.round, **told(verdict))


def end_round(actor: User, item: Item, verdicts: list[Verdict], verb: Verb, /, **data: Any) -> None:
    """The last of `verdicts` decides. `item` must be locked, and the caller credits its `approval_work`."""
    state = OUTCOMES[verdicts[-1].decision]
    correct_difficulty(item, verdicts)
    move(actor, item, state, verb, round=item.round, **data)
    if state == State.APPROVED and item.phase == Phase.PILOT:
        activate_if_ready(actor, item.project, item.author)
