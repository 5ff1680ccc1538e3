"""Means, intervals and tests for values that come in clusters."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from review.statistics.intervals import TAIL, lower_limit, upper_limit

Array = NDArray[Any]
SIGNIFICANCE = 0.05


class Mean(NamedTuple):
    value: float
    variance: float
    # Kish's effective numbers: fewer than there are, when weights are unequal.
    values: float
    clusters: float
    cluster_count: int = 0


def mean_of(values: Array, clusters: Array, groups: Array | None = None) -> Mean:
    """Every group weighs the same. The variance is the usual cluster-robust one (CR1)."""
    shares: Array
    residuals: Array
    if groups is None:
        value, effective = np.add.reduce(values, dtype=float) / len(values), float(len(values))
        shares = np.bincount(clusters) / effective
        residuals = np.bincount(clusters, values - value) / effective
    else:
        sizes = np.bincount(groups)
        present, means = sizes > 0, np.bincount(groups, values) / np.maximum(sizes, 1)
        weights = 1 / (present.sum() * sizes[groups])
        value, effective = means[present].mean(), float(present.sum() ** 2 / (1 / sizes[present]).sum())
        shares = np.bincount(clusters, weights)
        residuals = np.bincount(clusters, weights * (values - means[groups]))
    count = np.count_nonzero(shares)
    variance = np.square(residuals).sum() * count / max(count - 1, 1)
    return Mean(float(value), float(variance), effective, float(1 / np.square(shares).sum()), int(count))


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


def sign_flip_p(totals: Array) -> float:
    """Exact and two-sided, if each cluster's total is as likely to have the other sign.

    With one value in each cluster, this is McNemar's exact test.
    """
    totals = totals[totals != 0]
    # A mean of raters or languages is a fraction. Rounding treats both signs alike, so the test stays exact.
    steps = (totals * 60).round().astype(int)
    steps //= max(1, np.gcd.reduce(steps))
    smaller_side = (abs(steps).sum() - abs(steps.sum())) // 2
    # The distribution of the sum of the totals that come out positive.
    counts, size = np.bincount(abs(steps)), max(2, 1 << int(abs(steps).sum()).bit_length())
    spectrum = np.ones(size // 2 + 1, complex)
    for step in (np.flatnonzero(counts[1:]) + 1).tolist():
        spread = np.zeros(size)
        spread[: step * counts[step] + 1 : step] = _heads(counts[step])
        spectrum *= np.fft.rfft(spread)
    chances = np.fft.irfft(spectrum, size)
    # Below this, the sum is rounding noise.
    return min(1.0, max(1e-12, 2 * float(chances[: smaller_side + 1].sum())))


def _heads(tosses: int) -> Array:
    """The binomial distribution of a fair coin. `scipy.stats` would take a second to import."""
    from scipy.special import gammaln

    log_factorials = gammaln(np.arange(1, tosses + 2))
    log_ways = -log_factorials - log_factorials[::-1]
    ways = np.exp(log_ways - log_ways.max())
    return np.divide(ways, ways.sum())
