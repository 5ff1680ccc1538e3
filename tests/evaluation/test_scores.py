import random

import numpy
import pytest
from scipy import stats

from evaluation.protocol import Outcome, option_order
from evaluation.scores import (
    Answer,
    accuracy,
    accuracy_by,
    compare,
    control_scores,
    language_gap,
    leaderboards,
    position_bias,
    with_errata,
)
from evaluation.scores.clusters import mean_of, sign_flip_p
from tests.evaluation.items import answer, record


def marks(pattern, model="m", language="en", variant="plain", **fields):
    """One item for each character: 1 is right and 0 is wrong."""
    return [
        answer(record(n, **fields), 2 * int(mark), model, language, variant) for n, mark in enumerate(pattern)
    ]


def test_unparsed_and_refused_are_wrong_and_errors_are_left_out():
    others = [
        Answer("m", record(outcome), "en", Outcome(outcome)) for outcome in ("unparsed", "refused", "error")
    ]
    score = accuracy([*marks("110"), *others, *marks("111", variant="rotated-1")])
    assert (score.n, score.right, score.unparsed, score.refused, score.errors) == (5, 2, 1, 1, 1)
    assert (score.accuracy, score.chance) == (0.4, 0.25)
    assert accuracy(others[2:]).accuracy is None


def test_an_answer_cannot_hold_a_guess():
    with pytest.raises(ValueError, match="an option goes with"):
        Answer("m", record(), "en", Outcome.UNPARSED, 2)


def test_macro_weighs_groups_equally():
    rows = marks("1" * 9, dance="Bihu") + marks("0", language="hi")
    assert (accuracy(rows).accuracy, accuracy(rows, macro_over="language").accuracy) == (0.9, 0.5)
    scores = accuracy_by(rows, "continent", "dance")
    assert {key: score.n for key, score in scores.items()} == {("Asia", ""): 1, ("Asia", "Bihu"): 9}


@pytest.mark.parametrize("right", [0, 1, 123, 200])
def test_independent_items_get_the_exact_binomial_interval(right):
    score = accuracy(marks("1" * right + "0" * (200 - right)))
    assert (score.low, score.high) == pytest.approx(stats.binomtest(right, 200).proportion_ci(), abs=5e-4)


def test_asking_in_a_second_language_does_not_narrow_the_interval():
    once = marks("110" * 30)
    single, double = accuracy(once), accuracy(once + marks("110" * 30, language="hi"))
    assert (double.n, double.low, double.high) == pytest.approx((180, single.low, single.high), abs=2e-3)


def test_one_source_proves_little():
    score = accuracy(marks("1" * 40 + "0" * 10, source="s"))
    assert score.low < 0.05 and score.high > 0.99


def test_the_variance_matches_statsmodels():
    from statsmodels.regression.linear_model import OLS

    generator = numpy.random.default_rng(1)
    clusters, groups = generator.integers(0, 30, 400), generator.choice(3, 400, p=[0.7, 0.2, 0.1])
    values = (generator.random(400) < generator.random(30)[clusters]).astype(float)
    micro = OLS(values, numpy.ones(400)).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    ours = mean_of(values, clusters)
    assert (ours.value, ours.variance) == pytest.approx((micro.params[0], micro.bse[0] ** 2))
    options = {"groups": clusters, "use_correction": False}
    macro = OLS(values, numpy.eye(3)[groups]).fit(cov_type="cluster", cov_kwds=options).t_test([1 / 3] * 3)
    ours = mean_of(values, clusters, groups)
    assert (ours.value, ours.variance) == pytest.approx((macro.effect.item(), macro.sd.item() ** 2 * 30 / 29))


def simulated(generator, sources, rate, models=("m",)):
    """Sources differ in size and, for each model, in difficulty. The two languages mostly agree."""
    rows = []
    for source in range(sources):
        items = [
            record(f"{source}-{n}", source=str(source)) for n in range(generator.choice([1, 1, 2, 3, 10]))
        ]
        for model in models:
            ease = generator.betavariate(2 * rate, 2 * (1 - rate))
            for item in items:
                english = generator.random() < ease
                native = english if generator.random() < 0.7 else generator.random() < ease
                rows += [answer(item, 2 * english, model), answer(item, 2 * native, model, "hi")]
    return rows


@pytest.mark.parametrize(("sources", "rate"), [(10, 0.6), (40, 0.6), (40, 0.9)])
def test_intervals_cover_the_truth_where_naive_ones_do_not(sources, rate):
    generator = random.Random(sources)
    scores = [accuracy(simulated(generator, sources, rate)) for _ in range(400)]
    ours = numpy.mean([score.low <= rate <= score.high for score in scores])
    naive = numpy.mean([abs(s.accuracy - rate) <= 1.96 * (rate * (1 - rate) / s.n) ** 0.5 for s in scores])
    assert naive < 0.8
    assert ours >= 0.94
    # Covering by being very wide would be no use.
    needed = 2 * 1.96 * numpy.std([score.accuracy for score in scores])
    assert numpy.mean([score.high - score.low for score in scores]) < 1.6 * needed


def test_equal_models_are_seldom_called_different():
    generator = random.Random(0)
    found = [compare(simulated(generator, 25, 0.6, "ab"), "a", "b") for _ in range(300)]
    assert 0.02 <= numpy.mean([each.significant for each in found]) <= 0.07
    assert numpy.mean([each.low <= 0 <= each.high for each in found]) >= 0.93


@pytest.mark.parametrize("sources", [6, 12, 25])
def test_the_interval_agrees_with_the_test_and_covers_the_true_lead(sources):
    generator, found = random.Random(sources), []
    for _ in range(200):
        rows = []
        for source in range(sources):
            items = [
                record(f"{source}-{n}", source=str(source)) for n in range(generator.choice([1, 1, 2, 8]))
            ]
            for model, rate in (("a", 0.7), ("b", 0.4)):
                ease = generator.betavariate(2 * rate, 2 * (1 - rate))
                rows += [answer(item, 2 * (generator.random() < ease), model) for item in items]
        test, mirrored = compare(rows, "a", "b"), compare(rows, "b", "a")
        assert test.significant == (not test.low <= 0 <= test.high)
        assert -1 <= test.low <= test.difference <= test.high <= 1
        assert (mirrored.low, mirrored.high) == pytest.approx((-test.high, -test.low))
        found.append(test)
    assert numpy.mean([each.low <= 0.3 <= each.high for each in found]) >= 0.93


@pytest.mark.parametrize(("wins", "tied_on_one_source", "better"), [(6, 15, True), (5, 0, False)])
def test_the_exact_test_decides_where_a_t_interval_would_differ(wins, tied_on_one_source, better):
    tied = [record(f"tied-{n}", source="one") for n in range(tied_on_one_source)]
    rows = marks("1" * wins, "a") + marks("0" * wins, "b")
    test = compare(rows + [answer(item, 2, model) for item in tied for model in "ab"], "a", "b")
    assert (test.p_value, test.significant, test.low > 0) == (pytest.approx(2 / 2**wins), better, better)


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (5, 0), (6, 0), (12, 25), (104, 100)])
def test_on_independent_items_the_paired_test_is_mcnemars(wins, losses):
    from statsmodels.stats.contingency_tables import mcnemar

    rows = marks("1" * wins + "0" * losses + "10", "a") + marks("0" * wins + "1" * losses + "101", "b")
    found = compare(rows, "a", "b")
    assert found.p_value == pytest.approx(mcnemar([[1, wins], [losses, 1]]).pvalue)
    assert (found.n, found.difference) == (wins + losses + 2, pytest.approx((wins - losses) / found.n))


@pytest.mark.parametrize("totals", [[3, -1, 4, 0, 2, 2, -2, 5, 1], [0.5, 1 / 3, -0.25, 2, 1, 0.75]])
def test_the_clustered_test_matches_scipys_permutation_test(totals):
    expected = stats.permutation_test([totals], numpy.sum, permutation_type="samples").pvalue
    assert sign_flip_p(numpy.array(totals)) == pytest.approx(expected)


def test_a_narrow_lead_is_not_a_win_and_modalities_are_ranked_apart():
    rows = marks("1" * 617 + "0" * 383, "a") + marks("0" * 100 + "1" * 613 + "0" * 287, "b")
    rows += [*marks("1" * 300 + "0" * 700, "c"), answer(record("i", image="red"), 2, "c")]
    boards = leaderboards(rows)
    assert [(row.model, row.lead and row.lead.significant) for row in boards["text"]] == [
        *(("a", False), ("b", True), ("c", None))
    ]
    assert [(row.model, row.micro.n) for row in boards["image"]] == [("c", 1)]
    assert compare(rows, "a", "absent") is None


def test_the_language_gap_uses_only_items_asked_in_both():
    rows = marks("1110" + "0000") + marks("1000", language="hi")
    rows += [Answer("m", record("u"), language, Outcome.UNPARSED) for language in ("en", "hi")]
    found = language_gap(rows)
    assert (found.gap.n, found.gap.first, found.gap.second, found.agreement) == (5, 0.6, 0.2, 0.4)
    assert language_gap(rows, "hi") == found
    assert language_gap(rows, "fr") is None


def test_errata_rescore_without_touching_the_answers():
    rows = marks("1001")
    score = accuracy(with_errata(rows, {"1": 0, "2": None}))
    assert (score.right, score.n, accuracy(rows).right) == (3, 3, 2)


def test_position_bias_tells_a_habit_from_knowledge():
    variants = ["plain", "rotated-1", "rotated-2", "rotated-3"]
    items = [record(n, key=n % 3) for n in range(6)]
    always_b = [answer(item, option_order(v, 4)[1], variant=v) for item in items for v in variants]
    habit = position_bias([*always_b, answer(record("asked once"), 2)])
    assert (habit.n, habit.picked, habit.bias, habit.consistent) == (6, [0, 1, 0, 0], 0.75, 0)
    assert [score.accuracy for score in habit.by_key_position] == [0, 1, 0, 0]
    knows = position_bias([answer(item, item.answer_index, variant=v) for item in items for v in variants])
    assert (knows.bias, knows.consistent, knows.always_right) == (0, 1, 1)
    assert position_bias(marks("11")) is None


def test_controls_are_set_against_chance_and_the_plain_answers():
    rows = (
        marks("1" * 40) + marks("1000" * 10, variant="no-image") + marks("1110" * 10, variant="no-question")
    )
    found = {name: (each.above_chance, each.drop.difference) for name, each in control_scores(rows).items()}
    assert found == {"no-image": (False, 0.75), "no-question": (True, 0.25)}
