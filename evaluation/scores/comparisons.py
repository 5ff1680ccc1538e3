"""Differences on the same items: between two models, and between two languages."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotation.core.records import ENGLISH
from evaluation.protocol import PLAIN
from evaluation.scores.accuracy import Score, accuracy
from evaluation.scores.answers import Answer, grouped, scored, share_right
from evaluation.scores.clusters import (
    SIGNIFICANCE,
    Value,
    clustered_mean,
    difference_limits,
    mean_of,
    numbered,
    proportion_limits,
    sign_flip_p,
)

if TYPE_CHECKING:
    from evaluation.scores.clusters import Array

Pair = tuple[list[Answer], list[Answer]]


@dataclass(frozen=True, slots=True)
class Difference:
    """`first` minus `second`, two accuracies on the `n` questions that both answered. The interval is 95%."""

    n: int
    first: float
    second: float
    difference: float
    low: float
    high: float
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < SIGNIFICANCE


@dataclass(frozen=True, slots=True)
class LanguageGap:
    """`gap` is English minus native. Two replies agree when they choose the same option, right or wrong."""

    gap: Difference
    agreement: float
    agreement_low: float
    agreement_high: float


@dataclass(frozen=True, slots=True)
class Standing:
    model: str
    micro: Score
    macro: Score
    # The paired test against the next row: None for the last, or when they share no question.
    lead: Difference | None


def same_question(answer: Answer) -> Hashable:
    return answer.item, answer.language


def paired(first: list[Answer], second: list[Answer], key: Callable[[Answer], Hashable]) -> list[Pair]:
    others = grouped(second, key)
    return [(rows, others[each]) for each, rows in grouped(first, key).items() if each in others]


def difference(pairs: list[Pair]) -> Difference | None:
    import numpy

    if not pairs:
        return None
    first, second = numpy.array([(share_right(first), share_right(second)) for first, second in pairs]).T
    return difference_of(first, second, numbered(first[0].cluster for first, _second in pairs))


def difference_of(first: "Array", second: "Array", clusters: "Array") -> Difference:
    """From each question's share of right answers, on either side."""
    import numpy

    values = first.astype(float) - second
    mean, p_value = mean_of(values, clusters), sign_flip_p(numpy.bincount(clusters, values))
    accuracies = float(first.mean()), float(second.mean())
    return Difference(len(values), *accuracies, mean.value, *difference_limits(mean, p_value), p_value)


def compare(answers: Iterable[Answer], first: str, second: str) -> Difference | None:
    """The paired test between two models. None when they share no question."""
    models = grouped(scored(answers), lambda answer: answer.model)
    return difference(paired(models.get(first, []), models.get(second, []), same_question))


def language_pairs(answers: Iterable[Answer]) -> list[Pair]:
    """Each model's English answer to one question, and its answers in all the other languages."""
    sides = grouped(scored(answers), lambda answer: answer.language == ENGLISH)
    return paired(sides.get(True, []), sides.get(False, []), lambda answer: (answer.model, answer.family))


def _agreement(english: list[Answer], native: list[Answer]) -> float:
    same = sum(one.stance is not None and one.stance == other.stance for one in english for other in native)
    return same / (len(english) * len(native))


def _gap(pairs: list[Pair]) -> LanguageGap | None:
    if (gap := difference(pairs)) is None:
        return None
    mean = clustered_mean([Value(_agreement(*pair), pair[0][0].cluster) for pair in pairs])
    return LanguageGap(gap, mean.value, *proportion_limits(mean))


def language_gap(answers: Iterable[Answer], language: str = "") -> LanguageGap | None:
    """For one model's answers, in one native language or all. None if no item was asked in both."""
    return _gap(
        language_pairs(each for each in answers if not language or each.language in (ENGLISH, language))
    )


def _leaderboard(answers: list[Answer], macro_over: str) -> list[Standing]:
    models = grouped(answers, lambda answer: answer.model)
    micro = {model: accuracy(rows) for model, rows in models.items()}
    order = sorted(models, key=lambda model: (-(micro[model].accuracy or 0), not micro[model].n, model))
    return [
        Standing(
            model,
            micro[model],
            accuracy(models[model], macro_over=macro_over),
            None if below is None else compare(models[model] + models[below], model, below),
        )
        for model, below in zip(order, [*order[1:], None], strict=True)
    ]


def leaderboards(answers: Iterable[Answer], macro_over: str = "language") -> dict[str, list[Standing]]:
    """One for "text" and one for "image", best first. The two are never ranked together."""
    plain = (answer for answer in answers if answer.variant == PLAIN)
    boards = grouped(plain, lambda answer: answer.facet("modality"))
    return {name: _leaderboard(boards[name], macro_over) for name in ("text", "image") if name in boards}
