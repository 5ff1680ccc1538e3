"""Agreement beyond chance between reviewers: Cohen's kappa and Krippendorff's alpha."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

from annotation.checks.translation import gettext as _
from review.statistics.intervals import TAIL

if TYPE_CHECKING:
    from numpy import ndarray

REPLICATES = 2000
# Of the numbers that the bootstrap holds at once.
MOST_WEIGHTS = 250_000
SEED = 0
# The bootstrap holds a row for every pair of categories.
MOST_CATEGORIES = 50

# One unit's ratings, as category numbers.
Pattern = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Agreement:
    """`n` counts units rated at least twice. Where `value` is None, `reason` says why."""

    n: int
    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str = ""


def cohen_kappa(pairs: Iterable[Sequence[Hashable]]) -> Agreement:
    """Each pair is one unit's first and second rating. A pair with a None is left out."""
    units = Counter(map(tuple, pairs))
    if any(len(unit) != 2 for unit in units):
        raise ValueError(_("Cohen's kappa needs exactly two ratings of each item."))
    return _measure(Counter({unit: n for unit, n in units.items() if None not in unit}), _kappa_terms, _kappa)


def krippendorff_alpha(units: Iterable[Iterable[Hashable]]) -> Agreement:
    """Nominal alpha. Each unit is any number of ratings, in any order; None is a missing one."""
    rated = Counter[tuple[Hashable, ...]]()
    for unit, count in Counter(map(tuple, units)).items():
        if len(values := sorted((value for value in unit if value is not None), key=repr)) > 1:
            rated[tuple(values)] += count
    return _measure(rated, _alpha_terms, _alpha)


# Both coefficients depend on the data only through sums of per-unit terms. A replicate is therefore
# one weighted sum over the distinct patterns, however many units there are.


def _kappa_terms(pattern: Pattern, categories: int) -> list[float]:
    first, second = pattern
    return [first == second, *(rating == c for rating in pattern for c in range(categories))]


def _kappa(sums: ndarray) -> ndarray:
    categories = sums.shape[1] // 2
    agreeing, first, second = sums[:, 0], sums[:, 1 : 1 + categories], sums[:, 1 + categories :]
    n = first.sum(axis=1)
    return 1 - n * (n - agreeing) / (n**2 - (first * second).sum(axis=1))


def _alpha_terms(pattern: Pattern, categories: int) -> list[float]:
    counts = [pattern.count(category) for category in range(categories)]
    return [sum(count * (count - 1) for count in counts) / (len(pattern) - 1), *counts]


def _alpha(sums: ndarray) -> ndarray:
    agreeing, counts = sums[:, 0], sums[:, 1:]
    n = counts.sum(axis=1)
    return 1 - (n - 1) * (n - agreeing) / (n**2 - (counts**2).sum(axis=1))


def _why_undefined(units: int, categories: int) -> str:
    if not units:
        return _("No item has been reviewed twice.")
    if units == 1:
        return _("Only one item has been reviewed twice.")
    if categories == 1:
        return _("All reviews gave the same answer, so agreement cannot be told from chance.")
    return ""


def _measure(
    units: Counter[tuple[Hashable, ...]],
    terms_of: Callable[[Pattern, int], list[float]],
    coefficient: Callable[[ndarray], ndarray],
) -> Agreement:
    import numpy

    labels = sorted({value for unit in units for value in unit}, key=repr)
    if reason := _why_undefined(units.total(), len(labels)):
        return Agreement(units.total(), reason=reason)
    if len(labels) > MOST_CATEGORIES:
        raise ValueError(_("Agreement can be measured on at most %d different answers.") % MOST_CATEGORIES)
    numbers = {label: number for number, label in enumerate(labels)}
    seen = sorted((tuple(numbers[value] for value in unit), count) for unit, count in units.items())
    weighted = [*seen, *_imagined_pairs(len(labels))]
    terms = numpy.array([terms_of(pattern, len(labels)) for pattern, _weight in weighted], dtype=float)
    weights = numpy.array([weight for _pattern, weight in weighted])
    value = float(coefficient(weights[None, : len(seen)] @ terms[: len(seen)])[0])
    low, high = _bootstrap(weights, terms, coefficient)
    return Agreement(units.total(), value, min(low, value), max(high, value))


def _imagined_pairs(categories: int) -> list[tuple[Pattern, float]]:
    """One agreeing and one disagreeing unit, spread over all the ways in which they could occur.

    Without them, ten agreements in ten would give the interval 1 to 1.
    """
    return [
        ((first, second), 1 / categories if first == second else 1 / (categories * (categories - 1)))
        for first, second in product(range(categories), repeat=2)
    ]


def _bootstrap(
    weights: ndarray, terms: ndarray, coefficient: Callable[[ndarray], ndarray]
) -> tuple[float, float]:
    """The Bayesian bootstrap, in which no replicate loses a category and becomes undefined."""
    import numpy

    # NumPy keeps RandomState's stream fixed between versions, unlike Generator's.
    random = numpy.random.RandomState(SEED)
    batch = max(MOST_WEIGHTS // len(weights), 1)
    replicates = [
        coefficient(random.dirichlet(weights, min(batch, REPLICATES - done)) * weights.sum() @ terms)
        for done in range(0, REPLICATES, batch)
    ]
    low, high = numpy.quantile(numpy.concatenate(replicates), [TAIL, 1 - TAIL])
    return float(low), float(high)
