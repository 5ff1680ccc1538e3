"""Means, intervals and tests for values that come in clusters."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

from review.statistics.intervals import TAIL, lower_limit, upper_limit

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


def clustered_mean(values: Sequence[Value]) -> Mean:
    """The variance is the usual cluster-robust one (CR1)."""
    sizes = Counter(each.group for each in values)
    sums: dict[str, float] = defaultdict(float)
    for each in values:
        sums[each.group] += each.value
    means = {group: sums[group] / size for group, size in sizes.items()}
    residuals: dict[str, float] = defaultdict(float)
    weights: dict[str, float] = defaultdict(float)
    for value, cluster, group in values:
        weight = 1 / (len(sizes) * sizes[group])
        residuals[cluster] += weight * (value - means[group])
        weights[cluster] += weight
    count = len(weights)
    return Mean(
        value=sum(means.values()) / len(means),
        variance=sum(residual**2 for residual in residuals.values()) * count / max(count - 1, 1),
        values=len(sizes) ** 2 / sum(1 / size for size in sizes.values()),
        clusters=1 / sum(weight**2 for weight in weights.values()),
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


def sign_flip_p(values: Sequence[Value]) -> float:
    """Exact and two-sided, if each cluster's total is as likely to have the other sign.

    With one value in each cluster, this is McNemar's exact test.
    """
    import numpy
    from scipy.signal import fftconvolve
    from scipy.stats import binom

    totals: dict[str, float] = defaultdict(float)
    for each in values:
        totals[each.cluster] += each.value
    # Several raters' mean is a fraction. Rounding treats both signs alike, so the test stays exact.
    scale = 1 if all(total.is_integer() for total in totals.values()) else 60
    steps = [round(total * scale) for total in totals.values()]
    # The distribution of the sum of the totals that come out positive.
    chances = numpy.ones(1)
    for step, count in Counter(abs(step) for step in steps if step).items():
        spread = numpy.zeros(step * count + 1)
        spread[::step] = binom.pmf(numpy.arange(count + 1), count, 0.5)
        chances = fftconvolve(chances, spread)
    smaller_side = (sum(map(abs, steps)) - abs(sum(steps))) // 2
    # Below this, the sum is rounding noise.
    return min(1.0, max(1e-12, 2 * float(chances[: smaller_side + 1].sum())))
