import numpy as np
import pytest

from evaluation.audit.core.ranking import Ranking
from evaluation.audit.core.signals import Questions, Reason, Votes, find_signals
from evaluation.protocol import NO_IMAGE, NO_QUESTION, PLAIN

COUNT = 200
KEY = np.arange(COUNT) % 4
WRONG = (KEY + 1) % 4


def signals(*sheets, family=None, finding=(), image=(), **controls):
    """A sheet is one model's options: an array, or an array for each language."""

    def votes(sheets):
        rows = [
            (item, model, language, option)
            for model, sheet in enumerate(sheets)
            for language, options in enumerate(np.atleast_2d(sheet))
            for item, option in enumerate(options)
            if option >= 0
        ]
        return Votes(*np.array(rows, np.intp).reshape(-1, 4).T)

    items = np.arange(COUNT)
    family = items if family is None else family
    questions = Questions(KEY, np.full(COUNT, 4), np.isin(items, image), np.isin(items, finding), family)
    return find_signals(questions, {PLAIN: votes(sheets)} | {k: votes(v) for k, v in controls.items()})


def wrong_on(*items):
    return np.where(np.isin(np.arange(COUNT), items), WRONG, KEY)


def guesses(seed):
    return np.random.default_rng(seed).integers(0, 4, COUNT)


@pytest.mark.parametrize("models", [2, 30])
def test_agreement_on_a_wrong_option_comes_before_a_split(models):
    found = signals(*[wrong_on(50, 9)] * (models // 2), *[wrong_on(50)] * (models // 2))
    doubt = Ranking(found, {}).after({})
    assert doubt.order(2).tolist() == [50, 9]
    assert (doubt.reasons(50), doubt.reasons(9), found.rival[50]) == ([Reason.AGREED_WRONG], [], WRONG[50])


def test_models_at_chance_change_nothing():
    able = [wrong_on(50, 9), wrong_on(50)]
    crowd = signals(*able, *map(guesses, range(28)), np.zeros(COUNT, int))
    assert crowd.has_say.tolist() == [True] * 2 + [False] * 29
    assert np.array_equal(Ranking(crowd, {}).after({}).odds, Ranking(signals(*able), {}).after({}).odds)


def test_a_model_that_guesses_in_one_language_shows_no_flips_there():
    found = signals(*[np.stack([KEY, guesses(seed)]) for seed in range(3)])
    assert found.shares[Reason.LANGUAGE_FLIP].max() < 0.5


def test_a_flip_names_the_language_and_in_a_family_the_member():
    family = np.arange(COUNT)
    family[24] = 20
    found = signals(*[np.stack([wrong_on(24), wrong_on(7, 24)])] * 3, family=family)
    doubt = Ranking(found, {}).after({})
    assert (doubt.reasons(7), found.weakest_language[7]) == ([Reason.LANGUAGE_FLIP], 1)
    assert Reason.LANGUAGE_FLIP in doubt.reasons(24)
    assert doubt.reasons(20) == []


def test_controls_and_findings_rank_below_a_wrong_key():
    only = [np.where(np.arange(COUNT) == item, KEY, WRONG) for item in (3, 4)]
    controls = {NO_QUESTION: [only[0]] * 3, NO_IMAGE: [only[1]] * 3}
    doubt = Ranking(signals(*[wrong_on(50)] * 3, finding=[2], image=[4], **controls), {}).after({})
    assert doubt.order(4).tolist() == [50, 4, 3, 2]
    assert [doubt.reasons(item) for item in (4, 3, 2)] == [
        [Reason.SOLVED_WITHOUT_IMAGE],
        [Reason.SOLVED_WITHOUT_QUESTION],
        [Reason.CHECK_FINDING],
    ]


def test_verdicts_teach_it_a_bad_author_whom_the_models_miss():
    authors = [f"author-{item % 5}" for item in range(COUNT)]
    doubt = Ranking(signals(KEY, KEY), {"author": authors}).after({item: item % 5 == 3 for item in range(20)})
    assert {authors[item] for item in doubt.order(36)} == {"author-3"}
    (group,) = doubt.bad_groups(23)
    assert (group.value, group.reviewed, group.defects, doubt.bad_groups(24)) == ("author-3", 4, 4, [])


def test_votes_alone_raise_the_rest_of_a_group_and_a_twin_axis_counts_once():
    found, tag = signals(*[wrong_on(*range(180, 192))] * 3), [str(item // 20) for item in range(COUNT)]
    doubt = Ranking(found, {"tag": tag}).after({})
    assert sorted(doubt.order(20)) == list(range(180, 200))
    assert np.array_equal(doubt.odds, Ranking(found, {"tag": tag, "import": tag[::-1]}).after({}).odds)


def test_a_signal_that_keeps_proving_false_loses_weight():
    ranking = Ranking(signals(*[wrong_on(*range(60))] * 3), {})
    assert ranking.after(dict.fromkeys(range(50), False)).odds[55] < ranking.after({}).odds[55] / 2


@pytest.mark.parametrize("seed", range(5))
def test_every_item_without_a_verdict_is_ranked_once(seed):
    rng = np.random.default_rng(seed)
    sheets = [np.where(rng.random(COUNT) < 0.7, KEY, rng.integers(-1, 4, COUNT)) for _ in range(seed)]
    groups = {str(size): rng.integers(0, size, COUNT).astype(str) for size in (1, 3, 150)}
    verdicts = {int(item): rng.random() < seed / 4 for item in rng.permutation(COUNT)[: 45 * seed]}
    doubt = Ranking(signals(*sheets), groups).after(verdicts)
    order = doubt.order().tolist()
    assert sorted(order) == sorted(set(range(COUNT)) - set(verdicts))
    assert doubt.order(30).tolist() == order[:30]
    assert np.isfinite(doubt.odds).all()
