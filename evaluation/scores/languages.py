"""One model's answers to the same questions in several languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from evaluation.scores.answers import Answer, scored
from evaluation.scores.clusters import mean_of, numbered, proportion_limits
from evaluation.scores.comparisons import Difference, difference_of

if TYPE_CHECKING:
    from evaluation.scores.clusters import Array

# In the place of an option's index.
NO_OPTION, NOT_ASKED = -1, -2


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

    def __init__(self, answers: Sequence[Answer]) -> None:
        import numpy

        answers = scored(answers)
        self.languages = sorted({answer.language for answer in answers})
        rows = numbered(answer.family for answer in answers)
        columns = [self.languages.index(answer.language) for answer in answers]
        shape = rows.max(initial=-1) + 1, len(self.languages)
        self.options = numpy.full(shape, NOT_ASKED, numpy.int8)
        self.options[rows, columns] = [NO_OPTION if each.stance is None else each.stance for each in answers]
        self.right = numpy.zeros(shape, bool)
        self.right[rows, columns] = [answer.right for answer in answers]
        self.clusters = numpy.zeros(shape[0], int)
        self.clusters[rows] = numbered(answer.cluster for answer in answers)
        self.asked = self.options != NOT_ASKED

    def pair(self, first: str, second: str) -> LanguagePair | None:
        """None if no question was answered in both."""
        if not {first, second} <= set(self.languages):
            return None
        columns = [self.languages.index(first), self.languages.index(second)]
        if not (both := self.asked[:, columns].all(axis=1)).any():
            return None
        right, clusters = self.right[both][:, columns], self.clusters[both]
        one, other = self.options[both][:, columns].T
        test = difference_of(right[:, 0], right[:, 1], clusters)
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


def _share(values: "Array", clusters: "Array") -> Share:
    mean = mean_of(values, clusters)
    return Share(mean.value, *proportion_limits(mean))
