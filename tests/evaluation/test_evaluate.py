"""The real command and the real worker, with real kills."""

import json
import os
import re
import signal
import subprocess
import threading
from collections import Counter

import pytest
from django.core.management import CommandError, call_command

from annotation.models.base import redact
from annotation.projects.configuration import NoKey
from evaluation.models import READER, Run
from tests.evaluation.making import in_hindi, knows, number
from tests.evaluation.server import failure, says
from tests.exports.making import read_lines
from tests.faults.stack import shorten_lease
from tests.installation import wait_for
from tests.world import PromptWorld, question

ADMIN = "demo-admin"


@pytest.mark.parametrize("model", ["openai:m", "anthropic:m"])
@pytest.mark.either_database
def test_it_writes_the_two_files_and_unparsed_replies_are_wrong(evaluate, model_server, tmp_path, model):
    model_server.respond = lambda request: says("A or B") if number(request) == 1 else knows(request)
    results = evaluate(model=model)
    assert (results["n"], results["accuracy"], results["unparsed"], results["complete"]) == (8, 0.75, 2, True)
    assert results["modalities"]["text"]["by"]["language"]["hi"]["n"] == 4
    lines = read_lines(tmp_path / "out" / "predictions.jsonl")
    assert all({"id", "language", "prompt", "choice", "outcome", "logprobs"} <= set(line) for line in lines)
    assert Counter(line["choice"] for line in lines) == {"B": 6, None: 2}
    assert len(model_server.requests) == results["run"]["requests"] == 10


def test_follow_ups_are_stored_and_reported_by_language(evaluate, model_server, world, tmp_path):
    def wordy_in_hindi(request):
        return says("विकल्प B सही है।") if in_hindi(request) and not request.follows_up else knows(request)

    model_server.respond = wordy_in_hindi
    results = evaluate()
    assert (results["accuracy"], results["reader"], results["run"]["requests"]) == (1, READER, 12)
    assert {name: counts["asked"] for name, counts in results["follow_ups"].items()} == {"en": 0, "hi": 4}
    lines = read_lines(tmp_path / "out" / "predictions.jsonl")
    assert {(line["language"], line["follow_up"]) for line in lines} == {("en", None), ("hi", "B")}
    assert "4 of 4 replies" in world.browser(world.admin).get(f"/runs/{results['run']['id']}/").text
    assert evaluate("--read-again")["accuracy"] == 1 and len(model_server.requests) == 12


def test_an_old_run_is_marked_and_reading_it_again_leaves_it_as_it_was(evaluate, model_server, world):
    model_server.respond = knows
    old = Run.objects.get(pk=evaluate()["run"]["id"])
    Run.objects.update(reader=1)
    redact(old.predictions.filter(language="hi"), reply="Antwort B ist falsch.")
    browser = world.browser(world.admin)
    assert "Older reader" in browser.get("/p/dance/results/v1/").text
    browser.post(f"/runs/{old.pk}/", {"do": "reread"})
    results = evaluate()
    assert (results["accuracy"], results["unparsed"], results["reader"]) == (0.5, 4, READER)
    assert results["run"]["label"] == "openai:m, read again"
    assert (old.predictions.filter(correct=True).count(), len(model_server.requests)) == (8, 8)


def test_first_tokens_alone_are_not_passed_off_as_read_again(evaluate, model_server, world):
    model_server.respond = lambda request: says("A", logprobs={"A": -0.1})
    evaluate()
    Run.objects.update(reader=1, spec="hf:small")
    page = world.browser(world.admin).post(f"/runs/{Run.objects.get().pk}/", {"do": "reread"})
    assert "Only the first token" in page.text and Run.objects.count() == 1


def test_the_same_call_asks_nothing_twice_and_another_folder_is_another_run(evaluate, model_server):
    flags = ("--languages", "en", "--limit", "2")
    assert evaluate(*flags) == evaluate(*flags) and len(model_server.requests) == 2
    assert evaluate(*flags, output="again")["run"]["label"] == "openai:m (2)"
    evaluate(*flags, "--fresh")
    assert len(model_server.requests) == 6


@pytest.mark.parametrize(
    ("reply", "flags", "code", "cause"),
    [
        (failure(400, "Too long."), [], 1, "ended in an error"),
        (says("B"), ["--max-requests", "3"], 1, "cap of 3"),
        (failure(401, "Wrong key."), [], 2, "Wrong key"),
        (failure(429, "Slow down.", headers={"Retry-After": 3600}), [], 2, "wait of 3600"),
    ],
)
def test_an_unfinished_run_says_why_and_the_same_call_finishes_it(
    evaluate, model_server, reply, flags, code, cause
):
    model_server.respond = lambda request: reply
    with pytest.raises(CommandError, match=cause) as raised:
        evaluate(*flags)
    assert raised.value.returncode == code
    model_server.respond = knows
    assert evaluate()["accuracy"] == 1 and Run.objects.count() == 1


def test_a_longer_timeout_continues_the_run_and_does_not_pay_for_it_again(evaluate, model_server):
    with pytest.raises(CommandError, match="cap of 3"):
        evaluate("--max-requests", "3")
    assert evaluate("--timeout", "300")["run"]["options"]["timeout"] == 300
    assert (Run.objects.count(), len(model_server.requests)) == (1, 8)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--release", "v9"], "Releases: v1"),
        (["--model", "gpt-4"], "is not a model"),
        (["--languages", "xx"], "languages among"),
        (["--concurrency", "999"], "256"),
        (["--modality", "image"], "no such items"),
    ],
)
def test_a_call_that_cannot_be_used_sends_nothing(evaluate, model_server, flags, cause):
    with pytest.raises(CommandError, match=cause) as raised:
        evaluate(*flags)
    assert raised.value.returncode == 2 and not model_server.requests


def test_a_project_of_open_prompts_is_refused(db, tmp_path):
    names = ["--project", PromptWorld().project.slug, "--release", "v1", "--model", "hf:/no/such/model"]
    with pytest.raises(CommandError, match=re.escape(str(NoKey()))) as raised:
        call_command("evaluate", *names, "--output", str(tmp_path))
    assert raised.value.returncode == 2


def hold_after(server, count):
    """The server answers `count` requests, and holds the others until the event is set."""
    go_on, answered = threading.Event(), []

    def respond(request):
        with lock:
            if not go_on.is_set() and len(answered) >= count:
                return says("A", delay=600)
            answered.append(request.prompt)
        return knows(request)

    lock, server.respond = threading.Lock(), respond
    return go_on, answered


@pytest.mark.either_database
def test_a_killed_command_and_a_killed_worker_ask_nothing_that_was_stored(
    installation, model_server, tmp_path
):
    installation.env = {name: value for name, value in installation.env.items() if "OPENAI" not in name}
    installation.demo("--empty")
    (items := tmp_path / "items.jsonl").write_text("\n".join(json.dumps(question(n)) for n in range(1, 21)))
    project = ("--project", "demo")
    installation.run(
        "import_items", items, *project, "--author", ADMIN, "--locale", "IN-hi", "--state", "approved"
    )
    model = ("--model", "openai:m", "--base-url", model_server.base_url("openai"), "--concurrency", "2")
    assert installation.json("endpoints", "add", "m", *model)["endpoints"][0]["spec"] == "openai:m"
    shorten_lease(installation)
    installation.serve()
    installation.call(ADMIN, "projects/demo/releases/", {"name": "v1"})

    def stored():
        return installation.call(ADMIN, "projects/demo/releases/v1/runs/")["results"][0]["done"]

    go_on, answered = hold_after(model_server, 15)
    [run] = installation.call(ADMIN, "projects/demo/releases/v1/runs/", {"models": ["m"]})["runs"]
    wait_for(lambda: len(model_server.requests) == 17 and stored() == 15)
    # The worker's other thread is free meanwhile.
    export = installation.call(ADMIN, "projects/demo/exports/", {"format": "csv"})
    wait_for(lambda: installation.call(ADMIN, f"jobs/{export['id']}/")["state"] == "done")
    os.kill(installation.worker_pid(), signal.SIGKILL)
    go_on.set()
    wait_for(lambda: installation.call(ADMIN, f"runs/{run['id']}/")["state"] == "done")
    assert len(answered) == len(set(answered)) == 40

    go_on, answered = hold_after(model_server, 15)
    sent, call = (
        len(model_server.requests),
        ["evaluate", *project, "--release", "v1", *model, "--output", "out"],
    )
    with subprocess.Popen([*installation.command, *call], env=installation.env, cwd=tmp_path) as command:
        try:
            wait_for(lambda: len(model_server.requests) == sent + 17 and stored() == 15)
        finally:
            command.kill()
    go_on.set()
    results = installation.json(*call)
    assert (results["n"], results["accuracy"], len(answered), len(set(answered))) == (40, 1, 40, 40)
    assert "Traceback" not in installation.log.read_text()
