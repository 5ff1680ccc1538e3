"""How often the intervals hold a planted truth. Run as a module, it prints the tables in the docs."""

from itertools import product
from typing import NamedTuple

import numpy
from scipy.stats import hypergeom

from review.statistics import (
    Stratum,
    cohen_kappa,
    defect_range,
    draw,
    estimate,
    korn_graubard,
    krippendorff_alpha,
    most_defects_left,
)


class Batch(NamedTuple):
    strata: list[tuple[int, int]]  # items and planted defects
    size: int
    allocation: str


BATCHES = {
    "one stratum": Batch([(1000, 50)], 59, "proportional"),
    "twelve strata, defects in two": Batch([(80, 25)] * 2 + [(80, 0)] * 10, 59, "proportional"),
    "quotas of 1.5": Batch([(40, 4)] * 12 + [(40, 0)] * 12, 36, "proportional"),
    "five one-item strata": Batch([(1000, 55)] + [(1, 0)] * 5, 59, "proportional"),
    "thirty small strata": Batch([(700, 35)] + [(10, 1)] * 30, 80, "proportional"),
    "equal, defects spread": Batch([(800, 40), (100, 5), (100, 5)], 90, "equal"),
    "equal, defects in the thinly sampled": Batch([(800, 56), (100, 0), (100, 0)], 90, "equal"),
    "equal, defects in the densely sampled": Batch([(800, 0), (100, 25), (100, 25)], 90, "equal"),
    "equal, defects in both": Batch([(800, 80), (100, 10), (100, 30)], 90, "equal"),
    "equal, one stratum checked whole": Batch([(700, 49), (280, 6), (20, 5)], 90, "equal"),
}

# Each rater copies the true verdict with probability sqrt(agreement), and otherwise draws afresh.
PANELS = {
    "30 items, even verdicts": (30, [0.5, 0.5], 0.6),
    "30 items, 90% approved": (30, [0.9, 0.07, 0.03], 0.6),
    "30 items, near-perfect agreement": (30, [0.8, 0.2], 0.95),
    "100 items, chance agreement": (100, [0.9, 0.1], 0.0),
    "300 items, 90% approved": (300, [0.9, 0.07, 0.03], 0.6),
}

# Items, planted defects, the share that is reviewed in order of doubt, and the size of the spot check.
AUDITS = {
    "2,000 items, 12% defective, a fifth reviewed": (2000, 240, 0.2, 153),
    "2,000 items, 2% defective, a fifth reviewed": (2000, 40, 0.2, 153),
    "5,000 items, 30% defective, a twentieth reviewed": (5000, 1500, 0.05, 153),
    "400 items, 10% defective, a tenth reviewed": (400, 40, 0.1, 153),
}


def sample_coverage(batch, runs):
    """The shares of runs in which the interval, and the one-sided bound, held the planted rate."""
    population = {str(h): [f"{h}-{i}" for i in range(items)] for h, (items, _) in enumerate(batch.strata)}
    planted = {f"{h}-{i}" for h, (_, defects) in enumerate(batch.strata) for i in range(defects)}
    truth = len(planted) / sum(items for items, _ in batch.strata)
    inside = below = 0
    for run in range(runs):
        drawn = draw(population, batch.size, f"run {run}", batch.allocation).strata
        strata = [Stratum(len(population[h]), len(ids), len(planted & set(ids))) for h, ids in drawn.items()]
        result = estimate(strata, allocation=batch.allocation)
        inside += result.low <= truth <= result.high
        below += truth <= result.upper_bound
    return inside / runs, below / runs


def audit_coverage(audit, runs):
    """How often the bound held the defects that were left, and the range those that there were at first."""
    items, planted, share, size = audit
    random = numpy.random.RandomState(1)
    below = inside = 0
    for run in range(runs):
        order = numpy.argsort(-(random.randn(items) + 1.5 * (numpy.arange(items) < planted)))
        # The reviewers stop when it looks good to: past their share, at ten sound items in a row.
        ends = range(int(items * share), items - size)
        reviewed = next((end for end in ends if order[end - 10 : end].min() >= planted), ends.stop)
        found, left = int((order[:reviewed] < planted).sum()), order[reviewed:].tolist()
        drawn = draw({"": list(map(str, left))}, size, f"run {run}", "proportional").order
        rest = Stratum(len(left), size, sum(int(item) < planted for item in drawn))
        below += planted - found - rest.defective <= most_defects_left(rest)
        fewest, most = defect_range(found, 0, rest)
        inside += fewest <= planted <= most
    return below / runs, inside / runs


def our_limits(strata):
    result = estimate(strata, allocation="equal")
    return result.low, result.high, result.upper_bound


def textbook_limits(strata):
    """Korn-Graubard unwidened, with the number of checks standing in when there are no defects."""
    if not any(stratum.defective for stratum in strata):
        checks = sum(stratum.sampled for stratum in strata)
        return 0, 1 - 0.025 ** (1 / checks), 1 - 0.05 ** (1 / checks)
    total = sum(stratum.population for stratum in strata)
    parts = [korn_graubard.Part(s.population / total, s.sampled, s.defective) for s in strata]
    return *korn_graubard.plain_limits(parts, 0.025), korn_graubard.plain_limits(parts, 0.05)[1]


def worst_coverage(populations, checks, limits=our_limits, highest_rate=1):
    """The lowest exact coverage of two strata, over every pair of defect rates in steps of 1%."""
    found = numpy.arange(checks + 1)
    outcomes = [
        [Stratum(populations[0], checks, a), Stratum(populations[1], checks, b)]
        for a, b in product(range(checks + 1), repeat=2)
    ]
    low, high, bound = numpy.array([limits(strata) for strata in outcomes]).T
    options = [
        [
            (defects, hypergeom.pmf(found, items, defects, checks))
            for defects in range(0, items + 1, items // 100)
        ]
        for items in populations
    ]
    inside = below = 1.0
    for (first, first_chances), (second, second_chances) in product(*options):
        truth = (first + second) / sum(populations)
        if truth > highest_rate:
            continue
        chances = numpy.outer(first_chances, second_chances).ravel()
        inside = min(inside, chances[(low <= truth) & (truth <= high)].sum())
        below = min(below, chances[truth <= bound].sum())
    return inside, below


def agreement_coverage(panel, runs):
    """Kappa from two raters; alpha from three, of whom the third misses half the items."""
    items, shares, truth = panel
    random = numpy.random.RandomState(1)
    held = {cohen_kappa: [], krippendorff_alpha: []}
    for _ in range(runs):
        verdicts = random.choice(len(shares), (items, 4), p=shares)
        rows = numpy.where(random.rand(items, 3) < truth**0.5, verdicts[:, :1], verdicts[:, 1:]).tolist()
        pairs = [row[:2] for row in rows]
        for measure, units in ((cohen_kappa, pairs), (krippendorff_alpha, pairs[::2] + rows[1::2])):
            result = measure(units)
            if result.value is not None:
                held[measure].append(result.low <= truth <= result.high)
    return tuple(numpy.mean(hits) for hits in held.values())


def show(name, shares):
    print(f"| {name} |", " | ".join(f"{share:.1%}" for share in shares), "|")


if __name__ == "__main__":
    for name, batch in BATCHES.items():
        show(name, sample_coverage(batch, 2000))
    for design in (((900, 100), 30), ((9900, 100), 30), ((6000, 3000), 60), ((5100, 4900), 60)):
        ours = *worst_coverage(*design, highest_rate=0.25), *worst_coverage(*design)
        show(design, (*ours, *worst_coverage(*design, textbook_limits)))
    for name, panel in PANELS.items():
        show(name, agreement_coverage(panel, 1000))
    for name, audit in AUDITS.items():
        show(name, audit_coverage(audit, 2000))
