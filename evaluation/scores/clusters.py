"""Means, intervals and tests for values that come in clusters."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, NamedTuple

from review.statistics.intervals import TAIL, lower_limit, upper_limit

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]

SIGNIFICANCE = 0.05


class Value(NamedTuple):
    """Every group weighs the same in the mean. With one group, that is the plain mean."""

    value: float
    cluster: str
    group: str = ""


class Mean(NamedTuple):
    value: float
    variance: float
    # Kish's effective numbers: fewer than there are, when weights are unequal.
    values: float
    clusters: float


def numbered(names: Iterable[str]) -> "Array":
    """The same number for the same name, counted from 0."""
    import numpy

    numbers: dict[str, int] = {}
    return numpy.fromiter((numbers.setdefault(name, len(numbers)) for name in names), int)


def clustered_mean(values: Sequence[Value]) -> Mean:
    import numpy

    clusters, groups = numbered(each.cluster for each in values), numbered(each.group for each in values)
    return mean_of(numpy.array([each.value for each in values]), clusters, groups)


def mean_of(values: "Array", clusters: "Array", groups: "Array | None" = None) -> Mean:
    """The variance is the usual cluster-robust one (CR1). Groups are numbered without gaps."""
    import numpy

    groups = numpy.zeros_like(clusters) if groups is None else groups
    sizes = numpy.bincount(groups)
    means = numpy.bincount(groups, values) / sizes
    weights = 1 / (len(sizes) * sizes[groups])
    residuals = numpy.bincount(clusters, weights * (values - means[groups]))
    shares = numpy.bincount(clusters, weights)
    count = numpy.count_nonzero(shares)
    return Mean(
        value=float(means.mean()),
        variance=float((residuals**2).sum() * count / max(count - 1, 1)),
        values=float(len(sizes) ** 2 / (1 / sizes).sum()),
        clusters=float(1 / (shares**2).sum()),
    )


def _t(count: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(max(count - 1, 1), 1 - TAIL))


def proportion_limits(mean: Mean) -> tuple[float, float]:
    """Korn and Graubard's: Clopper-Pearson at the size of an independent sample that would be as precise."""
    size, spread = mean.clusters, mean.value * (1 - mean.value)
    if spread > 0:
        # Few clusters with the rarer outcome say little about how alike a cluster's answers are. To that
        # extent, assume the worst: that they all agree. Without this, 90% accuracy was covered too seldom.
        doubt = 1 / (1 + 5 * mean.clusters * min(mean.value, 1 - mean.value))
        variance = (1 - doubt) * mean.variance + doubt * spread / mean.clusters
        size = min(mean.values, spread / variance) * (_t(mean.values) / _t(mean.clusters)) ** 2
    return lower_limit(mean.value * size, size, TAIL), upper_limit(mean.value * size, size, TAIL)


def difference_limits(mean: Mean, p_value: float) -> tuple[float, float]:
    """They leave out zero exactly when the exact test, which gave `p_value`, is significant."""
    # As if one more cluster had gone each way, so that a few identical answers do not prove equality.
    margin = _t(mean.clusters) * math.sqrt(mean.variance + 2 / mean.clusters**2)
    size = abs(mean.value)
    near, far = size - margin, min(1, size + margin)
    if (near > 0) != (p_value < SIGNIFICANCE):
        # The t interval is approximate, so it gives way to Miettinen's test-based limit.
        observed, needed = (-NormalDist().inv_cdf(p / 2) for p in (p_value, SIGNIFICANCE))
        near = size * (1 - needed / observed) if observed else -1
    near = max(-1, near)
    return (near, far) if mean.value >= 0 else (-far, -near)


def sign_flip_p(totals: "Array") -> float:
    """Exact and two-sided, if each cluster's total is as likely to have the other sign.

    With one value in each cluster, this is McNemar's exact test.
    """
    import numpy
    from scipy.signal import fftconvolve
    from scipy.stats import binom

    # A mean of raters or languages is a fraction. Rounding treats both signs alike, so the test stays exact.
    scale = 1 if (totals == totals.round()).all() else 60
    steps = (totals * scale).round().astype(int).tolist()
    # The distribution of the sum of the totals that come out positive.
    chances = numpy.ones(1)
    for step, count in Counter(abs(step) for step in steps if step).items():
        spread = numpy.zeros(step * count + 1)
        spread[::step] = binom.pmf(numpy.arange(count + 1), count, 0.5)
        chances = fftconvolve(chances, spread)
    smaller_side = (sum(map(abs, steps)) - abs(sum(steps))) // 2
    # Below this, the sum is rounding noise.
    return min(1.0, max(1e-12, 2 * float(chances[: smaller_side + 1].sum())))
