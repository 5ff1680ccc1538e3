"""One model's answers to the same questions in several languages."""

from dataclasses import dataclass

import numpy as np

from evaluation.scores.answers import Answers, AnyAnswers
from evaluation.scores.clusters import Array, mean_of, proportion_limits
from evaluation.scores.comparisons import Difference, difference_of

# In the place of an option's index.
NOT_ASKED = -2


@dataclass(frozen=True, slots=True)
class Share:
    """A fraction, with its 95% limits."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class LanguagePair:
    """`test` is `first` minus `second`. Two replies agree when they choose one option, right or wrong."""

    first: str
    second: str
    test: Difference
    agreement: Share


@dataclass(frozen=True, slots=True)
class Consistency:
    """Over the `n` questions that were answered in several languages: from `fewest` to `most` of them."""

    n: int
    fewest: int
    most: int
    same_in_all: Share
    right_in_all: Share
    # Unlike the two above, this does not fall just because there are more languages.
    pairs_agreeing: Share


class LanguageGrid:
    """A row for each question, which is an original with its translations, and a column for each language."""

    def __init__(self, answers: AnyAnswers) -> None:
        counted = Answers.of(answers).asked_as().scored()
        self.languages = counted.languages
        families, rows = np.unique(counted.family, return_inverse=True)
        shape, columns = (len(families), len(self.languages)), counted.rows["language"]
        # By column, since most of the work is on two languages at a time.
        self.options = np.full(shape, NOT_ASKED, np.int8, order="F")
        self.options[rows, columns] = counted.stance
        self.right = np.zeros(shape, bool, order="F")
        self.right[rows, columns] = counted.right
        self.clusters = np.zeros(shape[0], int)
        self.clusters[rows] = counted.cluster
        self.asked = self.options != NOT_ASKED

    def pair(self, first: str, second: str) -> LanguagePair | None:
        """None if no question was answered in both."""
        if not {first, second} <= set(self.languages):
            return None
        left, right = self.languages.index(first), self.languages.index(second)
        if not len(both := np.flatnonzero(self.asked[:, left] & self.asked[:, right])):
            return None
        one, other, clusters = self.options[both, left], self.options[both, right], self.clusters[both]
        test = difference_of(self.right[both, left], self.right[both, right], clusters)
        return LanguagePair(first, second, test, _share((one == other) & (one >= 0), clusters))

    def consistency(self) -> Consistency | None:
        counts = self.asked.sum(axis=1)
        if not (several := counts > 1).any():
            return None
        options, counts, clusters = self.options[several], counts[several], self.clusters[several]
        agreeing = 0 * counts
        for option in range(options.max() + 1):
            votes = (options == option).sum(axis=1)
            agreeing += votes * (votes - 1)
        pairs = counts * (counts - 1)
        return Consistency(
            *(len(counts), int(counts.min()), int(counts.max())),
            same_in_all=_share(agreeing == pairs, clusters),
            right_in_all=_share(self.right[several].sum(axis=1) == counts, clusters),
            pairs_agreeing=_share(agreeing / pairs, clusters),
        )


def _share(values: Array, clusters: Array) -> Share:
    mean = mean_of(values, clusters)
    return Share(mean.value, *proportion_limits(mean))
