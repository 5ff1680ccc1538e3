import socket
import threading
from dataclasses import replace

import pytest

from evaluation.protocol import Cancelled, CapReached, Limits, ask, send
from evaluation.providers import Fatal, Options, Prompt, QuotaSpent, Reply, RetryLater, open_provider
from tests.evaluation.items import QUICK, questions
from tests.evaluation.server import failure, says


def until(kind, asking):
    found = []
    with pytest.raises(kind):
        found.extend(asking)
    return found


def test_exactly_the_allowed_number_of_requests_are_under_way(model_server):
    together = threading.Barrier(5, timeout=20)
    model_server.script = [says("A")]
    model_server.respond = lambda request: says("ABCDA"[together.wait()], delay=0.02)
    assert len(list(ask(model_server.open(), questions(21), Limits(concurrency=5)))) == 21
    assert model_server.most_at_once == 5


def test_results_come_as_they_complete_and_belong_to_their_questions(model_server):
    others_done = threading.Event()

    def respond(request):
        if slow := "(1)" in request.prompt:
            others_done.wait(20)
        return says("D" if slow else "A")

    model_server.respond = respond
    found = []
    for prediction in ask(model_server.open(), questions(12), QUICK):
        found.append((prediction.question.item, prediction.choice))
        if len(found) == 11:
            others_done.set()
    assert found[-1] == ("1", "D")
    assert {choice for _, choice in found[:-1]} == {"A"}


def test_choices_go_in_batches_and_free_text_is_delivered_one_reply_at_a_time(monkeypatch):
    provider, calls = open_provider("baseline:first"), []

    def reply(prompts):
        calls.append([prompt.letters for prompt in prompts])
        return [Reply("A")] * len(prompts)

    monkeypatch.setattr(provider, "reply", reply)
    prompts = {n: Prompt("?" * n, letters="AB" if n % 2 else "") for n in range(1, 6)}
    assert len(list(send(provider, prompts))) == 5
    assert calls == [["AB"] * 3, [""], [""]]


def test_retry_after_is_waited_out(model_server):
    model_server.script = [failure(429, headers={"Retry-After": "0.3"})]
    assert len(list(ask(model_server.open(), questions(3), QUICK))) == 3
    first, *later = model_server.requests
    assert min(request.time for request in later) - first.time >= 0.3


def test_a_rate_limit_holds_back_the_other_questions_too(model_server):
    model_server.script = [says("A"), failure(429, headers={"Retry-After": "1"}), says("A", delay=0.5)]
    list(ask(model_server.open(), questions(5), replace(QUICK, concurrency=2)))
    times = [request.time for request in model_server.requests]
    assert min(times[3:]) - times[1] >= 1


def test_endless_rate_limiting_is_handed_back_not_called_an_error(model_server):
    model_server.respond = lambda request: failure(429, headers={"Retry-After": "0"})
    assert until(RetryLater, ask(model_server.open(), questions(3), replace(QUICK, longest_wait=0.2))) == []


def test_the_cap_counts_retries(model_server):
    model_server.script = [failure(500), failure(500)]
    asking = ask(model_server.open(), questions(20), replace(QUICK, max_requests=7))
    assert len(until(CapReached, asking)) == 5
    assert asking.requests == len(model_server.requests) == 7


def test_a_cap_that_is_just_enough_is_not_a_failure(model_server):
    assert len(list(ask(model_server.open(), questions(7), Limits(max_requests=7)))) == 7


def test_cancelling_loses_no_reply_and_resuming_repeats_none(model_server):
    provider, asked, stored = model_server.open(), questions(40), {}
    with pytest.raises(Cancelled):
        for prediction in ask(provider, asked, QUICK, cancelled=lambda: len(stored) >= 5):
            stored[prediction.question.key] = prediction
    assert 5 <= len(stored) == len(model_server.requests) < 40
    list(ask(provider, [each for each in asked if each.key not in stored], QUICK))
    assert sorted(request.prompt for request in model_server.requests) == sorted(q.prompt for q in asked)


def test_cancelling_ends_a_backoff(model_server):
    model_server.script = [failure(429, headers={"Retry-After": "25"})]
    until(Cancelled, ask(model_server.open(), questions(2), cancelled=lambda: bool(model_server.requests)))
    assert len(model_server.requests) == 1


def test_replies_under_way_survive_a_spent_quota(model_server):
    model_server.script = [says("A"), *[says("B", delay=0.3)] * 3]
    model_server.respond = lambda request: failure(402)
    found = until(QuotaSpent, ask(model_server.open(), questions(30), replace(QUICK, concurrency=4)))
    assert [prediction.choice for prediction in found] == ["A", "B", "B", "B"]


def test_a_server_that_fails_on_everything_stops_the_run(model_server):
    model_server.respond = lambda request: failure(500)
    found = until(Fatal, ask(model_server.open(), questions(100), replace(QUICK, errors_in_a_row=5)))
    assert 5 <= len(found) < 15
    assert {prediction.outcome for prediction in found} == {"error"}


def test_an_address_where_nothing_listens_is_fatal(model_server):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        provider = open_provider(
            "openai:model", Options(base_url=f"http://127.0.0.1:{ours.getsockname()[1]}")
        )
        with pytest.raises(Fatal, match=r"connection to http://127\.0\.0\.1"):
            list(ask(provider, questions(30), QUICK))


def test_limits_that_could_never_finish_are_refused():
    with pytest.raises(ValueError, match="above zero"):
        Limits(concurrency=0)
