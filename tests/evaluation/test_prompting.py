"""The instruction's language, a team's template, and solved examples. The text is model-written."""

import re

import pytest
from django.core.management import CommandError

from annotation.core.records import Record, SourceInfo, Wording
from evaluation.models import Run
from evaluation.protocol import Control, Prompting, questions_for
from evaluation.protocol.examples import Examples, TooFewExamples
from evaluation.protocol.instructions import NATIVE_WORDS
from evaluation.protocol.templates import clean_template
from exports.formats.question_prompt import write_prompt
from exports.releases.freezing import freeze_release
from exports.takedowns.taking_down import take_down
from tests.evaluation.making import evaluated, offer, release_url, released, work
from tests.exports.making import finish_jobs, imported, read_lines

OPTIONS = ["Garba", "Odissi", "Bihu", "Kathak"]
ASSAM = "Which folk dance comes from Assam?"


def record(id, question=ASSAM, options=OPTIONS, language="hi", **fields):
    return Record(id, language=language, native=Wording(question, options), answer_index=2, **fields)


def prompt(asked, controls=(), **prompting):
    return questions_for([asked], images=True, controls=controls, prompting=Prompting(**prompting))[-1].prompt


def test_each_of_the_twelve_languages_has_its_own_words_and_any_other_the_english():
    english = prompt(record("q"))
    own = {prompt(record("q", language=tag), native=True) for tag in NATIVE_WORDS}
    assert len(own - {english}) == 12
    assert all(
        "A, B, C, D" in each and each.endswith(f"{ASSAM}\nA. Garba\nB. Odissi\nC. Bihu\nD. Kathak")
        for each in own
    )
    assert "\nPergunta: " in prompt(record("q", language="pt-BR"), native=True)
    for tag in ("ta", "zh-Hant", "hi-Latn", "en-NZ"):
        assert prompt(record("q", language=tag), native=True) == english


def test_a_template_is_filled_once_and_other_braces_stay():
    template = clean_template(
        '{"pick": \\boxed{X}} {{letter}} {letters}\r\n{question}\r\n{options}\r\n', native=False
    )
    assert write_prompt("Is {options} \\1?", ["a", "b"], template=template) == (
        '{"pick": \\boxed{X}} {letter} A, B\nIs {options} \\1?\nA. a\nB. b'
    )


def test_an_example_is_a_whole_prompt_with_its_letter_and_is_not_rotated():
    examples = Examples([record("d", "Which drum is played?", ["w", "x", "y"])], 1)
    asked = record("q", options=["a", "b", "c"])
    assert prompt(asked, [Control.ROTATE], examples=examples, template="{question}\n{options}\nLetter:") == (
        f"Which drum is played?\nA. w\nB. x\nC. y\nLetter: C\n\n{ASSAM}\nA. c\nB. a\nC. b\nLetter:"
    )
    shown = prompt(asked, examples=examples, native=True)
    assert shown.endswith("C. y\nउत्तर: C\n\n" + prompt(asked, native=True))


def test_no_example_gives_the_question_away_and_the_order_is_fixed():
    asked = record("q", source=SourceInfo(passage="Bihu is danced in Assam."))
    unfair = [
        asked,
        record("twin", "Which folk-dances come from Assam?"),
        record("options", options=["Sattriya", "Lavani", "Chhau", "Giddha"]),
        record("passage", "Where is it danced in spring?", source=asked.source),
        record("translation", "यह कौन सा नृत्य है?", original_id="q"),
        record("picture", "What is shown?", image="a.png"),
        record("language", "Quelle danse?", language="fr"),
    ]
    fair = [record(f"d{number}", f"Who founded school {number}?") for number in range(6)]
    first, second = (
        [each.record.id for each in Examples(dev, 6).before(asked, "hi")]
        for dev in (unfair + fair, fair[::-1])
    )
    assert first == second != sorted(first)
    with pytest.raises(TooFewExamples, match="6 of 7"):
        Examples(unfair + fair, 7).before(asked, "hi")


@pytest.mark.either_database
def test_the_command_records_its_prompt_and_continues_only_the_same_one(
    evaluate, model_server, world, tmp_path
):
    imported(world, 4, world.add_locale("NO", "no"))
    imported(world, 4)
    release = freeze_release(world.admin, world.project, "v2", dev_percent=50)
    (file := tmp_path / "t.txt").write_text("{instruction}\r\nक: {question}\r\n{options}\r\n", "utf-16")
    flags = ["--release", "v2", "--instruction", "native", "--template", str(file), "--shots", "1"]
    with pytest.raises(CommandError, match="cap of 3"):
        evaluate(*flags, "--max-requests", "3")
    run = evaluate(*flags)["run"]
    assert (run["instruction"], run["shots"], run["untranslated"]) == ("native", 1, ["no"])
    assert run["template"] == "{instruction}\nक: {question}\n{options}"
    lines = read_lines(tmp_path / "out" / "predictions.jsonl")
    assert sorted(each.prompt for each in model_server.requests) == sorted(line["prompt"] for line in lines)
    dev = {
        text
        for row in release.held().filter(split="dev")
        for text in row.record.values()
        if isinstance(text, str)
    }
    for line in lines:
        example, asked = re.findall("^क: (.*)", line["prompt"], re.M)
        assert example in dev - {asked} and example.isascii() == asked.isascii()
        assert line["prompt"].startswith("नीचे" if line["language"] == "hi" else "Answer the")
    assert "shots" not in evaluate("--release", "v2")["run"] and Run.objects.count() == 2
    label = Run.objects.get(pk=run["id"]).caveat
    assert re.fullmatch("1-shot; native instruction, but English for no; template [0-9a-f]{6}", label)
    browser = world.browser(world.admin)
    for page in ("", "breakdown/", "language-gap/", "compare/"):
        assert label in browser.get(f"/p/dance/results/v2/{page}").text, page


@pytest.mark.parametrize(
    ("template", "flags", "cause"),
    [
        ("{question}{options}", ["--shots", "2"], "this release has none"),
        ("{question}{options}", ["--shots", "-1"], "0 to 20"),
        ("{question}{options}", ["--instruction", "native"], "put {instruction}"),
        ("", [], "must have {question} once"),
        ("{question}{choices}", [], "has {choices}"),
        ("{question}{options}" + "क" * 50_000, [], "up to 4000"),
    ],
    ids=range(6),
)
def test_a_prompt_that_cannot_be_made_is_refused_before_any_request(
    evaluate, model_server, tmp_path, template, flags, cause
):
    (tmp_path / "t.txt").write_text(template)
    with pytest.raises(CommandError, match=re.escape(cause)) as raised:
        evaluate("--template", str(tmp_path / "t.txt"), *flags)
    assert (raised.value.returncode, model_server.requests, Run.objects.count()) == (2, [], 0)


def test_the_api_and_the_page_count_the_examples_and_a_worker_sends_them(world, model_server):
    release = released(world, 6, dev_percent=50)
    offer(model_server, sees_images=False)
    api, wanted = world.api(world.admin), {"models": ["m"], "shots": 2, "instruction": "native"}
    [estimate] = api.post(release_url(release, "run-estimate/"), wanted).json()["estimates"]
    refused = api.post(release_url(release, "runs/"), wanted | {"shots": 3})
    assert refused.status_code == 400 and "2 of 3 examples" in refused.text
    form = wanted | {"languages": ["native", "en"], "template": "", "start": ""}
    world.browser(world.admin).post("/p/dance/results/v1/new-run/", form)
    run = work(Run.objects.get())
    assert (run.state, run.caveat) == ("done", "2-shot; native instruction")
    sent = [each.prompt for each in model_server.requests]
    assert (len(sent), sum(map(len, sent))) == (estimate["most"], estimate["characters"])
    assert {each.count("\nA. ") for each in sent} == {3}


@pytest.mark.either_database
def test_a_takedown_erases_a_question_where_it_was_an_example(world, model_server):
    release = released(world, 6, dev_percent=50)
    run = evaluated(world, release, model_server, shots=2)
    gone = release.held().filter(split="dev").first()
    quoting = run.predictions.filter(prompt__contains=gone.record["question_en"])
    assert quoting.exclude(pin=gone).exists()
    take_down(world.admin, world.project, "question", gone.item.public_id, "A court said so.")
    finish_jobs(world)
    assert not quoting.exists()
