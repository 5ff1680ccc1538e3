"""What models' answers and the checks say against each item, before anyone has reviewed it."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.protocol import NO_IMAGE, NO_QUESTION, PLAIN
from review.statistics.intervals import lower_limit

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]

# A model has a say when even the low end of its accuracy is this far above chance.
CLEAR_MARGIN = 0.05
# Its accuracy in one language, with or without pictures, leans on this many answers at its overall accuracy.
BORROWED_ANSWERS = 10
# Added to the weight of every tally, so that two models that agree count for less than twenty.
ABSTENTION = 0.5


class Reason(StrEnum):
    AGREED_WRONG = "agreed-wrong"
    LANGUAGE_FLIP = "language-flip"
    SOLVED_WITHOUT_QUESTION = "solved-without-question"
    SOLVED_WITHOUT_IMAGE = "solved-without-image"
    CHECK_FINDING = "check-finding"


# The reasons that models give, each with the votes that show it.
VARIANT_OF = {
    Reason.AGREED_WRONG: PLAIN,
    Reason.LANGUAGE_FLIP: PLAIN,
    Reason.SOLVED_WITHOUT_QUESTION: NO_QUESTION,
    Reason.SOLVED_WITHOUT_IMAGE: NO_IMAGE,
}


class Questions(NamedTuple):
    """An entry for each item. `family` is the index of its original, or else its own."""

    key: Ints
    option_count: Ints
    has_image: NDArray[np.bool_]
    has_finding: NDArray[np.bool_]
    family: Ints
    # Numbered from 0.
    format: Ints | None = None


class Votes(NamedTuple):
    """An entry for each reply that chose an option. Items, models and languages are numbered from 0."""

    item: Ints
    model: Ints
    language: Ints
    option: Ints


class Signals(NamedTuple):
    """An entry for each item."""

    # From 0 to 1. For models, it is the weighted share of them that show it.
    shares: dict[Reason, Floats]
    # The wrong option with the most votes, and the language with the fewest for the key. Otherwise -1.
    rival: Ints
    weakest_language: Ints
    # Apart from the rest, an entry for each model.
    has_say: NDArray[np.bool_]


def find_signals(questions: Questions, votes: Mapping[str, Votes]) -> Signals:
    """`votes` are by variant. A model votes at most once on an item in a language."""
    count, nothing = len(questions.key), Votes(*np.zeros((4, 0), np.intp))
    plain = votes.get(PLAIN, nothing)
    models, languages = (
        1 + max((int(each[column].max(initial=0)) for each in votes.values()), default=0) for column in (1, 2)
    )
    # A model earns its say in each format by itself.
    formats = np.zeros(count, np.intp) if questions.format is None else questions.format
    weights = np.stack(
        [
            _weights(questions, Votes(*(column[own] for column in plain)), (models, languages, 2))
            for own in (formats[plain.item] == format for format in range(1 + formats.max(initial=0)))
        ]
    )

    def weight_of(each: Votes) -> Floats:
        return weights[
            formats[each.item], each.model, each.language, questions.has_image[each.item].astype(np.intp)
        ]

    def solved(variant: str) -> Floats:
        each = votes.get(variant, nothing)
        weight = weight_of(each)
        right = np.bincount(each.item, weight * (each.option == questions.key[each.item]), count)
        return right / (np.bincount(each.item, weight, count) + ABSTENTION)

    agreed, rival = _agreement(questions, plain, weight_of(plain))
    flipped, weakest = _flips(questions, plain, weight_of(plain), languages)
    shares = {
        Reason.AGREED_WRONG: agreed,
        Reason.LANGUAGE_FLIP: flipped,
        Reason.SOLVED_WITHOUT_QUESTION: solved(NO_QUESTION),
        Reason.SOLVED_WITHOUT_IMAGE: solved(NO_IMAGE),
        Reason.CHECK_FINDING: questions.has_finding.astype(float),
    }
    return Signals(shares, rival, weakest, weights.sum(axis=(0, 2, 3)) > 0)


def _weights(questions: Questions, votes: Votes, shape: tuple[int, int, int]) -> Floats:
    """By model, language and modality: the log of its odds of being right, over a guess's."""
    cells = np.ravel_multi_index((votes.model, votes.language, questions.has_image[votes.item]), shape)
    asked, right, guessed = (
        np.bincount(cells, values, np.prod(shape)).reshape(shape)
        for values in (
            None,
            votes.option == questions.key[votes.item],
            1 / questions.option_count[votes.item],
        )
    )
    weights = np.zeros(shape)
    for model in range(shape[0]):
        n, hits, by_chance = asked[model].sum(), right[model].sum(), guessed[model].sum()
        if n and lower_limit(hits, n, 0.025) > by_chance / n + CLEAR_MARGIN:
            # A perfect record would weigh infinitely much.
            overall = (hits + by_chance / n) / (n + 1)
            accuracy, chance = (
                (cell + BORROWED_ANSWERS * mean) / (asked[model] + BORROWED_ANSWERS)
                for cell, mean in ((right[model], overall), (guessed[model], by_chance / n))
            )
            weights[model] = np.log(accuracy / (1 - accuracy) * (1 - chance) / chance).clip(0)
    return weights


def _agreement(questions: Questions, votes: Votes, weight: Floats) -> tuple[Floats, Ints]:
    shape = (len(questions.key), int(questions.option_count.max(initial=1)))
    cells = np.ravel_multi_index((votes.item, votes.option), shape)
    tally = np.bincount(cells, weight, np.prod(shape)).reshape(shape)
    total = tally.sum(axis=1) + ABSTENTION
    tally[np.arange(shape[0]), questions.key] = 0
    most = tally.max(axis=1)
    return most / total, np.where(most > 0, tally.argmax(axis=1), -1)


def _flips(questions: Questions, votes: Votes, weight: Floats, languages: int) -> tuple[Floats, Ints]:
    """How surely models find the key in some wording of the family, less how surely in this item's worst."""
    shape = (len(questions.key), languages)
    cells = np.ravel_multi_index((votes.item, votes.language), shape)
    total, right = (
        np.bincount(cells, values, np.prod(shape)).reshape(shape)
        for values in (weight, weight * (votes.option == questions.key[votes.item]))
    )
    found, missed = right / (total + ABSTENTION), (total - right) / (total + ABSTENTION)
    best = np.zeros(shape[0])
    np.maximum.at(best, questions.family, found.max(axis=1))
    flipped = (best[questions.family] + missed.max(axis=1) - 1).clip(0)
    return flipped, np.where(flipped > 0, missed.argmax(axis=1), -1)


def backing(key: Ints, signals: Signals, votes: Mapping[str, Votes]) -> dict[Reason, Votes]:
    """Of the votes of models that have a say, those that show each reason."""
    found = {}
    for reason, variant in VARIANT_OF.items():
        each = votes[variant]
        shows = each.option == key[each.item]
        if reason == Reason.AGREED_WRONG:
            shows = each.option == signals.rival[each.item]
        elif reason == Reason.LANGUAGE_FLIP:
            shows = ~shows & (each.language == signals.weakest_language[each.item])
        found[reason] = Votes(*(column[shows & signals.has_say[each.model]] for column in each))
    return found
