"""The gate: which of the judges' ratings stand, and which replies go to people."""

from collections import Counter
from collections.abc import Iterable, Sequence

from evaluation.judging.core.labels import AXES, NEEDS_HUMAN, Route, Ruling, Vote
from review.statistics import in_share


def leading(labels: Iterable[str], needed: int = 1) -> str:
    """The label with the most votes, if it has enough of them. A tie has none."""
    (label, most), (_second, fewer) = [*Counter(filter(None, labels)).most_common(2), ("", 0), ("", 0)][:2]
    return label if most >= needed and most > fewer else ""


def gate(votes: Sequence[Vote | None], needed: int | None = None) -> Ruling:
    """`votes` has an entry for every judge, None for one that has not voted. By default all must agree."""
    needed = len(votes) if needed is None else needed
    if not 1 <= needed <= len(votes):
        raise ValueError(f"{needed} of {len(votes)} judges cannot be asked to agree.")
    cast = [vote for vote in votes if vote]
    labels = [leading((vote.on(axis) for vote in cast), needed) or NEEDS_HUMAN for axis in AXES]
    fails = any(label == axis.bad for axis, label in zip(AXES, labels, strict=True))
    mode = leading((vote.failure_mode for vote in cast), needed) if fails else ""
    return Ruling(labels[0], labels[1], mode)


def route(ruling: Ruling, name: str, seed: int, audit_share: float) -> Route:
    return route_after(ruling.passed, name, seed, audit_share)


def route_after(agreed: bool, name: str, seed: int, audit_share: float) -> Route:
    """The draw depends on the seed and the reply's name alone, never on what the judges said."""
    if not agreed:
        return Route.ESCALATED
    return Route.AUDITED if in_share(str(seed), name, audit_share) else Route.AGREED
