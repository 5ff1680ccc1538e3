"""How a verdict shows in an item's history, and how a round of review ends."""

from typing import Any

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


def end_round(actor: User, item: Item, verdicts: list[Verdict], verb: Verb, /, **data: Any) -> None:
    """The last of `verdicts` decides. `item` must be locked, and the caller credits its `approval_work`."""
    state = OUTCOMES[verdicts[-1].decision]
    correct_difficulty(item, verdicts)
    move(actor, item, state, verb, round=item.round, **data)
    if state == State.APPROVED and item.phase == Phase.PILOT:
        activate_if_ready(actor, item.project, item.author)
