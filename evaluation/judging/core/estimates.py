"""Rates with 95% intervals. Replies to one item, in its two languages, count as one cluster."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evaluation.scores.clusters import Mean, proportion_limits
from review.statistics import korn_graubard
from review.statistics.intervals import TAIL


class Unit(NamedTuple):
    """One reply. `value` is None while it is not known."""

    value: bool | None
    cluster: str
    stratum: str = ""


@dataclass(frozen=True, slots=True)
class Rate:
    """`count` of the `n` known values are true, and `unknown` more values are not known."""

    count: int
    n: int
    unknown: int
    rate: float | None = None
    low: float | None = None
    high: float | None = None


def bounded_rate(units: Sequence[Unit]) -> Rate:
    """The rate among known values. Its interval holds however the unknown ones turn out.

    What is unresolved is what the judges found hard, so it cannot be taken to be like the rest.
    """
    count, n, unknown = _counts(units)
    if not n:
        return Rate(count, n, unknown)
    low, high = proportion_limits(_mean([(bool(unit.value), unit.cluster, 1) for unit in units]))
    if unknown:
        high = proportion_limits(_mean([(unit.value is not False, unit.cluster, 1) for unit in units]))[1]
    return Rate(count, n, unknown, count / n, min(low, count / n), max(high, count / n))


def weighted_rate(units: Sequence[Unit]) -> Rate:
    """Each known value weighs one over the chance of being known in its stratum.

    There is no rate while a stratum has no known value, since nothing then speaks for it.
    """
    known = [unit for unit in units if unit.value is not None]
    sizes, rated = (Counter(unit.stratum for unit in group) for group in (units, known))
    if not known or len(rated) < len(sizes):
        return Rate(*_counts(units))
    mean = _mean([(bool(u.value), u.cluster, sizes[u.stratum] / rated[u.stratum]) for u in known])
    true = Counter(unit.stratum for unit in known if unit.value)
    parts = [korn_graubard.Part(size / len(units), rated[name], true[name]) for name, size in sizes.items()]
    # The first allows for clusters, and the second for what a thinly rated stratum can hide.
    lows, highs = zip(proportion_limits(mean), korn_graubard.limits(parts, TAIL), strict=True)
    return Rate(*_counts(units), mean.value, min(lows), max(highs))


def _counts(units: Sequence[Unit]) -> tuple[int, int, int]:
    values = Counter(unit.value for unit in units)
    return values[True], values[True] + values[False], values[None]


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
