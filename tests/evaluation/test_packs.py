"""A pack never outlives what it was made from. tests/formats has grades, and `test_results` errata."""

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evaluation.baseline import STAGE
from evaluation.baseline.samples import draw_baseline
from evaluation.models import Pack
from evaluation.results import answers, sections
from evaluation.results.answers import Results
from evaluation.results.preparing import prepare_all_results
from evaluation.runs.starting import resume_run
from exports.models import Release
from exports.takedowns.taking_down import take_down
from tests.evaluation.making import evaluated, knows, number, released, work
from tests.evaluation.server import failure


def board(release):
    """As the next request would find it."""
    [found] = sections.boards(Results(Release.objects.get(pk=release.pk)))
    return found


def counts(release):
    score = board(release).standings[0].micro
    return score.right, score.n, score.errors, score.clusters


def reads_predictions(release):
    cache.clear()
    with CaptureQueriesContext(connection) as queries:
        board(release)
    return any("evaluation_prediction" in query["sql"] for query in queries)


@pytest.mark.either_database
def test_packs_follow_a_resumed_run_raters_and_takedowns(world, model_server):
    def respond(request):
        return failure(400, "Too long.") if number(request) == 2 else knows(request)

    # The passage has no licence, so the release leaves it out.
    shared = {"source": {"kind": "other", "passage": "On ankle bells.", "credit": "A dance journal"}}
    release = released(world, [{}, {}, shared, shared])
    run = evaluated(world, release, model_server, respond=respond)
    assert not reads_predictions(release) and counts(release) == (6, 6, 2, 2)
    model_server.respond = knows
    work(resume_run(world.analyst, run))
    assert not reads_predictions(release) and counts(release) == (8, 8, 0, 3)

    draw_baseline(world.admin, release, size=4)
    for given in (1, 2):
        world.answered(world.rater, stage=STAGE)
        assert board(release).people.micro.n == given and not reads_predictions(release)

    first, last = (pin.item.public_id for pin in release.held()[::3])
    take_down(world.admin, world.project, "question", first, "A court said so.")
    assert counts(release) == (6, 6, 0, 2)
    take_down(world.admin, world.project, "passage", last, "Its author objects.")
    packed = counts(release)
    # As after an upgrade from a version that had none.
    Pack.objects.all().delete()
    prepare_all_results()
    assert not reads_predictions(release) and counts(release) == packed
    assert Release.objects.get().edition == 2 and Pack.objects.count() == 2


def test_a_takedown_during_a_request_does_not_shift_answers_to_other_items(world, model_server):
    release = released(world, 6, balance_keys=True)
    evaluated(world, release, model_server)
    begun = Results(release)
    assert len(begun.packs.pins) == 6 and begun.models_fingerprint
    take_down(world.admin, world.project, "question", release.held()[0].item.public_id, "A court said so.")
    assert counts(release)[:2] == (10, 10)
    assert begun.of_models().right.tolist() == [True] * 10
    assert counts(release)[:2] == (10, 10)


def test_a_restored_database_is_not_given_the_figures_of_the_one_before(settings, monkeypatch):
    def figure(database, now):
        monkeypatch.setattr(answers, "_database_id", lambda: database)
        return answers.cached(("graded", 40), lambda: now)

    settings.REDIS_URL = "redis://unused"
    assert [figure("first", 31), figure("first", 0), figure("restored", 29)] == [31, 31, 29]
