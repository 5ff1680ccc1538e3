"""No letter that the model did not choose: first tokens, the follow-up turn and cut-off replies."""

import json
import math
from dataclasses import replace

import pytest

from evaluation.protocol import CapReached, ask
from evaluation.providers import Fatal
from tests.evaluation.items import QUICK, ask_one, questions
from tests.evaluation.server import Response, failure, says
from tests.needs import data_file


@pytest.mark.parametrize("file", ["hard_replies.json", "model_replies.json"])
def test_each_reference_reply_gives_its_own_letter_and_never_another(model_server, file):
    provider = model_server.open()
    for case in json.loads(data_file(f"cases/{file}").read_text("utf-8"))["replies"]:
        means = case.get("means", case.get("choice"))
        chances = case.get("first_token_probabilities", {case["reply"][:1]: 0.9})
        first = says(case["reply"], logprobs={token: math.log(p) for token, p in chances.items()})
        model_server.script = [first, says("I cannot say.")]
        assert ask_one(provider).choice in (means, None), case
        model_server.script = [first, says(means or "I cannot say.")]
        assert ask_one(provider).choice == means, case


@pytest.mark.parametrize(("reply", "first"), [("\nC", "\n"), ("C", ""), ("C", "C")])
def test_probabilities_never_overrule_the_letter_that_was_written(model_server, reply, first):
    model_server.script = [says(reply, logprobs={first: -0.9, "A": -1.2, " A": -1.3})]
    row = ask_one(model_server.open()).as_dict()
    assert (row["choice"], row["method"]) == ("C", "generate_and_parse")


@pytest.mark.parametrize("spec", ["openai:model", "anthropic:model"])
def test_the_follow_up_holds_the_question_its_picture_and_the_reply(model_server, spec):
    model_server.script = [says("Richtig ist C."), says("C")]
    row = ask_one(model_server.open(spec), image="red").as_dict()
    assert (row["choice"], row["reply"], row["follow_up"]) == ("C", "Richtig ist C.", "C")
    first, second = (request.body["messages"] for request in model_server.requests)
    assert second[:2] == [*first, {"role": "assistant", "content": "Richtig ist C."}]
    assert second[2]["role"] == "user"


@pytest.mark.parametrize(
    ("response", "outcome"),
    [
        (failure(400, "Too long."), "unparsed"),
        (failure(500), "error"),
        (says("C", stop="length"), "cut_off"),
        (says(None, refusal="No."), "refused"),
    ],
)
def test_a_follow_up_that_fails_gives_no_letter(model_server, response, outcome):
    model_server.respond = lambda request: response if request.follows_up else says("Richtig ist C.")
    prediction = ask_one(model_server.open())
    assert (prediction.outcome, prediction.choice) == (outcome, None)


def test_the_cap_counts_follow_ups_and_leaves_no_question_half_asked(model_server):
    model_server.respond = lambda request: says("C" if request.follows_up else "Richtig ist C.")
    found = []
    with pytest.raises(CapReached):
        found.extend(ask(model_server.open(), questions(5), replace(QUICK, concurrency=1, max_requests=5)))
    assert ([each.choice for each in found], len(model_server.requests)) == (["C", "C"], 5)


def test_one_long_thought_costs_no_other_question_its_answer(model_server):
    needs = {"(0)": 100, "(1)": 3000, "(2)": 50_000, "(3)": 3000, "(5)": 3000}

    def with_a_small_context(request):
        limit = request.body.get("max_tokens") or request.body["max_completion_tokens"]
        if limit > 4000 or "(4)" in request.prompt:
            return failure(400, "'max_tokens' or 'max_completion_tokens' is too large for the context.")
        [need] = (need for mark, need in needs.items() if mark in request.prompt)
        return says("Hm.</think>C") if limit >= need else says("So the answer is B", stop="length")

    model_server.respond = with_a_small_context
    found = ask(model_server.open(), questions(6), replace(QUICK, concurrency=1))
    assert [each.choice or each.outcome for each in found] == ["C", "C", "cut_off", "C", "error", "C"]


@pytest.mark.parametrize(
    ("stop", "outcome"),
    [("content_filter: PROHIBITED_CONTENT", "refused"), ("abort", "error"), ("model_length", "cut_off")],
)
def test_a_reply_that_the_server_ended_is_not_read(model_server, stop, outcome):
    model_server.respond = lambda request: says("B", stop=stop)
    assert ask_one(model_server.open()).outcome == outcome


@pytest.mark.parametrize("response", [failure(500), Response(b"<html>Sign in</html>"), Response(None)])
def test_a_server_that_never_worked_is_soon_given_up_on(model_server, response):
    model_server.respond = lambda request: response
    with pytest.raises(Fatal, match="8 prompts in a row failed"):
        list(ask(model_server.open(), questions(40), QUICK))


def test_a_server_that_stays_silent_is_not_waited_for_four_times(model_server):
    model_server.respond = lambda request: says("A", delay=60)
    with pytest.raises(Fatal, match="did not reply in time"):
        list(ask(model_server.open(timeout=0.3), questions(3), replace(QUICK, first_silence=0.2)))
    assert len(model_server.requests) <= 1


def test_a_prompt_that_the_server_shortens_stops_the_run(model_server):
    def counting(context):
        def body(request):
            tokens = 2050 + request.prompt.count(" x")
            return says("C").body(request) | {"usage": {"prompt_tokens": min(tokens, context)}}

        return lambda request: Response(body)

    model_server.respond = counting(4096)
    assert ask_one(model_server.open()).choice == "C"
    model_server.respond = counting(2048)
    with pytest.raises(Fatal, match="truncated a prompt to 2048 tokens"):
        ask_one(model_server.open())
