"""The real SDKs against a loopback server."""

import base64
import io
import json
import math
import traceback
from email.utils import formatdate
from time import time

import pytest
from PIL import Image

from evaluation.protocol import ask, sees_images, send
from evaluation.providers import Fatal, Options, Prompt, QuotaSpent, RetryLater, open_provider
from tests.evaluation.items import QUICK, ask_one, circle, questions
from tests.evaluation.server import Response, failure, says

KEY = "secret-0123456789abcdef"
both = pytest.mark.parametrize("spec", ["openai:model", "anthropic:model"])


def test_letter_probabilities_decide_where_the_server_has_them(model_server):
    model_server.script = [says("B", logprobs={"A": -1.0, "B": -1.2, " B": -1.3, "The": -4, "D": -9999})]
    provider = model_server.open()
    row = ask_one(provider).as_dict()
    assert (row["choice"], row["method"], row["reply"]) == ("B", "letter_probability", "B")
    assert row["logprobs"] == pytest.approx({"A": -1.0, "B": math.log(math.exp(-1.2) + math.exp(-1.3))})
    assert provider.settings()["method"] == "letter_probability"
    assert model_server.requests[0].body["temperature"] == 0


def test_one_reply_without_probabilities_does_not_change_the_method(model_server):
    model_server.script = [says("A", logprobs={"A": -0.1}), says("B"), says("C", logprobs={"C": -0.1})]
    provider = model_server.open()
    methods = [ask_one(provider).reply.method for _ in range(3)]
    assert methods == ["letter_probability", "generate_and_parse", "letter_probability"]


def test_a_reply_that_opens_with_a_word_is_parsed(model_server):
    model_server.script = [says("The answer is C.", logprobs={"The": -0.01, "A": -8})]
    prediction = ask_one(model_server.open())
    assert (prediction.choice, prediction.reply.method) == ("C", "generate_and_parse")


@both
def test_without_probabilities_the_reply_is_parsed(model_server, spec):
    model_server.respond = lambda request: says("**Answer: D**")
    provider = model_server.open(spec)
    assert ask_one(provider).choice == "D"
    settings = json.loads(json.dumps(provider.settings()))
    assert (settings["method"], settings["served_as"]) == ("generate_and_parse", "model-001")


def test_a_model_that_changes_during_a_run_is_recorded_under_both_names(model_server):
    provider = model_server.open(earlier={"served_as": "model-000"})
    for _twice in range(2):
        ask_one(provider)
    assert provider.settings()["served_as"] == "model-000, model-001"


def reasoning_model(request):
    body = request.body
    if "max_tokens" in body:
        return failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if "logprobs" in body:
        return failure(403, "You are not allowed to request logprobs from this model")
    if "temperature" in body:
        return failure(400, "Unsupported value: only the default is supported.", param="temperature")
    return says(None, stop="length") if body["max_completion_tokens"] < 2000 else says("C")


def test_rejected_parameters_are_learnt_once_and_handed_on(model_server):
    model_server.respond = reasoning_model
    provider = model_server.open()
    asking = ask(provider, questions(10), QUICK)
    assert [each.choice for each in asking] == ["C"] * 10
    assert asking.requests == len(model_server.requests) == 14
    learnt = provider.settings()
    assert learnt["parameters"] == {
        "temperature": None,
        "top_logprobs": 0,
        "limit_name": "max_completion_tokens",
        "reasoning_tokens": 4096,
    }
    assert ask_one(model_server.open(earlier=json.loads(json.dumps(learnt)))).choice == "C"
    assert len(model_server.requests) == 15


def test_fewer_probabilities_are_asked_for_if_twenty_is_too_many(model_server):
    model_server.script = [failure(400, "top_logprobs must be less than or equal to 5")]
    ask_one(model_server.open())
    assert [request.body["top_logprobs"] for request in model_server.requests] == [20, 5]


def test_anthropic_is_sent_a_temperature_until_it_objects(model_server):
    model_server.script = [failure(400, "`temperature` is deprecated for this model.")]
    assert ask_one(model_server.open("anthropic:model")).choice == "A"
    assert [request.body.get("temperature") for request in model_server.requests] == [0, None]


@both
@pytest.mark.parametrize(
    ("response", "outcome", "requests"),
    [
        (says(None), "unparsed", 1),
        (says(None, stop="length"), "cut_off", 3),
        (says("The answer is B", stop="length"), "cut_off", 3),
        (says("A or B"), "unparsed", 2),
        (says(None, refusal="I can't help with that."), "refused", 1),
        (says("A", stop="content_filter"), "refused", 1),
        (failure(400, "The prompt was filtered.", code="content_filter"), "refused", 1),
        (failure(400, "The prompt is too long."), "error", 1),
        (failure(400, "Bad temperature, whatever is sent."), "error", 2),
        (failure(500), "error", 4),
        (Response(b"<html>Sign in</html>"), "error", 4),
        (Response([]), "error", 4),
        (Response(None), "error", 4),
    ],
)
def test_no_letter_comes_of_a_reply_without_one(model_server, spec, response, outcome, requests):
    model_server.respond = lambda request: response
    prediction = ask_one(model_server.open(spec))
    assert (prediction.outcome, prediction.choice, len(model_server.requests)) == (outcome, None, requests)


@both
def test_passing_faults_are_retried(model_server, spec):
    model_server.script = [failure(429), failure(500), failure(529), says("D", delay=60)]
    assert ask_one(model_server.open(spec, timeout=1)).choice == "A"
    assert len(model_server.requests) == 5


@both
@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (failure(429, "You exceeded your current quota.", code="insufficient_quota"), QuotaSpent),
        (failure(400, "Your credit balance is too low to access the API."), QuotaSpent),
        (failure(401, "Incorrect key."), Fatal),
        (failure(404, "No such model."), Fatal),
        (failure(307, headers={"Location": "/elsewhere"}), Fatal),
    ],
)
def test_some_errors_stop_the_run_after_one_request(model_server, spec, response, kind):
    model_server.respond = lambda request: response
    with pytest.raises(kind, match=response.body["error"]["message"]):
        list(ask(model_server.open(spec), questions(20), QUICK))
    assert len(model_server.requests) == 1


@both
@pytest.mark.parametrize("form", ["seconds", "date", "milliseconds", "words"])
def test_a_long_wait_is_handed_back(model_server, spec, form):
    words = [{"error": {"code": 429, "message": "You exceeded your current quota. Please retry in 3600.2s."}}]
    model_server.script = [
        {
            "seconds": failure(429, headers={"Retry-After": "3600"}),
            "date": failure(503, headers={"Retry-After": formatdate(time() + 3600, usegmt=True)}),
            "milliseconds": failure(429, headers={"Retry-After-Ms": "3600000"}),
            "words": Response(words, 429),
        }[form]
    ]
    with pytest.raises(RetryLater) as caught:
        ask_one(model_server.open(spec))
    assert caught.value.seconds == pytest.approx(3600, abs=60)


@both
def test_the_key_is_sent_but_never_kept(model_server, spec, monkeypatch):
    monkeypatch.setenv(f"{spec.partition(':')[0].upper()}_API_KEY", f"{KEY}\n")
    provider = model_server.open(spec)
    model_server.script = [
        says(f"Yours is {KEY}"),
        says("A"),
        failure(400, f"Bad {KEY}"),
        *[Response(KEY.encode())] * 4,
    ]
    kept = [ask_one(provider).as_dict() for _ in range(3)]
    model_server.script = [failure(401, f"Incorrect: {KEY}, or secret-0****cdef")]
    with pytest.raises(Fatal) as caught:
        ask_one(provider)
    assert KEY in str(model_server.requests[0].headers)
    assert caught.value.__context__ is None
    shown = json.dumps([kept, provider.settings(), traceback.format_exception(caught.value)])
    assert shown.count("[key]") == 5
    assert "cdef" not in shown


def test_another_variable_can_hold_the_key(model_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-vendor")
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    ask_one(model_server.open(key_variable="GEMINI_API_KEY"))
    assert model_server.requests[0].headers["authorization"] == f"Bearer {KEY}"


@both
def test_a_vendor_needs_a_usable_key(model_server, spec, monkeypatch):
    with pytest.raises(Fatal, match="_API_KEY is not set"):
        open_provider(spec)
    monkeypatch.setenv("ODD_KEY", "two words")
    with pytest.raises(Fatal, match="ODD_KEY holds a space"):
        model_server.open(spec, key_variable="ODD_KEY")


@pytest.mark.parametrize("url", ["127.0.0.1:1", f"http://me:{KEY}@127.0.0.1", f"http://127.0.0.1?key={KEY}"])
def test_an_address_must_be_plain(url):
    with pytest.raises(Fatal, match="The base URL must") as caught:
        open_provider("openai:model", Options(base_url=url))
    assert KEY not in str(caught.value)


@both
def test_free_text_is_generated_about_an_image(model_server, spec):
    stream = io.BytesIO()
    Image.new("RGBA", (4000, 2000), (0, 0, 0, 0)).save(stream, "png")
    model_server.script = [says("Nothing\0 \ud800.")]
    [(key, reply)] = send(model_server.open(spec), {"k": Prompt("What?", stream.getvalue, max_tokens=700)})
    [request] = model_server.requests
    assert (key, reply.text, request.prompt, request.body["max_tokens"]) == ("k", "Nothing� �.", "What?", 700)
    assert "logprobs" not in request.body
    sent = Image.open(io.BytesIO(base64.b64decode(request.images[0])))
    assert (sent.size, sent.getpixel((0, 0))) == ((1568, 784), (255, 255, 255))


def test_an_unreadable_image_is_one_error(model_server, tmp_path):
    readers = [(tmp_path / "absent.png").read_bytes, lambda: b"text", lambda: circle("red")]
    replies = dict(send(model_server.open(), {n: Prompt("?", read) for n, read in enumerate(readers)}))
    assert ["cannot be read" in replies[n].error for n in range(3)] == [True, True, False]


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (says("Grey"), "MLM"),
        (failure(400, "Invalid content type."), "LLM"),
        (failure(500, "image input is not supported - hint: you may need to provide the mmproj"), "LLM"),
    ],
)
def test_the_server_is_asked_once_whether_it_takes_images(model_server, response, expected):
    model_server.script = [response]
    provider = model_server.open()
    assert sees_images(provider) is sees_images(provider) is (expected == "MLM")
    assert (provider.model_class, [len(each.images) for each in model_server.requests]) == (expected, [1])


def test_a_failing_server_is_not_taken_for_a_text_model(model_server):
    model_server.respond = lambda request: failure(500)
    with pytest.raises(Fatal, match="HTTP 500"):
        sees_images(model_server.open(), QUICK)
