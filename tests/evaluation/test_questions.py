import subprocess
import sys

import pytest

from annotation.core.records import Record, Wording
from evaluation.protocol import Control, ask, predict, questions_for
from evaluation.providers import Fatal, Method, Reply, open_provider
from evaluation.providers.model_classes import classify, named_size
from tests.evaluation.items import DANCES, questions, record


def test_the_prompt_is_the_documented_one():
    assert questions(1)[0].prompt == (
        "Answer the multiple-choice question below. Exactly one option is right. "
        "Reply with the letter of that option (A, B, C or D) and nothing else.\n\n"
        "Question: Which dance comes from Assam? (0)\nA. Garba\nB. Odissi\nC. Bihu\nD. Kathak"
    )


@pytest.mark.parametrize(
    ("languages", "asked"),
    [
        (["native", "en"], ["hi", "en"]),
        (["native"], ["hi"]),
        (["en"], ["en"]),
        (["hi"], ["hi"]),
        (["fr"], []),
    ],
)
def test_languages_are_chosen_by_side_or_by_tag(languages, asked):
    assert [each.language for each in questions_for([record()], images=False, languages=languages)] == asked


def test_an_english_item_is_asked_once():
    only_english = Record(id="1", language="en", english=Wording("Which?", DANCES))
    assert len(questions_for([only_english], images=False, languages=["native"])) == 1
    assert len(questions_for([record(language="en")], images=False)) == 1


def test_a_text_model_gets_no_image_item_even_with_the_image_hidden():
    asked = questions_for([record(1), record(2, image="red")], images=False, controls=list(Control))
    assert {each.item for each in asked} == {"1"}


def test_every_rotation_maps_back_to_the_original_option():
    asked = questions_for([record()], images=False, languages=["en"], controls=[Control.ROTATE])
    letters = [each.letters[each.options.index("Bihu")] for each in asked]
    assert letters == ["C", "B", "A", "D"]
    assert all(f"{letter}. Bihu" in each.prompt for each, letter in zip(asked, letters, strict=True))
    assert [predict(each, Reply("Bihu")).option for each in asked] == [2, 2, 2, 2]


def test_each_control_hides_one_thing():
    controls = [Control.HIDE_QUESTION, Control.HIDE_IMAGE]
    asked = questions_for(
        [record(1, image="red"), record(2)], images=True, languages=["en"], controls=controls
    )
    assert [(each.item, each.variant, "Assam" in each.prompt, each.image) for each in asked] == [
        ("1", "plain", True, "red"),
        ("1", "no-question", False, "red"),
        ("1", "no-image", True, ""),
        ("2", "plain", True, ""),
        ("2", "no-question", False, ""),
    ]


def test_braces_and_line_breaks_in_an_item_stay_text():
    [question] = questions_for(
        [Record(id="1", english=Wording("{letters}?", ["x\nB. y", "z"]))], images=False
    )
    assert question.prompt.endswith("(A or B) and nothing else.\n\nQuestion: {letters}?\nA. x B. y\nB. z")


def test_an_item_without_options_is_named():
    with pytest.raises(ValueError, match="Item 7 needs 2 to 26 options"):
        questions_for([Record(id="7", english=Wording("Which?"))], images=False)


def test_an_image_is_never_dropped_silently(model_server):
    with pytest.raises(ValueError, match="read_image"):
        ask(model_server.open(), questions(1, image="red"))


def test_a_tie_is_not_broken():
    prediction = predict(questions(1)[0], Reply("A", {"A": -1, "B": -1, "C": -2}, Method.LETTER_PROBABILITY))
    assert (prediction.outcome, prediction.choice, prediction.option) == ("unparsed", None, None)


@pytest.mark.parametrize(
    ("name", "images", "expected"),
    [
        ("google/gemma-7b-it", False, "SLM"),
        ("meta-llama/Llama-3.1-8B-Instruct", False, "LLM"),
        ("Qwen2.5-14B-Instruct-1M", False, "LLM"),
        ("Mixtral-8x7B", False, "LLM"),
        ("qwen3:0.6b", False, "SLM"),
        ("HuggingFaceTB/SmolVLM-256M-Instruct", True, "SMLM"),
        ("google/gemma-3-12b-it", True, "MLM"),
        ("gpt-5", False, "LLM"),
    ],
)
def test_models_are_classed_by_size_and_modality(name, images, expected):
    assert classify(named_size(name), images) == expected


@pytest.mark.parametrize("spec", ["gpt-4", "hf:", "google:gemini", ""])
def test_a_bad_spec_says_how_to_write_one(spec):
    with pytest.raises(Fatal, match="hf:NAME, openai:NAME or anthropic:NAME"):
        open_provider(spec)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "evaluation.providers.local.loading", raising=False)
    with pytest.raises(Fatal, match='"local" extra'):
        open_provider("hf:any")


def test_importing_loads_nothing_heavy():
    heavy = {"torch", "transformers", "openai", "anthropic", "scipy", "matplotlib", "django"}
    code = f"import sys, evaluation.scores; print(sorted({heavy} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
