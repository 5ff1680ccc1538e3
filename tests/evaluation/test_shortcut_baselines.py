"""Baselines that need no model."""

import json
from collections import Counter

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from annotation.core.records import Record, Wording
from evaluation.audit.doubts import Doubts
from evaluation.endpoints import named_endpoints, offer_model
from evaluation.models import Run
from evaluation.protocol import Control, ask, questions_for
from evaluation.providers import Options, open_provider
from evaluation.providers.specs import BASELINES
from evaluation.runs.starting import resume_run
from tests.evaluation.making import PICTURED, release_url, released, start, work


def item(question, options, id="1"):
    return Record(id=id, language="en", english=Wording(question=question, options=options), answer_index=0)


def chosen(name, records, controls=()):
    questions = questions_for(records, images=True, controls=controls)
    return {each.question.key: each.option for each in ask(open_provider(f"baseline:{name}"), questions)}


@pytest.mark.parametrize(
    ("name", "question", "options", "expected"),
    [
        ("longest", "Which?", ["Drum", "Ankle bells", "Fan"], 1),
        ("overlap", "Which bells do dancers wear?", ["A very large drum", "Fan", "Ankle bells"], 2),
        ("overlap", "扇子舞用什么道具？", ["长绸", "扇子", "鼓"], 1),
    ],
)
def test_a_rule_follows_its_option_through_every_rotation(name, question, options, expected):
    assert list(chosen(name, [item(question, options)], [Control.ROTATE]).values()) == [expected] * 3


def test_first_takes_whatever_is_shown_first_even_if_the_options_are_letters():
    assert sorted(chosen("first", [item("Which?", ["C", "A", "B"])], [Control.ROTATE]).values()) == [0, 1, 2]
    assert list(chosen("first", [item("Which?", ["C", "A", "B"])]).values()) == [0]


@pytest.mark.parametrize("name", ["random", "longest", "overlap"])
def test_draws_and_ties_favour_no_position_and_repeat_in_any_order(name):
    records = [item("Which?", ["one", "two", "six", "ten"], str(n)) for n in range(400)]
    first = chosen(name, records)
    counts = Counter(first.values())
    assert all(70 < counts[position] < 130 for position in range(4))
    assert chosen(name, records[::-3]).items() <= first.items()


def test_overlap_sees_neither_a_hidden_question_nor_the_words_in_its_place():
    records = [item("Which bells?", ["bells", "question", "fan"], str(n)) for n in range(30)]
    found = chosen("overlap", records, [Control.HIDE_QUESTION])
    assert {option for key, option in found.items() if key[2] == "no-question"} == {0, 1, 2}


def test_the_command_scores_a_baseline_on_text_and_pictures(world, tmp_path):
    release = released(world, [{}, {}, {}, PICTURED], pictures=["a.png"], balance_keys=True)
    call = ("evaluate", "--project", "dance", "--release", "v1", "--output", str(tmp_path), "--model")
    call_command(*call, "baseline:first")
    results = json.loads((tmp_path / "results.json").read_text())
    at_first = sum(pin.record["answer_index"] == 0 for pin in release.held())
    assert (results["n"], results["right"]) == (8, 2 * at_first)
    assert set(results["modalities"]) == {"text", "image"}
    with pytest.raises(CommandError, match="Write one of baseline:first"):
        call_command(*call, "baseline:shortest")


def test_the_api_runs_every_baseline_once_with_no_model_on_offer(world):
    release, api = released(world), world.api(world.analyst)
    for _twice in range(2):
        assert api.post(release_url(release, "runs/"), {"models": list(BASELINES)}).status_code == 202
    work(Run.objects.first())
    [board] = api.get(release_url(release, "results/")).json()["boards"]
    rows = [(row["model"], row["micro"]["n"]) for row in board["standings"]]
    assert sorted(rows) == [(spec, 8) for spec in BASELINES]


def test_a_capped_baseline_continues_from_the_browser(world):
    run = work(start(world, released(world), "baseline:random", cap=3))
    assert (run.state, run.done) == ("stopped", 3)
    assert "Continue the run" in world.browser(world.analyst).get(f"/runs/{run.pk}/").text
    run = work(resume_run(world.analyst, run, 100))
    assert (run.state, run.done) == ("done", 8)


def test_baselines_that_beat_chance_cast_no_doubt(world):
    rows = [
        {"options_en": ["The ankle bells", "Drum", "Fan", "Mask"], "answer_index": int(n == 0)}
        for n in range(12)
    ]
    release = released(world, rows)
    for spec in ("baseline:first", "baseline:longest"):
        run = work(start(world, release, spec, languages=["en"]))
        assert run.predictions.filter(correct=True).count() == 11
    assert Doubts(release).waiting == []


def test_a_baseline_is_not_among_the_models_that_write_or_judge(world):
    with pytest.raises(ValidationError, match="always on offer"):
        offer_model("Quick", "baseline:first", Options())
    with pytest.raises(ValidationError, match="Choose among"):
        named_endpoints(world.project, "judges", ["baseline:first"])
