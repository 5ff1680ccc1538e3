"""Accuracy with its interval."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from annotation.core.answer_formats import Grade
from evaluation.protocol import PLAIN, Outcome
from evaluation.scores.answers import MODELS, PERSON, Answer, grouped, scored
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


@dataclass(frozen=True, slots=True)
class TypedScore(Score):
    """Answers with no grade yet are in `n`, and not right. `at_most` is the accuracy if they all were."""

    wrong: int = 0
    unmatched: int = 0
    ungraded: int = 0
    at_most: float | None = None
    # How many grades the judges gave alone, and how many a person gave.
    model_labelled: int = 0
    person_labelled: int = 0


def accuracy(answers: Iterable[Answer], *, macro_over: str = "", variant: str = PLAIN) -> Score:
    """Micro accuracy or, with `macro_over`, the mean of that facet's groups. The interval is 95%."""
    asked = [answer for answer in answers if answer.variant == variant]
    rows = scored(asked, variant)
    score = _score(asked, rows, macro_over)
    if not asked or asked[0].record.format.has_options:
        return score
    grades, by = Counter(each.grade for each in asked), Counter(each.labelled_by for each in asked)
    waiting = (Grade.UNMATCHED, Grade.UNGRADED)
    best = [_value(row, row.right or row.grade in waiting, macro_over) for row in rows]
    return TypedScore(
        **asdict(score),
        wrong=grades[Grade.WRONG],
        unmatched=grades[Grade.UNMATCHED],
        ungraded=grades[Grade.UNGRADED],
        at_most=clustered_mean(best).value if rows else None,
        model_labelled=by[MODELS],
        person_labelled=by[PERSON],
    )


def _value(row: Answer, right: bool, macro_over: str) -> Value:
    return Value(right, row.cluster, macro_over and row.facet(macro_over))


def _score(asked: list[Answer], rows: list[Answer], macro_over: str) -> Score:
    outcomes = Counter(answer.outcome for answer in asked)
    apart = (
        outcomes[Outcome.UNPARSED],
        outcomes[Outcome.REFUSED],
        outcomes[Outcome.ERROR],
        outcomes[Outcome.CUT_OFF],
    )
    if not rows:
        return Score(0, 0, *apart)
    values = [_value(row, row.right, macro_over) for row in rows]
    mean = clustered_mean(values)
    chance = sum(row.chance for row in rows) / len(rows)
    right, clusters = sum(each.value for each in values), len({each.cluster for each in values})
    return Score(len(rows), int(right), *apart, mean.value, *proportion_limits(mean), chance, clusters)


def accuracy_by(
    answers: Iterable[Answer], *facets: str, macro_over: str = ""
) -> dict[tuple[str, ...], Score]:
    """`accuracy_by(answers, "model", "language")["gpt", "fr"]`, sorted by key. See `Answer.facet`."""
    plain = (answer for answer in answers if answer.variant == PLAIN)
    groups = grouped(plain, lambda answer: tuple(map(answer.facet, facets)))
    return {key: accuracy(groups[key], macro_over=macro_over) for key in sorted(groups)}
