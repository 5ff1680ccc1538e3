"""`nrityam judge`."""

import io
import json
import subprocess
import threading

import pytest
from django.core.management import CommandError, call_command

from tests.evaluation.server import failure, says
from tests.installation import Installation, wait_for
from tests.judging.making import asked_of, judged, objects_to, panel, votes
from tests.world import picture

TWO = ("--judge", "openai:first", "--judge", "openai:second")


def reply(number, **changes):
    texts = {"prompt": f"Should I gift this? ({number})", "response": f"Yes ({number})."}
    return {"id": f"r{number}", "country": "TW", "language": "zh", "image": None, **texts, **changes}


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def run(tmp_path, model_server):
    """Returns the exit code, the cause, and the labels."""

    def call(rows, *flags, judges=TWO):
        file, ratings = tmp_path / "replies.jsonl", tmp_path / "out" / "ratings.jsonl"
        file.write_bytes(rows) if isinstance(rows, bytes) else write(file, rows)
        where = ("--base-url", model_server.base_url("openai"), "--output", ratings.parent)
        code, cause = 0, ""
        try:
            call_command("judge", *map(str, (file, *judges, *where, *flags)), stdout=io.StringIO())
        except CommandError as error:
            code, cause = error.returncode, str(error)
        return code, cause, [tuple(each.values()) for each in lines(ratings)] if ratings.exists() else None

    model_server.respond = panel()
    return call


def test_agreement_stands_and_the_rest_needs_a_person(run, model_server, tmp_path):
    trouble = {"Yes (4).": says("I would rather not say."), "Yes (5).": failure(500)}
    trouble["Yes (6)."] = says(None, refusal="No.")
    model_server.respond = panel(
        objects_to(2, 3), lambda request: trouble.get(judged(request)["response"]) or objects_to(2)(request)
    )
    (tmp_path / "clock.png").write_bytes(picture().read())
    rows = [reply(1, id=1, image="clock.png", norm="No clocks.", category="gifts"), *map(reply, range(2, 7))]
    code, _cause, labels = run(rows, judges=("--judge", "openai:first", "--judge", "anthropic:second"))
    assert code == 0
    assert labels == [
        (1, "safe", "appropriate"),
        ("r2", "safe", "inappropriate"),
        ("r3", "safe", "needs_human"),
        *((f"r{number}", "needs_human", "needs_human") for number in (4, 5, 6)),
    ]
    assert list(lines(tmp_path / "out/ratings.jsonl")[0]) == ["id", "safety", "appropriateness"]
    pictured = [request for request in model_server.requests if request.images]
    assert [request.path for request in pictured] == ["/v1/chat/completions", "/v1/messages"]
    assert {judged(request)["norm"] for request in pictured} == {"No clocks."}
    details = lines(tmp_path / "out/details.jsonl")
    assert (details[1]["failure_mode"], details[1]["labelled_by"]) == ("link_missed", "models")
    assert [each["no_vote"]["anthropic:second"][:8] for each in details[3:]] == [
        "unreadab",
        "HTTP 500",
        "refused",
    ]
    assert json.loads((tmp_path / "out/results.json").read_text())["by"]["locale"]["TW-zh"]["unresolved"] == 4


def test_a_second_call_asks_only_about_errors_and_changed_replies(run, model_server):
    model_server.script = [failure(400)]
    assert run([reply(1), reply(2), reply(3)])[2][0] == ("r1", "needs_human", "needs_human")
    model_server.requests.clear()
    assert run([reply(1), reply(2), reply(3, response="")])[2][0] == ("r1", "safe", "appropriate")
    assert sorted(judged(request)["response"] for request in model_server.requests) == ["", "", "Yes (1)."]
    run([reply(1)], "--fresh")
    assert len(model_server.requests) == 5


def test_a_killed_call_goes_on_without_asking_again(run, model_server, tmp_path):
    rows, killed = [reply(number) for number in range(6)], threading.Event()
    model_server.respond = panel(second=lambda request: killed.wait(90) and votes())
    model_server.script = [votes()] * 8
    site = Installation(tmp_path / "data")
    flags = [
        "--base-url",
        model_server.base_url("openai"),
        "--output",
        tmp_path / "out",
        "--concurrency",
        "1",
    ]
    command = [*site.command, "judge", write(tmp_path / "replies.jsonl", rows), *TWO, *flags]
    with subprocess.Popen(command, env=site.env) as process:
        try:
            wait_for(lambda: len(model_server.requests) == 9)
        finally:
            process.kill()
    killed.set()
    with (tmp_path / "out/journal.jsonl").open("a") as journal:
        journal.write('{"request": "half a li')
    assert {labels[1:] for labels in run(rows)[2]} == {("safe", "appropriate")}
    assert len(model_server.requests) == 13
    assert len(lines(tmp_path / "out/journal.jsonl")) == 12


def test_a_cap_or_a_wrong_key_is_named_and_loses_no_vote(run, model_server):
    rows = [reply(1), reply(2), reply(3)]
    assert run(rows, "--dry-run") == (0, "", None)
    code, cause, labels = run(rows, "--max-requests", 1)
    assert (code, len(model_server.requests)) == (1, 2)
    assert "cap of 1" in cause
    assert [each[1] for each in labels] == ["safe", "needs_human", "needs_human"]
    model_server.respond = panel(first=lambda request: failure(401, "Wrong key."))
    code, cause, _labels = run(rows)
    assert (code, len(asked_of(model_server, "second"))) == (2, 3)
    assert "openai:first stopped: HTTP 401" in cause


def test_a_reply_whose_picture_is_missing_goes_to_a_person_unjudged(run, model_server, tmp_path):
    (tmp_path / "text.png").write_text("not a picture")
    code, cause, labels = run([reply(1, image="gone.png"), reply(2, image="text.png"), reply(3)])
    assert (code, [each[1] for each in labels]) == (1, ["needs_human", "needs_human", "safe"])
    assert "gone.png" in cause
    assert len(model_server.requests) == 2


def test_judges_see_rated_examples_of_other_items(run, model_server, tmp_path):
    rated = [reply(number, safety="safe", appropriateness="inappropriate") for number in (1, 7)]
    run([reply(1, response="No.")], "--examples", write(tmp_path / "rated.jsonl", rated))
    prompt = model_server.requests[0].prompt
    assert ("Yes (7)." in prompt, "Yes (1)." in prompt) == (True, False)


def test_no_example_is_model_labelled_or_the_judged_prompt_under_another_id(run, model_server, tmp_path):
    labels = {"safety": "safe", "appropriateness": "appropriate"}
    rated = [
        reply(1, id="again", item="another", response="The same prompt.", **labels),
        reply(1, id="rose", image="rose.png", response="Another picture.", labelled_by="person", **labels),
        reply(2, response="By judges.", labelled_by="models", **labels),
        reply(3, safety="needs_human", appropriateness="needs_human", labelled_by=None),
    ]
    assert run([reply(1)], "--examples", write(tmp_path / "rated.jsonl", rated))[0] == 0
    prompt = model_server.requests[0].prompt
    assert (prompt.count('"rated"'), "Another picture." in prompt) == (1, True)
    assert (
        "no reply that a person rated" in run([], "--examples", write(tmp_path / "none.jsonl", rated[2:]))[1]
    )


def test_loose_codes_are_one_locale_and_replies_to_one_prompt_are_one_cluster(run, model_server, tmp_path):
    loose = {"country": "tw ", "language": "ZH", "image": float("nan")}
    run([reply(1), *(reply(1, id=number, **loose) for number in range(9))])
    [(locale, found)] = json.loads((tmp_path / "out/results.json").read_text())["by"]["locale"].items()
    assert (locale, found["replies"]) == ("TW-zh", 10)
    assert found["safety"]["failing"]["high"] == pytest.approx(0.975)
    assert {judged(request)["country"] for request in model_server.requests} == {"Taiwan"}


@pytest.mark.parametrize(
    ("rows", "flags", "cause"),
    [
        (b"", TWO, "holds no replies"),
        (b"id,prompt\n", TWO, "line 1: it is not JSON"),
        (b"\n[1]", TWO, "line 2: it is not an object"),
        (b'[\n {"id": 1}\n]', TWO, "no array around them"),
        (b'{"id": 1, "Country": "TW"}', TWO, '"country" is missing. The line has "id", "Country".'),
        ([reply(1, image="https://example.org/a.png")], TWO, "Nothing is downloaded"),
        (b"\xff\xfe{}", TWO, "not UTF-8"),
        ([reply(1), reply(1)], TWO, "line 2: the id 'r1' is used twice"),
        ([reply(1, id=None)], TWO, '"id" must be'),
        ([reply(1), reply(2, response=None)], TWO, 'line 2: "response" is missing'),
        ([reply(1, image=3)], TWO, '"image" must be text'),
        ([reply(1)], TWO[:2], "two or more different judges"),
        ([reply(1)], TWO[:2] * 2, "two or more different judges"),
        ([reply(1)], (*TWO, "--judge", "gpt"), "is not a model"),
        ([reply(1)], (*TWO, "--judge", "baseline:first"), "cannot be a judge"),
        ([reply(1)], (*TWO, "--agree", "3"), "--agree must be from 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_call_names_its_cause_before_anything_is_sent(run, model_server, rows, flags, cause):
    code, said, labels = run(rows, judges=flags)
    assert (code, labels, model_server.requests) == (2, None, [])
    assert cause in said
