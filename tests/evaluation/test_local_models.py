import copy
import importlib.util
import json
import os
from contextlib import closing
from dataclasses import replace
from itertools import cycle
from types import SimpleNamespace

import pytest
from django.core.management import call_command

from annotation.core.answer_formats import SHORT_ANSWER
from annotation.core.records import Record, Wording
from evaluation.protocol import CapReached, Control, Limits, ask, questions_for, send
from evaluation.providers import Fatal, Options, Prompt, Reply, open_provider
from tests.evaluation.items import COLOURS, DANCES, ask_one, circle, questions, record
from tests.evaluation.making import released
from tests.exports.making import read_lines
from tests.needs import missing

pytestmark = pytest.mark.models
TEXT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
IMAGE_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
CPU = Options(device="cpu")


def need(*packages):
    for package in packages:
        if not importlib.util.find_spec(package):
            missing(f"{package} is not installed: run `make test-models`")


def download(name):
    need("torch", "transformers")
    import torch
    from huggingface_hub import snapshot_download

    if "PYTEST_XDIST_WORKER" in os.environ:
        # Threads that wait for a core spin.
        torch.set_num_threads(1)
    try:
        snapshot_download(name, allow_patterns=["*.json", "*.safetensors", "*.txt", "*.jinja"])
    except OSError as error:
        missing(f"{name} cannot be downloaded: {error}")


@pytest.fixture(scope="module")
def smollm():
    download(TEXT_MODEL)
    with closing(open_provider(f"hf:{TEXT_MODEL}", CPU)) as provider:
        yield provider


@pytest.fixture(scope="module")
def smolvlm():
    """Encoding a picture is most of the cost, so equal pixels are encoded once. Smaller ones are misread."""
    download(IMAGE_MODEL)
    from transformers import Idefics3VisionTransformer as Vision

    encode, encoded = Vision.forward, {}

    def encode_once(self, pixel_values, **arguments):
        if (key := pixel_values.numpy().tobytes()) not in encoded:
            encoded[key] = encode(self, pixel_values, **arguments)
        return copy.copy(encoded[key])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Vision, "forward", encode_once)
        with closing(open_provider(f"hf:{IMAGE_MODEL}", CPU)) as provider:
            yield provider


@pytest.fixture
def tiny():
    need("torch", "transformers")
    from tests.evaluation import tiny

    return tiny


def test_the_command_runs_a_local_model_on_a_release(smollm, world, tmp_path):
    released(world, 2)
    names = ["--project", "dance", "--release", "v1", "--model", f"hf:{TEXT_MODEL}", "--device", "cpu"]
    call_command("evaluate", *names, "--languages", "en", "--output", str(tmp_path))
    results = json.loads((tmp_path / "results.json").read_text())
    assert (results["n"], results["low_letter_mass"], results["run"]["settings"]["class"]) == (2, 0, "SLM")
    assert [set(line["logprobs"]) for line in read_lines(tmp_path / "predictions.jsonl")] == [set("ABCD")] * 2


def varied_questions():
    """Of unequal length, so that some share a batch with padding."""
    records = [
        Record(id=f"v{n}", english=Wording("Which dance" + ", then" * n + "?", DANCES)) for n in range(3)
    ]
    return questions_for([*records, record()], images=False)


def logprobs(provider, asked):
    found = {each.question.key: each.reply.logprobs for each in ask(provider, asked)}
    return [found[question.key] for question in asked]


def test_letter_logprobs_match_lm_eval(smollm):
    need("lm_eval")
    from tests.evaluation.reference import harness_logprobs, open_harness

    asked = varied_questions()
    expected = harness_logprobs(open_harness(TEXT_MODEL), asked)
    assert logprobs(smollm, asked) == [pytest.approx(values, abs=1e-3) for values in expected]


def test_the_settings_say_what_was_used(smollm):
    settings = json.loads(json.dumps(smollm.settings()))
    assert (settings["class"], settings["dtype"], settings["letter_token"]) == ("SLM", "float32", "A")
    assert len(settings["revision"]) == 40
    assert settings["template"].endswith("{prompt}<|im_end|>\n<|im_start|>assistant\n")


def test_a_text_model_writes_free_text_and_takes_no_image(smollm):
    [(_, reply)] = send(smollm, {0: Prompt("What is the capital of France?", max_tokens=8)})
    assert "Paris" in reply.text
    assert "takes no images" in ask_one(smollm, image="red").reply.error


def test_the_image_decides_and_without_it_the_model_is_at_chance(smolvlm):
    wording = Wording("What colour is the circle?", COLOURS)
    records = [Record(id=colour, english=wording, image=colour) for colour in COLOURS]
    asked = questions_for(records, images=True, controls=[Control.HIDE_IMAGE])
    found = list(ask(smolvlm, asked, read_image=circle))
    right = [each.question.variant for each in found if COLOURS[each.option] == each.question.item]
    assert (right.count("plain"), right.count("no-image")) == (4, 1)
    assert min(each.reply.letter_mass for each in found) > 0.5
    assert smolvlm.model_class == "SMLM"


def test_an_image_model_writes_free_text_though_the_prompt_names_a_control_token(smolvlm):
    prompt = Prompt("What colour is the circle in this <image>?", lambda: circle("blue"), max_tokens=12)
    [(_, reply)] = send(smolvlm, {0: prompt})
    assert "blue" in reply.text.lower()


@pytest.mark.parametrize("architecture", ["llama", "gemma", "gemma3_text", "phi3", "qwen3", "mamba"])
def test_batching_and_the_shared_prefix_change_no_value(smollm, tiny, architecture):
    import torch

    from evaluation.providers.local.kernels import use_onednn
    from evaluation.providers.local.scoring import read_openings

    model = tiny.text_model(architecture, smollm.tokenizer).eval()
    prompts = [smollm.tokenizer.encode(question.prompt) for question in varied_questions()]
    # A repeat, and a prompt that is wholly a prefix of another.
    prompts = [*prompts, prompts[0], prompts[0][:40]]
    with torch.inference_mode():
        greedy, first = [], [model(torch.tensor([ids])).logits[0, -1].log_softmax(-1) for ids in prompts]
        for ids in prompts:
            greedy.append(reply := [])
            for _ in range(5):
                reply.append(int(model(torch.tensor([ids + reply]), logits_to_keep=1).logits[0, -1].argmax()))
        # Right, wrong at once, wrong later, none, empty, right but shorter, and right.
        guesses = [greedy[0][2:4], [7, 7, 7], [greedy[2][2], 7], None, [], greedy[5][2:3], greedy[6][2:4]]
        use_onednn(model)
        batched = read_openings(model, prompts, lambda index, begun: guesses[index])
    torch.testing.assert_close([each.logprobs for each in batched], first, atol=1e-4, rtol=0)
    known = [reply[:length] for reply, length in zip(greedy, [5, 3, 4, 2, 3, 4, 5], strict=True)]
    assert [each.tokens for each in batched] == known


@pytest.mark.parametrize("architecture", ["llava", "paligemma", "gemma3", "blip2"])
def test_the_image_reaches_other_architectures(tiny, tmp_path, architecture):
    provider = open_provider(tiny.save(tmp_path, *tiny.image_model(architecture)), CPU)
    red, again, blue, hidden = (
        ask_one(provider, max_tokens=1, image=name).reply.logprobs for name in ("red", "red", "blue", "")
    )
    assert red == again
    assert red != blue != hidden
    assert list(hidden) == list("ABCD")
    [(_, reply)] = send(provider, {0: Prompt("Describe it.", lambda: circle("red"), max_tokens=3)})
    assert reply.truncated


@pytest.mark.parametrize("lacking", ["num_query_tokens", "image_token_index"])
def test_a_blip2_that_would_not_see_the_image_is_refused(tiny, tmp_path, lacking):
    model, processor = tiny.image_model("blip2")
    setattr(processor if lacking == "num_query_tokens" else model.config, lacking, None)
    with pytest.raises(Fatal, match=f"lacks? {lacking}"):
        open_provider(tiny.save(tmp_path, model, processor), CPU)


def test_sixteen_bits_do_not_round_the_letters_into_ties():
    need("torch")
    import torch

    from evaluation.providers.local.letters import precise_letters

    narrow = torch.nn.Linear(2, 2, bias=False, dtype=torch.bfloat16)
    narrow.weight.data = torch.tensor([[20, 0], [20, 0.01]], dtype=torch.bfloat16)
    hidden = torch.ones(1, 2, dtype=torch.bfloat16)
    assert narrow(hidden).diff().item() == 0
    precise_letters(SimpleNamespace(get_output_embeddings=lambda: narrow), [0, 1])
    assert narrow(hidden).diff().item() == pytest.approx(0.01, abs=1e-4)


def test_output_that_is_not_finite_is_never_an_answer(tiny, tmp_path):
    model = tiny.text_model("llama", tokenizer := tiny.bare_tokenizer())
    # The trial question has no digit.
    model.get_input_embeddings().weight.data[tokenizer.encode("0")] = float("nan")
    prediction = ask_one(open_provider(tiny.save(tmp_path / "later", model, tokenizer), CPU))
    assert (prediction.outcome, prediction.choice) == ("error", None)
    model.get_input_embeddings().weight.data[:] = float("nan")
    with pytest.raises(Fatal, match="not finite"):
        open_provider(tiny.save(tmp_path / "always", model, tokenizer), CPU)


def test_a_long_prompt_is_one_error_and_the_cap_counts_prompts(tiny, tmp_path):
    provider = open_provider(tiny.base_model(tmp_path), CPU)
    short, long, *more = (replace(each, max_tokens=1) for each in questions(11))
    first, second = ask(provider, [short, replace(long, prompt="step " * 600)])
    assert (bool(first.reply.logprobs), second.outcome) == (True, "error")
    assert "context holds 512" in second.reply.error
    found = []
    with pytest.raises(CapReached):
        found.extend(ask(provider, more, Limits(max_requests=5)))
    assert len(found) == 5


def test_a_base_model_is_prompted_without_a_template(tiny, tmp_path):
    provider = open_provider(tiny.base_model(tmp_path), CPU)
    assert provider.settings()["template"] in ("{prompt}", "{prompt}\nAnswer:")
    assert list(ask_one(provider, max_tokens=1).reply.logprobs) == list("ABCD")


@pytest.mark.parametrize(
    ("begins", "chat", "generated"),
    [
        ("A<|im_end|>", True, False),
        (f"A. {DANCES[0]}<|im_end|>", True, False),
        (f"A. {DANCES[0]} is", True, True),
        (f"A. {DANCES[0]}\n", True, True),
        ("A resposta", True, True),
        ("**C", True, True),
        (f"A. {DANCES[0]}\nQuestion", False, False),
        (f"A. {DANCES[0]}\nB", False, True),
        ("A\n", False, True),
    ],
)
def test_a_local_first_token_counts_only_as_a_label(smollm, monkeypatch, begins, chat, generated):
    import torch

    from evaluation.providers.local.scoring import Opening

    tokens = smollm.tokenizer.encode(begins)
    values = torch.full([len(smollm.tokenizer)], -9.0)
    values[tokens[0]] = -0.1
    if not chat:
        monkeypatch.setattr(smollm, "_template", lambda prompt: None)
    monkeypatch.setattr(smollm, "_opening", lambda prompts, cued: [Opening(values, tokens)])
    monkeypatch.setattr(smollm, "_generate", lambda prompt, begun: Reply("C"))
    assert ask_one(smollm).choice == ("C" if generated else "A")


@pytest.mark.parametrize(
    ("writes", "reply", "outcome"),
    [
        (" Bihu\n\nQuestion: And from Gujarat?\nAnswer: A", "Bihu", "answered"),
        (" C\nQuestion", "C", "answered"),
        (" A\nB\nC\nD", None, "cut_off"),
        (" A. Garba\nB. Odissi\n", None, "cut_off"),
    ],
)
def test_a_base_model_that_never_stops_is_read_by_its_first_line(tiny, tmp_path, writes, reply, outcome):
    provider = open_provider(tiny.base_model(tmp_path), replace(CPU, always_generate=True))
    tokens = cycle(provider.tokens(writes))

    def write(_module, _inputs, logits):
        logits[..., next(tokens)] = 1e4

    provider.model.get_output_embeddings().register_forward_hook(write)
    found = ask_one(provider, max_tokens=10)
    assert (found.outcome, found.choice and found.reply.text) == (outcome, reply)
    tokens = cycle(provider.tokens(" Bihu\nB. Odissi"))
    [typed] = ask(provider, [replace(questions(1)[0], format=SHORT_ANSWER, options=(), max_tokens=10)])
    assert (typed.outcome, typed.reply.text) == ("answered", "Bihu")


def test_a_reply_carried_on_from_its_opening_is_the_generated_one(tiny, tmp_path):
    tokenizer = tiny.bare_tokenizer(chat_template="{{ messages[0].content }}")
    provider = open_provider(tiny.save(tmp_path, tiny.text_model("llama", tokenizer), tokenizer), CPU)
    prompt = Prompt("Which dance?", letters="AB", max_tokens=2)
    provider.ending = provider.ending._replace(cued=False)
    [carried_on], [generated] = provider.reply([prompt]), provider.reply([replace(prompt, letters="")])
    assert carried_on.logprobs and generated.truncated
    assert replace(carried_on, logprobs=None) == generated


def test_a_local_model_can_be_made_to_generate_and_a_resumed_run_keeps_its_weights(smollm):
    options = replace(CPU, always_generate=True, revision="a-branch-that-has-moved")
    provider = open_provider(smollm.spec, options, smollm.settings())
    assert provider.settings()["revision"] == smollm.settings()["revision"]
    [generated] = ask(provider, [replace(questions(1)[0], max_tokens=8)])
    assert (generated.reply.logprobs, generated.choice) == (None, ask_one(smollm).choice)
    assert provider.settings()["method"] == "generate_and_parse"


def test_a_models_own_code_runs_only_when_allowed(tiny, tmp_path):
    spec = tiny.base_model(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    config |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text("raise RuntimeError('its code ran')")
    with pytest.raises(Fatal, match="not allowed"):
        open_provider(spec, CPU)
    with pytest.raises(Fatal, match="its code ran"):
        open_provider(spec, replace(CPU, allow_remote_code=True))


def test_a_folder_that_is_no_model_is_named(tmp_path):
    need("torch", "transformers")
    with pytest.raises(Fatal, match=f"{tmp_path.name} cannot be loaded"):
        open_provider(f"hf:{tmp_path}")
