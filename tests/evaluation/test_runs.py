import json
from collections import Counter
from datetime import timedelta

import pytest
from django.core import serializers
from django.core.exceptions import ValidationError
from django.utils import timezone

from annotation.core.errors import Conflict
from annotation.jobs.queue import due, hurry
from annotation.jobs.running import run_job
from annotation.models import Event, Job, Notice
from annotation.models.base import InsertOnlyError
from evaluation.endpoints import offer_model, withdraw_model
from evaluation.models import ModelEndpoint, Prediction, Run
from evaluation.protocol import asking
from evaluation.providers import Options, RetryLater
from evaluation.runs import jobs, shards, starting, states, stored
from evaluation.runs.scope import clean_scope
from exports.takedowns.taking_down import take_down
from tests.evaluation.making import (
    PICTURED,
    evaluated,
    knows,
    number,
    offer,
    release_url,
    released,
    start,
    waiting_jobs,
    work,
)
from tests.evaluation.server import failure, says
from tests.world import World


def slow_down(seconds):
    return failure(429, "Slow down.", headers={"Retry-After": seconds})


def test_a_run_keeps_each_prompt_reply_and_outcome(world, model_server):
    replies = {
        1: says("B", logprobs={"B": -0.1, "A": -3.0}),
        2: says("No idea."),
        3: says(None, refusal="No."),
    }
    run = evaluated(world, released(world, 3), model_server, respond=lambda request: replies[number(request)])
    assert (run.state, run.total, run.done, run.requests) == ("done", 6, 6, 8)
    rows = {row["outcome"]: row for row in map(json.loads, stored.lines(run)) if row["language"] == "en"}
    assert [rows[name]["choice"] for name in ("answered", "unparsed", "refused")] == ["B", None, None]
    assert rows["unparsed"]["reply"] == "No idea."
    assert {row.prompt for row in run.predictions.all()} == {each.prompt for each in model_server.requests}
    assert (run.settings["served_as"], run.settings["parameters"]["temperature"]) == ("m-001", 0)
    assert run.settings["max_tokens"] == model_server.requests[0].body["max_tokens"]
    assert stored.methods_used(run) == {"generate_and_parse": 4, "letter_probability": 2}
    with pytest.raises(InsertOnlyError):
        run.predictions.update(outcome="answered")


def test_shards_ask_each_question_once_and_the_starter_is_told_once(world, model_server):
    offer(model_server, shards=3, concurrency=4)
    run = work(start(world, released(world, 20), controls=["rotate"]))
    assert (run.state, run.done, run.shards.count()) == ("done", 160, 3)
    assert all(shard.requests for shard in run.shards.all())
    assert set(Counter(each.prompt for each in model_server.requests).values()) == {1}
    assert model_server.most_at_once <= 4
    assert [each.job for each in Notice.objects.filter(user=world.analyst)] == [run.job]


def test_shards_together_stay_under_the_cap_and_a_higher_one_finishes_the_run(world, model_server):
    offer(model_server, shards=3)
    run = work(start(world, released(world, 20), cap=50, controls=["rotate"]))
    assert (run.state, run.requests, len(model_server.requests)) == ("stopped", 50, 50)
    assert "cap of 50" in run.reason
    with pytest.raises(ValidationError, match="Raise it"):
        starting.resume_run(world.admin, run)
    run = work(starting.resume_run(world.admin, run, 160))
    assert (run.state, run.done, len(model_server.requests)) == ("done", 160, 160)


def test_a_member_cannot_pass_the_operator_s_cap(world, model_server):
    offer(model_server, max_requests=3)
    run = work(start(world, released(world), cap=100))
    with pytest.raises(ValidationError):
        starting.resume_run(world.admin, run, 100)
    assert len(model_server.requests) == 3


def test_the_estimate_is_what_is_then_sent_and_a_text_model_gets_no_image(world, model_server):
    release = released(world, [{}, {}, PICTURED], pictures=["a.png"])
    for name, sees in (("text", False), ("vision", True), ("unknown", None)):
        offer(model_server, name, sees)
    body = {"models": ["text", "vision", "unknown"], "controls": ["hide-image"]}
    found = world.api(world.analyst).post(release_url(release, "run-estimate/"), body).json()["estimates"]
    assert [(each["fewest"], each["most"]) for each in found] == [(4, 4), (8, 8), (4, 8)]
    assert [each["follow_ups"] for each in found] == [4, 8, 8]
    assert not model_server.requests
    text = work(start(world, release, "text", controls=["hide-image"]))
    assert [len(each.images) for each in model_server.requests] == [0] * 4
    vision = work(start(world, release, "vision", controls=["hide-image"]))
    assert sorted(len(each.images) for each in model_server.requests[4:]) == [0] * 6 + [1] * 2
    assert (text.model_class, vision.model_class) == ("LLM", "MLM")


def test_errors_mark_the_run_incomplete_and_only_they_are_asked_again(world, model_server):
    def respond(request):
        return failure(400, "Too long.") if number(request) == 2 else knows(request)

    run = evaluated(world, released(world), model_server, respond=respond)
    assert (run.state, run.done, run.errors) == ("incomplete", 6, 2)
    run = work(starting.resume_run(world.analyst, run))
    assert (run.state, run.errors, stored.current(run).count()) == ("incomplete", 2, 8)
    model_server.respond = knows
    run = work(starting.resume_run(world.analyst, run))
    assert (run.state, run.done, run.errors, run.predictions.count()) == ("done", 8, 0, 12)
    assert [number(each) for each in model_server.requests[8:]] == [2] * 4
    assert [row.correct for row in stored.current(run)] == [True] * 8


def test_a_long_wait_frees_the_worker_and_is_honoured(world, model_server):
    offer(model_server)
    model_server.script = [says("A"), slow_down(3600)]
    run = start(world, released(world, 1))
    run_job(run.job_id)
    job = Job.objects.get(pk=run.job_id)
    assert (job.state, job.attempts) == ("queued", 0) and job not in due()
    assert job.lease_until > timezone.now() + timedelta(minutes=59)
    hurry([job.pk])
    run_job(job.pk)
    assert len(model_server.requests) == 2
    Run.objects.update(waiting_until=timezone.now())
    run = work(run)
    assert (run.state, run.waits, len(model_server.requests)) == ("done", 0, 3)


def test_a_server_that_only_ever_says_wait_stops_the_run(world, model_server):
    offer(model_server)
    model_server.respond = lambda request: slow_down(60)
    run = start(world, released(world))
    while waiting_jobs():
        Run.objects.update(waiting_until=None)
        hurry(waiting_jobs())
        run_job(run.job_id)
    run = Run.objects.get()
    assert (run.state, len(model_server.requests)) == ("stopped", states.MOST_WAITS + 1)
    assert "in a row" in run.job.error


def test_shards_that_meet_one_limit_wait_once_and_for_the_longest_time(world, model_server):
    offer(model_server)
    run = start(world, released(world, 1))
    for seconds in (3600, *[60] * states.MOST_WAITS):
        states.wait_or_stop(run, RetryLater("Slow down.", seconds), jobs.LONGEST_WAIT_SECONDS)
    assert Run.objects.get().waits == 1 and states.seconds_to_wait(run) > 3000


def test_a_wrong_key_stops_the_run_and_is_stored_nowhere(world, model_server, monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", key := "made-up-key-for-this-test")
    run = evaluated(world, released(world), model_server, respond=lambda _: failure(401, f"Bad key {key}."))
    assert (run.state, len(model_server.requests)) == ("stopped", 1) and "401" in run.reason
    rows = [row for model in (Run, Job, ModelEndpoint, Event, Notice) for row in model.objects.all()]
    page = world.browser(world.admin).get(f"/runs/{run.pk}/").text
    assert "Bad key" in page and key not in serializers.serialize("json", rows) + caplog.text + page


def after_requests(monkeypatch, server, count, act):
    """Acts once, in the worker's thread, as if someone else had just done so."""
    dispatch, done = asking.Asking._dispatch, []

    def watched(self, pool):
        if len(server.requests) >= count and not done:
            done.append(act())
        dispatch(self, pool)

    monkeypatch.setattr(asking.Asking, "_dispatch", watched)


def test_cancelling_keeps_what_was_paid_for_and_the_run_can_go_on(world, model_server, monkeypatch):
    offer(model_server, concurrency=2)
    run = start(world, released(world, 10))
    after_requests(monkeypatch, model_server, 3, lambda: starting.cancel_run(world.admin, run))
    run = work(run)
    assert run.state == "cancelled" and 3 <= run.done == len(model_server.requests) < 10
    assert work(starting.resume_run(world.admin, run)).done == len(model_server.requests) == 20


def test_a_takedown_erases_prompts_and_stops_them_being_sent(world, model_server, monkeypatch):
    release = released(world, 6)
    finished = evaluated(world, release, model_server)
    pins = list(release.held())
    texts = [pins[at].record["question_en"] for at in (0, -1)]

    def take_two():
        for pin in (pins[0], pins[-1]):
            take_down(world.admin, world.project, "question", pin.item.public_id, "A court said so.")

    offer(model_server, concurrency=1)
    after_requests(monkeypatch, model_server, 13, take_two)
    run = work(start(world, release))
    assert not any(text in row.prompt for row in Prediction.objects.all() for text in texts)
    assert not any(texts[1] in each.prompt for each in model_server.requests[12:])
    finished.refresh_from_db()
    assert [(each.state, each.done, each.total) for each in (finished, run)] == [("done", 8, 8)] * 2


def test_a_worker_that_is_asking_one_model_puts_the_next_off(world, model_server):
    offer(model_server)
    run = start(world, released(world))
    with jobs._SEAT:
        run_job(run.job_id)
    assert waiting_jobs() == [run.job_id] and not model_server.requests
    assert work(run).state == "done"


def test_a_run_whose_job_was_given_up_on_shows_why_and_can_go_on(world, model_server):
    offer(model_server)
    run = start(world, released(world))
    Job.objects.filter(pk=run.job_id).update(state="failed", error="The worker stopped.")
    shown = world.api(world.admin).get(f"/api/runs/{run.pk}/").json()
    assert (shown["state"], shown["message"]) == ("stopped", "The worker stopped.")
    assert work(starting.resume_run(world.admin, run)).state == "done"


def test_the_other_shards_send_nothing_once_the_run_shows_as_stopped(world, model_server, monkeypatch):
    def broken(*arguments):
        raise RuntimeError

    offer(model_server, shards=2)
    run = start(world, released(world, 13), controls=["rotate"])
    with monkeypatch.context() as patch:
        patch.setattr(shards, "ask_shard", broken)
        run_job(run.job_id)
    assert len(waiting_jobs()) == 1
    assert work(run).status == "stopped" and not model_server.requests
    assert work(starting.resume_run(world.admin, run)).done == len(model_server.requests) == 104


def test_only_a_local_model_goes_to_the_queue_for_local_models(world, model_server):
    offer(model_server)
    offer_model("here", "hf:/no/such/model", Options())
    release = released(world, 1)
    assert [start(world, release, name).job.queue for name in ("m", "here")] == ["default", "local"]


def test_starting_twice_starts_once_and_a_later_run_gets_its_own_name(world, model_server):
    offer(model_server)
    release = released(world)
    first = start(world, release)
    assert start(world, release) == first
    work(first)
    assert start(world, release).label == "m (2)"


def test_members_choose_only_among_the_models_offered_to_their_project(world, model_server):
    release, api = released(world), world.api(world.admin)
    offer(model_server, "ours", max_requests=50)
    offer(model_server, "theirs", project=World("other").project)
    for name in ("theirs", "openai:ours"):
        assert api.post(release_url(release, "runs/"), {"models": [name]}).status_code == 400
    elsewhere = {"base_url": f"{model_server.base_url('openai')}/other", "key_variable": "HOME"}
    [run] = api.post(
        release_url(release, "runs/"), {"models": ["ours"], "options": elsewhere, **elsewhere}
    ).json()["runs"]
    assert run["options"] == {"base_url": model_server.base_url("openai")}
    run = work(starting.cancel_run(world.admin, Run.objects.get()))
    offer(model_server, "ours", sees_images=True)
    with pytest.raises(Conflict, match="has changed"):
        starting.resume_run(world.admin, run)
    withdraw_model("ours")
    with pytest.raises(Conflict, match="no longer offers"):
        starting.resume_run(world.admin, run)
    assert not model_server.requests


def test_a_key_typed_in_place_of_its_variable_is_not_stored(db):
    with pytest.raises(ValidationError, match="not the key"):
        offer_model("m", "openai:m", Options(key_variable="made-up-key-for-this-test"))


def test_a_limit_gives_every_model_the_same_items(world, model_server):
    release = released(world, 12)
    runs = [evaluated(world, release, model_server, name, limit=3, languages=["en"]) for name in "ab"]
    first, second = (sorted(run.predictions.values_list("pin", "language")) for run in runs)
    assert first == second and len(first) == 3
    with pytest.raises(ValidationError, match="ar, en, hi, native"):
        clean_scope(release, ["xx"])
