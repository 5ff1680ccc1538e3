"""One person's review of one item, at a person's speed."""

from typing import Any

from annotation import access
from annotation.core.answer_formats import Response
from annotation.core.records import Wording
from annotation.models import Item, Rendition, User
from nrityam.demo.history import History, Story
from review.models import Claim
from review.reviewing import claims
from review.reviewing.blindness import is_blind
from review.reviewing.verdicts import record_verdict
from review.stages import STAGES


def person(username: str) -> User:
    return User.objects.get(username=username)


def take(reviewer: User, item: Item, stage: str = "validation") -> Claim | None:
    member = access.get_member(reviewer, item.project_id)
    return claims.take_seat(member, STAGES[stage], Item.objects.get(pk=item.pk))


def decide(
    history: History,
    claim: Claim | None,
    decision: str = "approve",
    answer: int | None = None,
    **verdict: Any,
) -> Story:
    """The blind answer is the key, unless `answer` gives another option."""
    assert claim
    yield history.between(12, 70, "seconds")
    if is_blind(claim):
        claims.answer_claim(claim.user, claim, _response(claim, answer))
    yield history.between(10, 60, "seconds")
    record_verdict(claim.user, claim, decision, **verdict)


def _response(claim: Claim, answer: int | None) -> Response:
    if claim.has_options:
        return int(claim.order.index(claim.revision.answer_index if answer is None else answer))
    return typed_key(claim.revision.texts[0])


def typed_key(text: Rendition | Wording) -> str:
    return str(text.accepted[0] if text.accepted else text.reference)


def work_through(history: History, reviewer: User, project_id: int, stage: str, count: int) -> Story:
    """Approve the first items that a queue offers."""
    for _ in range(count):
        yield from decide(history, claims.claim_next(reviewer, project_id, stage))
        yield history.between(1, 20, "minutes")
