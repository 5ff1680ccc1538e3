"""Rates with 95% intervals. Replies to one item, in its two languages, count as one cluster."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evaluation.scores.clusters import Mean, proportion_limits
from review.statistics import korn_graubard
from review.statistics.intervals import TAIL


class Unit(NamedTuple):
    """One reply. `value` is None while it is not known. `weight` is relative to its stratum's others."""

    value: bool | None
    cluster: str
    stratum: str = ""
    weight: float = 1


@dataclass(frozen=True, slots=True)
class WeightedRate:
    """`count` of the `n` known values are true, and `unknown` more values are not known."""

    count: int
    n: int
    unknown: int
    rate: float | None = None
    low: float | None = None
    high: float | None = None


def bounded_rate(units: Sequence[Unit]) -> WeightedRate:
    """The rate among known values. Its interval holds however the unknown ones turn out.

    What is unresolved is what the judges found hard, so it cannot be taken to be like the rest.
    """
    values = Counter(unit.value for unit in units)
    count, n, unknown = values[True], values[True] + values[False], values[None]
    if not n:
        return WeightedRate(count, n, unknown)
    low, high = proportion_limits(_mean([(bool(unit.value), unit.cluster, 1) for unit in units]))
    if unknown:
        high = proportion_limits(_mean([(unit.value is not False, unit.cluster, 1) for unit in units]))[1]
    return WeightedRate(count, n, unknown, count / n, min(low, count / n), max(high, count / n))


def weighted_rate(units: Sequence[Unit], unrated: Counter[str] | None = None) -> WeightedRate:
    """Each known value weighs one over the chance of being known in its stratum.

    There is no rate while a stratum has no known value, since nothing then speaks for it.
    `unrated` counts further unknown values by stratum.
    """
    known = [unit for unit in units if unit.value is not None]
    sizes = Counter(unit.stratum for unit in units) + (unrated or Counter())
    rated = Counter((unit.stratum, unit.weight) for unit in known)
    true = Counter((unit.stratum, unit.weight) for unit in known if unit.value)
    counts = true.total(), len(known), sizes.total() - len(known)
    sums: dict[str, float] = defaultdict(float)
    for (stratum, weight), count in rated.items():
        sums[stratum] += weight * count
    if not known or len(sums) < len(sizes):
        return WeightedRate(*counts)
    weights = {(stratum, weight): weight * sizes[stratum] / sums[stratum] for stratum, weight in rated}
    mean = _mean([(bool(unit.value), unit.cluster, weights[unit.stratum, unit.weight]) for unit in known])
    parts = [korn_graubard.Part(weights[key] * n / sizes.total(), n, true[key]) for key, n in rated.items()]
    # The first allows for clusters, and the second for what a thinly rated stratum can hide.
    lows, highs = zip(proportion_limits(mean), korn_graubard.limits(parts, TAIL), strict=True)
    return WeightedRate(*counts, mean.value, min(lows), max(highs))


def _mean(rows: Sequence[tuple[bool, str, float]]) -> Mean:
    """Hájek's mean of (value, cluster, weight), with its cluster-robust variance."""
    total = sum(weight for _value, _cluster, weight in rows)
    mean = sum(weight for value, _cluster, weight in rows if value) / total
    residuals: dict[str, float] = defaultdict(float)
    shares: dict[str, float] = defaultdict(float)
    for value, cluster, weight in rows:
        residuals[cluster] += weight * (value - mean) / total
        shares[cluster] += weight / total
    return Mean(
        value=mean,
        variance=sum(each**2 for each in residuals.values()) * len(shares) / max(len(shares) - 1, 1),
        values=total**2 / sum(weight**2 for _value, _cluster, weight in rows),
        clusters=1 / sum(share**2 for share in shares.values()),
    )
