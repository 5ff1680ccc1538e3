"""A built release in the real tools, by the commands that its own card prints."""

import json
import os
import re
import shlex
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from django.core.management import call_command

from annotation.core.answer_formats import KEY_FIELDS
from annotation.core.records import Record
from evaluation.models import Run
from evaluation.protocol import questions_for
from evaluation.results.files import run_summary
from exports.formats import manifest
from tests import needs
from tests.exports.making import built, imported, read_lines, sourced, unpacked
from tests.formats.making import families, settled
from tests.matrix.test_routes import undone
from tests.translating import WORDS, translation
from tests.world import PromptWorld, World

pytestmark = pytest.mark.django_db

VENV = Path(os.environ.get("NRITYAM_HARNESSES", Path(__file__).resolve().parents[2] / ".venv" / "harnesses"))
AWKWARD = '{{ 7*7 }} {question} %s "it" \\n: #1\nශ්‍රී \u2028 2024-01-01?'
# It reads the right option's text off the prompt, and is wrong on the awkward questions alone.
ORACLE = """
import re
def pick(prompt):
    wanted = "Damaru" if "7*7" in prompt else "Ghungroo|घुँघरू|Grelots"
    return re.findall(rf"^([A-D])[.] (?:{wanted}|True|गलत|Faux)$", prompt, re.M)[-1]

def write(prompt):
    return "**ankle bells.**" if "Kathak" in prompt else "Not Grelots"
"""
LM_EVAL = """
from lm_eval.__main__ import cli_evaluate
from lm_eval.api.registry import register_model
from lm_eval.models.dummy import DummyLM

@register_model("oracle")
class Oracle(DummyLM):
    def loglikelihood(self, requests, **options):
        return [(-float(pick(r.args[0]) != r.args[1][-1]), False) for r in requests]

    def generate_until(self, requests, **options):
        return [write(r.args[0]) for r in requests]

    def apply_chat_template(self, chat_history, add_generation_prompt=True):
        return "".join(f"<{turn['role']}>{turn['content']}" for turn in chat_history) + "\\n<assistant>"

cli_evaluate()
"""
INSPECT = """
from inspect_ai._cli.main import inspect, main
from inspect_ai.model import ModelAPI, ModelOutput, ModelUsage, modelapi

class Oracle(ModelAPI):
    async def generate(self, input, tools, tool_choice, config):
        pictures = [part.image[:22] for part in input[0].content if part.type == "image"]
        # A picture's question gets a wordy reply, which needs the follow-up.
        answer = pick if "\\nA. " in input[0].text else write
        reply = f"I see {pictures}" if pictures and len(input) == 1 else answer(input[0].text)
        output = ModelOutput.from_content("oracle", reply)
        output.usage = ModelUsage()
        return output

modelapi(name="oracle")(lambda: Oracle)
main()
"""


def mixed_release():
    """Every format, once in each split."""
    world = World("mixed")
    world.configure(fewest_options=3, passage_in_question=True)
    three = {"options": ["मंजीरा", "घुँघरू", "डमरू"], "options_en": ["Manjira", "Ghungroo", "Damaru"]}
    imported(world, [{"source": sourced(1), **three}, {"source": sourced(2)}])
    for code in families(world, world.add_locale("", "fr")):
        settled(world, world.submitted(format=code))
    return built(world, "m", dev_percent=50, withhold_keys=True)


def dev_shares(folder):
    """The oracle's score by format. On statements and short answers it is right only in English."""
    wordings = Counter()
    for record in map(Record.from_dict, items(folder, "dev")):
        wordings[record.format.code] += len(record.sides())
    return {"choice": 1, **{code: 1 / wordings[code] for code in ("true_false", "short_answer")}}


@pytest.fixture(scope="module")
def folders(django_db_setup, django_db_blocker, tmp_path_factory):
    if not (VENV / "bin" / "inspect").exists():
        needs.missing("the evaluation harnesses are not installed: run `make harnesses`")
    with django_db_blocker.unblock(), undone():
        world = World()
        world.configure(name='No: "dance"\n---\n<b>{{ x }}')
        pictures = [f"{number}.png" for number in range(4)]
        rows = [{"question_en": f"{AWKWARD} {number}", "source": sourced(number)} for number in range(4)]
        originals = imported(
            world, rows + [{"image": name, "source": sourced(name)} for name in pictures], pictures=pictures
        )
        french = world.add_locale("", "fr")
        for number, original in enumerate(originals[:5]):
            translation(world, original, french, question=f"Quoi, {number} ?", options=WORDS["fr"][1])
        # YAML 1.1 reads a bare `no` as false.
        imported(world, [{}, {}, {}, {"question_en": None, "options_en": None}], world.add_locale("NO", "no"))
        options = {"dev_percent": 25, "withhold_keys": True, "canary": True, "balance_keys": True}
        release = built(world, "1.0", licence="CC BY 4.0", description=AWKWARD, **options)
        # One name for both, since `datasets` caches a folder by its name.
        made = {v: unpacked(release, tmp_path_factory.mktemp(v) / "release", v) for v in release.variants}
        made["mixed"] = unpacked(mixed_release(), tmp_path_factory.mktemp("m") / "mixed", "public")
        world = PromptWorld()
        for changes in ({"norm_en": AWKWARD}, {}, {"source": None}):
            world.approved(**changes)
        # The releases stay in the database, for the tools' logs to be imported.
        yield made | {
            "prompts": unpacked(built(world, dev_percent=50), tmp_path_factory.mktemp("p") / "prompts")
        }


def run(folder, *command):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(folder.parent / "hf"), "HOME": str(folder.parent)}
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "HF_"))}
    env |= offline | {"PATH": f"{VENV / 'bin'}{os.pathsep}{env['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    assert manifest.check(folder) == []
    return done.stdout


def printed(folder, heading):
    return re.search(rf"### {heading}\n.*?```\w+\n(.*?)\n```", (folder / "README.md").read_text(), re.S)[1]


def python(folders, heading, more):
    """What `more` prints after each card's own code. One process serves all: the tools are slow to start."""
    steps = (f"os.chdir({str(at)!r})\n{printed(at, heading)}\n{more}" for at in folders.values())
    lines = run(folders["full"], "python", "-c", "\n".join(["import os", *steps])).splitlines()
    assert not any(map(manifest.check, folders.values()))
    return dict(zip(folders, (json.loads(line) for line in lines if line.startswith("[")), strict=True))


def shell(folder, heading, program, script, model):
    """The card's command, with a model of ours registered first."""
    (folder.parent / "oracle.py").write_text(ORACLE + script)
    command = printed(folder, heading).replace(*model)
    return run(folder, "sh", "-c", command.replace(program, "python ../oracle.py", 1))


def items(folder, split=None):
    return [item for item in read_lines(folder / "items.jsonl") if split in (None, item["split"])]


def evaluated(folder, split, images):
    """What `evaluate` asks, by item and language."""
    questions = questions_for(map(Record.from_dict, items(folder, split)), images=images)
    return {f"{each.item}-{each.language}": each for each in questions}


def known(questions):
    return sum("7*7" not in each.prompt for each in questions) / len(questions)


def imported_score(logs, label, wanted):
    """Of the external run that the logs make, which must have an answer to each question wanted."""
    call_command("import_predictions", logs, "--project", "dance", "--release", "1.0")
    summary = run_summary(Run.objects.get(label=label))
    assert (summary["n"], summary["unparsed"], summary["run"]["settings"].get("missing")) == (
        len(wanted),
        0,
        None,
    )
    assert 0 < summary["accuracy"] < 1
    return pytest.approx(summary["accuracy"])


def check_mixed_import(folder, logs, label):
    """The logs of every format get the scores here that the tool gave them."""
    call_command("import_predictions", logs, "--project", "mixed", "--release", "m", "--label", label)
    found = run_summary(Run.objects.get(label=label))["formats"]
    assert found.pop("long_answer")["ungraded"]
    assert {code: each["accuracy"] for code, each in found.items()} == pytest.approx(dev_shares(folder))


def test_datasets_loads_each_config_and_decodes_the_pictures(folders):
    found = python(
        folders,
        "datasets",
        "import json, datasets, huggingface_hub\n"
        "rows = {config: [row | {'split': split, 'image': row['image'] and row['image'].convert('L').size}\n"
        "    for split, part in load_dataset(os.getcwd(), config).items() for row in part]\n"
        "    for config in datasets.get_dataset_config_names(os.getcwd())}\n"
        "print(json.dumps([rows, huggingface_hub.DatasetCard.load('README.md').data.to_dict()]))",
    )
    for name, (loaded, _card) in found.items():
        absent = {"tags": None} | ({} if name == "prompts" else {"original_id": None})
        if name == "mixed":
            absent |= {"format": "choice", **dict.fromkeys(KEY_FIELDS)}
            assert [row["accepted"] for row in loaded["en"] if row["accepted"]] == [
                ["Ghungroo", "Ankle bells"]
            ]
        wanted = {i["id"]: absent | i | {"image": i["image"] and [64, 48]} for i in items(folders[name])}
        assert {row["id"]: row for row in loaded["all"]} == wanted
    for loaded, card in (found["full"], found["public"]):
        assert {config: len(rows) for config, rows in loaded.items()} == {
            "all": 17,
            "IN-hi": 8,
            "NO-no": 4,
            "en": 11,
            "fr": 5,
            "hi": 8,
            "no": 4,
        }
        assert all(
            row["question"] and row["language"] == code for code in ("en", "fr") for row in loaded[code]
        )
        assert (card["license"], card["language"]) == ("cc-by-4.0", ["en", "fr", "hi", "no"])
        assert card["pretty_name"] == 'No: "dance" --- <b>{{ x }} 1.0'


def test_mlcroissant_reads_every_record_and_picture(folders):
    found = python(
        folders,
        "Croissant",
        "import json\n"
        "found = mlcroissant.Dataset('croissant.json').records('images') if os.path.isdir('images') else []\n"
        "sizes = {row['images/path'].decode(): row['images/content'].size for row in found}\n"
        "print(json.dumps([records, sizes], default=bytes.decode))",
    )
    for folder, (rows, pictures) in zip(folders.values(), found.values(), strict=True):
        for row, item in zip(rows, items(folder), strict=True):
            source = {f"source_{name}": value for name, value in (item.pop("source") or {}).items()}
            assert {name: row[f"items/{name}"] for name in item | source} == item | source
        assert pictures == {item["image"]: [64, 48] for item in items(folder) if item["image"]}


def check_lm_eval(folder, output, split, chat):
    """Returns the group's accuracy."""
    wanted = evaluated(folder, split, images=False)
    results = json.loads(next(output.rglob("results_*.json")).read_text())["results"]
    asked = {}
    for language in ("en", "fr", "hi", "no"):
        share = known([each for each in wanted.values() if each.language == language])
        assert results[f"dance_1_0_{language}"]["acc,none"] == pytest.approx(share)
        for row in read_lines(next(output.rglob(f"samples_dance_1_0_{language}_*"))):
            asked[f"{row['doc']['id']}-{language}"] = tuple(row["arguments"]["gen_args_1"].values())
    assert asked == {
        name: (f"<user>{each.prompt}\n<assistant>", "B") if chat else (each.prompt, "\nAnswer: B")
        for name, each in wanted.items()
    }
    return results["dance_1_0"]["acc,none"]


def check_mixed_lm_eval(folder):
    groups = json.loads(next(folder.parent.glob("lm-eval-results/*/results_*.json")).read_text())["groups"]
    scores = {name: each.get("acc,none", each.get("matched,none")) for name, each in groups.items()}
    wanted = {f"mixed_m_{code}".removesuffix("_choice"): share for code, share in dev_shares(folder).items()}
    assert scores == pytest.approx(wanted)
    asked = [row["doc"] for path in folder.parent.glob("lm-eval-*/*/samples_*") for row in read_lines(path)]
    prompts = [row["prompt"] for row in read_lines(folder / "tasks/prompts.jsonl")]
    assert Counter(doc["prompt"] for doc in asked) == Counter(prompts)
    assert (len(prompts), sum("on ankle bells." in prompt for prompt in prompts)) == (19, 4)
    assert manifest.check(folder) == []


def test_lm_eval_scores_each_language_and_its_imported_logs_get_the_same_accuracy(folders):
    folder, output = folders["full"], folders["full"].parent / "lm-eval-results"
    oracle = "oracle --model_args pretrained=my/model --log_samples --apply_chat_template"
    shell(folder, "lm-evaluation-harness", "lm_eval", LM_EVAL, ("hf --model_args pretrained=MODEL", oracle))
    accuracy = check_lm_eval(folder, output, "test", chat=True)
    assert accuracy == imported_score(output, "my/model", evaluated(folder, "test", images=False))


def test_lm_eval_scores_the_public_dev_split_and_answers_the_test_without_keys(folders):
    folder, model = (
        folders["public"],
        ("hf --model_args pretrained=MODEL", "oracle --model_args pretrained=m"),
    )
    mixed, script = folders["mixed"], f"{LM_EVAL}\nimport os, sys\nsys.dont_write_bytecode = True"
    headings = ("lm-evaluation-harness", "Long answers with lm-eval", "Answering with lm-eval")
    # One process runs all the commands, as the tool is slow to start.
    for at, heading in [(folder, headings[0]), *((mixed, each) for each in headings)]:
        command = printed(at, heading).replace(*model).replace("\\\n", "").splitlines()[-1]
        script += f"\nos.chdir({str(at)!r})\nsys.argv = {[*shlex.split(command), '--log_samples']!r}"
        script += "\ncli_evaluate()"
    shell(folder, "Answering with lm-eval", "lm_eval", script, model)
    check_mixed_lm_eval(mixed)
    call_command(
        "import_predictions",
        mixed.parent / "lm-eval-answers",
        "--project",
        "mixed",
        "--release",
        "m",
        "--label",
        "hidden",
    )
    assert run_summary(Run.objects.get(label="hidden"))["formats"]["short_answer"]["n"]
    check_lm_eval(folder, folder.parent / "lm-eval-results", "dev", chat=False)
    wanted = evaluated(folder, "test", images=False)
    assert known(wanted.values()) == imported_score(folder.parent / "lm-eval-answers", "m", wanted)


def test_inspect_answers_the_public_test_without_keys_in_its_own_format(folders):
    folder, logs = folders["public"], folders["public"].parent / "inspect-answers"
    listing = "import inspect_task\nprint(*(sample.id for sample in inspect_task.benchmark().dataset))"
    script = f"import sys\nsys.path.append('tasks')\n{listing}\n{INSPECT}"
    said = shell(folder, "Answering with Inspect", "inspect", script, ("MODEL", "oracle/x --display none"))
    assert set(said.splitlines()[0].split()) == set(evaluated(folder, "dev", images=True))
    wanted = evaluated(folder, "test", images=True)
    assert known(wanted.values()) == imported_score(next(logs.glob("*.eval")), "oracle/x", wanted)
    followed = Run.objects.get().predictions.filter(followed_up=True, reply__startswith="I see")
    assert followed.count() == sum(bool(each.image) for each in wanted.values())


def test_inspect_asks_text_and_image_questions_and_its_imported_log_gets_the_same_accuracy(folders):
    folder, logs = folders["full"], folders["full"].parent / "inspect-logs"
    mixed, model = folders["mixed"], ("MODEL", "oracle/x --log-format json --display none")
    # Its commands share the process, as the tool is slow to start.
    script = INSPECT.removesuffix("main()\n") + f"import os\nos.chdir({str(mixed)!r})\n"
    for command in printed(mixed, "Inspect").replace(*model).splitlines()[1:]:
        script += f"inspect.main({shlex.split(command)[1:]!r}, standalone_mode=False)\n"
    shell(folder, "Inspect", "inspect", f"{script}os.chdir({str(folder)!r})\nmain()", model)
    scores = {}
    for log in (json.loads(path.read_text()) for path in mixed.parent.glob("inspect-logs/*_*.json")):
        assert log["status"] == "success", log.get("error")
        found = log["results"]["scores"] if log.get("results") else []
        scores[log["eval"]["metadata"]["format"]] = [each["metrics"]["accuracy"]["value"] for each in found]
    assert scores == {"long_answer": [], **{c: [pytest.approx(s)] for c, s in dev_shares(mixed).items()}}
    check_mixed_import(mixed, mixed.parent / "inspect-logs", "every format")
    log = json.loads(next(logs.glob("*_*.json")).read_text())
    assert log["status"] == "success", log.get("error")
    wanted = evaluated(folder, "test", images=True)
    accuracy = log["results"]["scores"][0]["metrics"]["accuracy"]["value"]
    assert known(wanted.values()) == imported_score(logs, "oracle/x", wanted) == accuracy
    assert {sample["id"] for sample in log["samples"]} == set(wanted)
    assert {bool(each.image) for each in wanted.values()} == {True, False}
    for sample in log["samples"]:
        question, (first, *later) = wanted[sample["id"]], sample["messages"]
        assert first["content"][-1]["text"] == question.prompt
        followed = [
            "I see ['data:image/png;base64,']",
            "Which option did you choose? Reply with its letter (A, B, C, D) and nothing else.",
        ]
        assert [turn["content"] for turn in later] == [
            *(followed if question.image else []),
            sample["scores"]["choice"]["answer"],
        ]
