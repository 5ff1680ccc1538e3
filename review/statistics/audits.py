"""What can be said of a benchmark when part of it was reviewed in order of doubt, and the rest sampled."""

import math

from review.statistics.estimates import Stratum, estimate


def most_defects_left(rest: Stratum, confidence: float = 0.95) -> int:
    """An upper bound on the defects among those items of `rest` that its sample did not check."""
    if rest.sampled == rest.population:
        return 0
    in_all = math.floor(estimate([rest], confidence).upper_bound * rest.population)
    return min(in_all - rest.defective, rest.population - rest.sampled)


def defect_range(found: int, unknown: int, rest: Stratum) -> tuple[int, int]:
    """The fewest and the most defects in a group. It is certain without a sample, and 95% with one.

    `found` and `unknown` count the items outside `rest` that are defective, and that have no verdict.
    """
    fewest, most = rest.defective, rest.population - rest.sampled + rest.defective
    if 0 < rest.sampled < rest.population:
        interval = estimate([rest])
        fewest = max(fewest, math.ceil(interval.low * rest.population))
        most = min(most, math.floor(interval.high * rest.population))
    return found + fewest, found + unknown + most
