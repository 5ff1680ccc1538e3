"""Accuracy with its interval."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from evaluation.protocol import PLAIN, Outcome
from evaluation.scores.answers import Answer, grouped, scored
from evaluation.scores.clusters import Value, clustered_mean, proportion_limits


@dataclass(frozen=True, slots=True)
class Score:
    """`n` includes replies that gave no letter, as wrong, but no errors. With `n` 0, the rates are None."""

    n: int
    right: int
    unparsed: int
    refused: int
    errors: int
    cut_off: int
    accuracy: float | None = None
    low: float | None = None
    high: float | None = None
    chance: float | None = None
    # How many independent groups of answers the interval rests on.
    clusters: int = 0


def accuracy(answers: Iterable[Answer], *, macro_over: str = "", variant: str = PLAIN) -> Score:
    """Micro accuracy or, with `macro_over`, the mean of that facet's groups. The interval is 95%."""
    asked = [answer for answer in answers if answer.variant == variant]
    rows, outcomes = scored(asked, variant), Counter(answer.outcome for answer in asked)
    apart = (
        outcomes[Outcome.UNPARSED],
        outcomes[Outcome.REFUSED],
        outcomes[Outcome.ERROR],
        outcomes[Outcome.CUT_OFF],
    )
    if not rows:
        return Score(0, 0, *apart)
    values = [Value(row.right, row.cluster, macro_over and row.facet(macro_over)) for row in rows]
    mean = clustered_mean(values)
    chance = sum(1 / row.option_count for row in rows) / len(rows)
    right, clusters = sum(each.value for each in values), len({each.cluster for each in values})
    return Score(len(rows), int(right), *apart, mean.value, *proportion_limits(mean), chance, clusters)


def accuracy_by(
    answers: Iterable[Answer], *facets: str, macro_over: str = ""
) -> dict[tuple[str, ...], Score]:
    """`accuracy_by(answers, "model", "language")["gpt", "fr"]`, sorted by key. See `Answer.facet`."""
    plain = (answer for answer in answers if answer.variant == PLAIN)
    groups = grouped(plain, lambda answer: tuple(map(answer.facet, facets)))
    return {key: accuracy(groups[key], macro_over=macro_over) for key in sorted(groups)}
