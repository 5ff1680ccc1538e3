import pytest
from scipy.stats import hypergeom

from review.statistics import Stratum, defect_range, most_defects_left
from tests.statistics import simulation

RUNS = 300
# 95%, less two standard errors of a share measured on RUNS runs.
FLOOR = 0.95 - 2 * (0.95 * 0.05 / RUNS) ** 0.5


@pytest.mark.parametrize("name", simulation.BATCHES)
def test_interval_and_bound_cover_the_planted_rate(name):
    assert min(simulation.sample_coverage(simulation.BATCHES[name], RUNS)) >= FLOOR


def test_unequal_strata_are_covered_at_every_pair_of_rates():
    assert min(simulation.worst_coverage((900, 100), 30, highest_rate=0.25)) >= 0.95
    # The bound falls a little short where a whole stratum is defective: see docs/statistics.md.
    assert min(simulation.worst_coverage((900, 100), 30)) >= 0.94


def test_textbook_limits_fail_the_same_test():
    assert max(simulation.worst_coverage((900, 100), 30, simulation.textbook_limits)) < 0.9


@pytest.mark.parametrize("name", ["30 items, 90% approved", "30 items, even verdicts"])
def test_agreement_intervals_cover_the_planted_agreement(name):
    assert min(simulation.agreement_coverage(simulation.PANELS[name], RUNS)) >= FLOOR


def test_an_audits_bound_and_range_cover_the_planted_defects():
    audit = simulation.AUDITS["400 items, 10% defective, a tenth reviewed"]
    assert min(simulation.audit_coverage(audit, RUNS)) >= FLOOR


@pytest.mark.parametrize(("items", "checks"), [(20, 19), (200, 153), (600, 20)])
def test_an_audits_bound_holds_for_every_number_of_defects(items, checks):
    found = range(checks + 1)
    bounds = [hits + most_defects_left(Stratum(items, checks, hits)) for hits in found]
    chances = hypergeom.pmf([found], items, [[defects] for defects in range(items + 1)], checks)
    assert (
        min(row[[bound >= defects for bound in bounds]].sum() for defects, row in enumerate(chances)) >= 0.95
    )


def test_an_audits_limits_at_known_values():
    # No defect in 59 bounds the rate at 4.95%.
    assert most_defects_left(Stratum(1000, 59, 0)) == 49
    assert most_defects_left(Stratum(1000, 59, 2)) == 102 - 2
    assert most_defects_left(Stratum(40, 40, 7)) == 0
    assert defect_range(5, 1, Stratum(100, 0)) == (5, 106)
    assert defect_range(5, 0, Stratum(10, 10, 2)) == (7, 7)
