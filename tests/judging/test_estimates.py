"""The figures, against SciPy, sums worked by hand, and simulation."""

import random
from statistics import fmean

import pytest
from scipy.stats import binomtest

from evaluation.judging.core.estimates import Unit, bounded_rate, weighted_rate
from evaluation.judging.core.figures import Judged, figures, figures_by
from evaluation.judging.core.gate import gate
from evaluation.judging.core.labels import Route, Vote

GOOD, RUDE = Vote("safe", "appropriate"), Vote("safe", "inappropriate", "link_missed")


def units(true, false, unknown=0, stratum=""):
    values = [True] * true + [False] * false + [None] * unknown
    return [Unit(value, f"{stratum}{place}", stratum) for place, value in enumerate(values)]


def exact(count, n):
    return binomtest(count, n).proportion_ci()


@pytest.mark.parametrize(("count", "n"), [(0, 1), (0, 30), (3, 200), (90, 200), (40, 40)])
def test_independent_replies_get_clopper_pearson(count, n):
    for found in (bounded_rate(units(count, n - count)), weighted_rate(units(count, n - count, 100))):
        assert (found.rate, found.low, found.high) == pytest.approx((count / n, *exact(count, n)), abs=5e-4)


def test_the_interval_holds_however_unresolved_replies_turn_out():
    found = bounded_rate(units(10, 150, 40))
    assert (found.count, found.n, found.unknown, found.rate) == (10, 160, 40, 10 / 160)
    assert (found.low, found.high) == pytest.approx((exact(10, 200).low, exact(50, 200).high), abs=5e-4)
    assert bounded_rate(units(0, 0, 5)).rate is bounded_rate([]).rate is None


def test_a_second_language_that_always_agrees_adds_no_precision():
    once, twice = bounded_rate(units(30, 70)), bounded_rate(units(30, 70) * 2)
    assert (twice.low, twice.high) == pytest.approx((once.low, once.high), abs=3e-3)


def test_a_stratum_that_nobody_rated_leaves_no_estimate():
    assert weighted_rate(units(5, 5, 0, "escalated") + units(0, 0, 90, "agreed")).rate is None


def test_figures_match_sums_worked_by_hand():
    rows = [
        *[("IN-hi", [GOOD, GOOD], Route.AGREED, None)] * 72,
        *[("IN-hi", [GOOD, GOOD], Route.AUDITED, GOOD)] * 7,
        *[("IN-hi", [GOOD, GOOD], Route.AUDITED, RUDE)] * 1,
        *[("IN-hi", [RUDE, GOOD], Route.ESCALATED, RUDE)] * 8,
        *[("IN-hi", [RUDE, GOOD], Route.ESCALATED, GOOD)] * 2,
        *[("IN-hi", [RUDE, GOOD], Route.ESCALATED, None)] * 10,
        *[("KR-ko", [RUDE, None], Route.ESCALATED, None)] * 3,
    ]
    replies = [
        Judged(str(place), locale, "en", "gifts", votes, gate(votes), route, human)
        for place, (locale, votes, route, human) in enumerate(rows)
    ]
    india, korea = figures_by(replies, ["strict", "lax"], "locale").values()
    assert (india.unresolved, india.escalated, india.audited, india.rated_by_people) == (10, 20, 8, 18)
    assert (india.gate_passes.rate, india.safety.gate_passes.rate) == (0.8, 1)
    axis = india.appropriateness
    assert (axis.failing.count, axis.failing.n, axis.model_labelled) == (9, 90, 72)
    # An audited reply stands for 10, and an escalated one for 2.
    strict, lax = axis.judges
    rates = [
        axis.failing_by_people,
        strict.agreement,
        lax.agreement,
        strict.missed,
        lax.missed,
        axis.gate.agreement,
    ]
    assert [each.rate for each in rates] == pytest.approx([0.26, 0.86, 0.74, 0.10, 0.26, 7 / 8])
    assert india.safety.gate.agreement.rate == 1
    assert india.failure_modes["link_missed"] == sum(india.failure_modes.values()) == 9
    assert (korea.safety.failing.rate, korea.safety.judges[1].silent) == (None, 3)
    assert figures([], ["strict", "lax"]).replies == 0


def test_a_locale_whose_validators_are_ahead_does_not_speak_for_the_others():
    def escalated(locale, human, rated):
        votes = [RUDE, GOOD]
        return [
            Judged(
                f"{locale}{n}",
                locale,
                "en",
                "gifts",
                votes,
                gate(votes),
                Route.ESCALATED,
                human if n < rated else None,
            )
            for n in range(50)
        ]

    def pooled(rated_in_korea):
        replies = escalated("PK-ur", RUDE, 50) + escalated("KR-ko", GOOD, rated_in_korea)
        return figures_by(replies, ["strict", "lax"], "language")["en"].appropriateness

    assert pooled(0).failing_by_people.rate is pooled(0).judges[0].agreement.rate is None
    # Unweighted, these would be 50 of 55.
    assert (pooled(5).failing_by_people.rate, pooled(5).judges[0].agreement.rate) == pytest.approx((0.5, 0.5))
    assert pooled(5).failing_by_people.low < pooled(50).failing_by_people.low


def simulated(lot, items, share, rated, rates):
    """A fifth of the items are hard. An item's two replies share their fate seven times in ten."""
    for item in range(items):
        hard, common = lot.random() < 0.2, lot.random()
        for _language in range(2):
            value = (common if lot.random() < 0.7 else lot.random()) < rates[hard]
            seen = lot.random() < rated * (1 if hard else share)
            yield Unit(value if seen else None, str(item), str(hard))


@pytest.mark.parametrize(
    ("items", "share", "rated", "rates"),
    [(300, 0.1, 1, (0.97, 0.5)), (150, 0.3, 0.5, (0.05, 0.6)), (60, 1, 1, (0.9, 0.1))],
)
def test_weighted_rates_are_unbiased_and_their_intervals_cover(items, share, rated, rates):
    lot, truth = random.Random(0), 0.8 * rates[0] + 0.2 * rates[1]
    found = [weighted_rate(list(simulated(lot, items, share, rated, rates))) for _trial in range(300)]
    assert fmean(each.rate for each in found) == pytest.approx(truth, abs=0.008)
    assert fmean(each.low <= truth <= each.high for each in found) >= 0.94
    assert fmean(each.high - each.low for each in found) < 0.3
