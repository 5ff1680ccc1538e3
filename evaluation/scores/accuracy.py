"""Accuracy with its interval."""

from dataclasses import asdict, dataclass

import numpy as np

from annotation.core.answer_formats import Grade
from evaluation.protocol import PLAIN, Outcome
from evaluation.scores.answers import GRADE, LABELLED_BY, MODELS, OUTCOME, PERSON, Answers, AnyAnswers
from evaluation.scores.clusters import Array, mean_of, proportion_limits

APART = [OUTCOME[each] for each in (Outcome.UNPARSED, Outcome.REFUSED, Outcome.ERROR, Outcome.CUT_OFF)]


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


def accuracy(answers: AnyAnswers, *, macro_over: str = "", variant: str = PLAIN) -> Score:
    """Micro accuracy or, with `macro_over`, the mean of that facet's groups. The interval is 95%."""
    asked = Answers.of(answers).asked_as(variant)
    counted = asked.scored()
    groups = counted.facet(macro_over).codes if macro_over else None
    score = _score(asked, counted, groups)
    if not asked or asked.items.format.has_options:
        return score
    grades = np.bincount(asked.rows["grade"], minlength=len(GRADE)).tolist()
    by = np.bincount(asked.rows["labelled_by"], minlength=len(LABELLED_BY)).tolist()
    best = np.isin(
        counted.rows["grade"], [GRADE[each] for each in (Grade.RIGHT, Grade.UNMATCHED, Grade.UNGRADED)]
    )
    return TypedScore(
        **asdict(score),
        wrong=grades[GRADE[Grade.WRONG]],
        unmatched=grades[GRADE[Grade.UNMATCHED]],
        ungraded=grades[GRADE[Grade.UNGRADED]],
        at_most=mean_of(best, counted.cluster, groups).value if counted else None,
        model_labelled=by[LABELLED_BY[MODELS]],
        person_labelled=by[LABELLED_BY[PERSON]],
    )


def _score(asked: Answers, counted: Answers, groups: Array | None) -> Score:
    unparsed, refused, errors, cut_off = np.bincount(asked.rows["outcome"], minlength=len(OUTCOME))[
        APART
    ].tolist()
    if not (n := len(counted)):
        return Score(0, 0, unparsed, refused, errors, cut_off)
    mean = mean_of(counted.right, counted.cluster, groups)
    right, chance = int(np.count_nonzero(counted.right)), float(counted.items.chance[counted.item].sum()) / n
    limits = proportion_limits(mean)
    return Score(
        n, right, unparsed, refused, errors, cut_off, mean.value, *limits, chance, mean.cluster_count
    )


def accuracy_by(answers: AnyAnswers, *facets: str, macro_over: str = "") -> dict[tuple[str, ...], Score]:
    """`accuracy_by(answers, "model", "language")["gpt", "fr"]`, sorted by key. See `Answers.facet`."""
    groups: dict[tuple[str, ...], Answers] = {(): Answers.of(answers).asked_as(PLAIN)}
    for facet in facets:
        groups = {
            (*key, value): part for key, whole in groups.items() for value, part in whole.by(facet).items()
        }
    return {key: accuracy(part, macro_over=macro_over) for key, part in groups.items()}
