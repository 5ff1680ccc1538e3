"""Differences on the same items: between two models, and between two languages."""

import functools
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from annotation.core.records import ENGLISH
from evaluation.scores.accuracy import Score, accuracy
from evaluation.scores.answers import Answers, AnyAnswers
from evaluation.scores.clusters import (
    SIGNIFICANCE,
    Array,
    difference_limits,
    mean_of,
    proportion_limits,
    sign_flip_p,
)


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


class Tally:
    """The answers that share a number in `keys`, taken together. Each array has an entry for each number."""

    def __init__(self, answers: Answers, keys: Array) -> None:
        self.answers = answers
        self.keys, first, self.places, self.counts = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
        self.clusters = answers.cluster[first]
        self.right = np.bincount(self.places, answers.right) / self.counts

    @classmethod
    def by_question(cls, answers: Answers) -> "Tally":
        counted = answers.scored()
        return cls(counted, counted.question)

    @classmethod
    def by_family(cls, answers: Answers) -> "Tally":
        """Each model's apart."""
        counted = answers.scored()
        return cls(counted, counted.family.astype(np.int64) * len(counted.models) + counted.rows["model"])

    @functools.cached_property
    def stances(self) -> Array:
        """A column for each option or grade, with how often it was given."""
        width = max(2, int(self.answers.items.option_count.max())) + 1
        cells = self.places * width + self.answers.stance + 1
        return np.bincount(cells, minlength=len(self.keys) * width).reshape(-1, width)[:, 1:]

    def shared(self, other: "Tally") -> tuple[Array, Array]:
        """Where each of the two has the keys that both have."""
        places = np.searchsorted(self.keys, other.keys)
        within = np.flatnonzero(places < len(self.keys))
        theirs = within[self.keys[places[within]] == other.keys[within]]
        return places[theirs], theirs

    def minus(self, other: "Tally") -> Difference | None:
        ours, theirs = self.shared(other)
        return (
            difference_of(self.right[ours], other.right[theirs], self.clusters[ours]) if len(ours) else None
        )


def difference_of(first: Array, second: Array, clusters: Array) -> Difference:
    """From each question's share of right answers, on either side."""
    values = first.astype(float) - second
    mean, p_value = mean_of(values, clusters), sign_flip_p(np.bincount(clusters, values))
    accuracies = float(first.mean()), float(second.mean())
    return Difference(len(values), *accuracies, mean.value, *difference_limits(mean, p_value), p_value)


def compare(answers: AnyAnswers, first: str, second: str) -> Difference | None:
    """The paired test between two models. None when they share no question."""
    models = Answers.of(answers).asked_as().by("model")
    if first not in models or second not in models:
        return None
    return Tally.by_question(models[first]).minus(Tally.by_question(models[second]))


def gap_between(english: Tally, native: Tally) -> LanguageGap | None:
    """Each model's English answer to one question, against its answers in the other languages."""
    if (gap := english.minus(native)) is None:
        return None
    ours, theirs = english.shared(native)
    same = (english.stances[ours] * native.stances[theirs]).sum(axis=1)
    mean = mean_of(same / (english.counts[ours] * native.counts[theirs]), english.clusters[ours])
    return LanguageGap(gap, mean.value, *proportion_limits(mean))


def english_and_native(answers: Answers) -> tuple[Answers, Answers]:
    in_english = answers.facet("language").among([ENGLISH])
    return answers.where(in_english), answers.where(~in_english)


def language_gap(answers: AnyAnswers, language: str = "") -> LanguageGap | None:
    """For one model's answers, in one native language or all. None if no item was asked in both."""
    english, native = english_and_native(Answers.of(answers).asked_as())
    if language:
        native = native.where(native.facet("language").among([language]))
    return gap_between(Tally.by_family(english), Tally.by_family(native))


def _leaderboard(answers: Answers, macro_over: str) -> list[Standing]:
    models = answers.by("model")
    micro = {model: accuracy(rows) for model, rows in models.items()}
    order = sorted(models, key=lambda model: (-(micro[model].accuracy or 0), not micro[model].n, model))
    tallies = (Tally.by_question(models[model]) for model in order)
    leads = [*(one.minus(below) for one, below in pairwise(tallies)), None]
    return [
        Standing(model, micro[model], accuracy(models[model], macro_over=macro_over), lead)
        for model, lead in zip(order, leads, strict=True)
    ]


def leaderboards(answers: AnyAnswers, macro_over: str = "language") -> dict[str, list[Standing]]:
    """One for "text" and one for "image", best first. The two are never ranked together."""
    boards = Answers.of(answers).asked_as().by("modality")
    return {name: _leaderboard(boards[name], macro_over) for name in ("text", "image") if name in boards}
