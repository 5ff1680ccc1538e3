"""Answers made elsewhere. The real tools' logs are imported in tests/exports/test_harnesses.py."""

import io
import json
import random
import zipfile

import pytest
from django.core.management import CommandError, call_command

from evaluation.models import Prediction, Run
from evaluation.results.answers import Results
from evaluation.results.facets import Cut
from evaluation.results.files import results_file, run_summary
from evaluation.runs import stored
from evaluation.runs.rereading import reread_run
from exports.releases.freezing import freeze_release
from tests.evaluation.making import PICTURED, released, start, work
from tests.exports.making import built, imported, read_lines, records, unpacked


@pytest.fixture
def give(tmp_path):
    """Imports lines, or a file's bytes. Returns the counts, the exit code, and what was said."""

    def give(release, lines, *more, name="m.jsonl"):
        data = lines if isinstance(lines, bytes) else "\n".join(map(json.dumps, lines)).encode()
        (tmp_path / name).write_bytes(data)
        out, err, code = io.StringIO(), io.StringIO(), 0
        where = ("--project", release.project.slug, "--release", release.name, "--json")
        try:
            call_command("import_predictions", tmp_path / name, *where, *more, stdout=out, stderr=err)
        except CommandError as error:
            code = error.returncode
            err.write(str(error))
        return json.loads(out.getvalue() or "null"), code, err.getvalue()

    return give


def right(release, /, languages=("hi", "en"), **more):
    return [
        {"id": item["id"], "language": language, "choice": item["answer"], **more}
        for item in records(release)
        for language in languages
    ]


def score(run=None):
    summary = run_summary(run or Run.objects.latest("pk"))
    return summary["right"], summary["n"]


def test_many_models_by_external_id_become_external_runs_and_are_stored_once(world, give):
    release = released(world, [{"id": f"q{n}"} for n in range(3)])
    key = records(release)[0]["answer"]
    replies = {"plain": f" {key}", "marked": f"**{key}**", "unclear": "A or B", "silent": ""}
    lines = [{"model": m, "external_id": f"q{n}", "reply": r} for n in range(3) for m, r in replies.items()]
    assert give(release, lines, "--dry-run")[0] == {"runs": 0, "stored": 0, "unmatched": 0}
    assert give(release, lines)[:2] == ({"runs": 4, "stored": 12, "unmatched": 0}, 0)
    runs = Results(release).runs
    assert {name: score(run) for name, run in runs.items()} == {
        **dict.fromkeys(("plain", "marked"), (3, 3)),
        **dict.fromkeys(("unclear", "silent"), (0, 3)),
    }
    assert set(runs["unclear"].predictions.values_list("outcome", flat=True)) == {"unparsed"}
    assert runs["plain"].external and not runs["plain"].in_terminal
    assert b"plain [external; native only]" in results_file(Results(release), "leaderboard.csv", Cut())
    counts, code, said = give(release, lines)
    assert (counts["runs"], code, Run.objects.count()) == (0, 0, 4) and "stored before" in said


def test_whatever_is_left_out_or_failed_counts_as_wrong(world, give):
    release, chance = released(world, 6), random.Random(1)
    for number in range(12):
        lines = right(release)
        kept = lines[:2] + chance.sample(lines[2:], number % 10)
        failed = [line | {"outcome": "error"} for line in lines if line not in kept and chance.random() < 0.5]
        said = give(release, failed + kept, "--label", f"m{number}")[2]
        assert score() == (len(kept), 12)
        assert f"{12 - len(kept)} missing, which count as wrong" in said
    assert Run.objects.latest("pk").caveat == "external; 9 answers missing"


def test_leaving_out_one_of_the_native_languages_raises_nothing(world, give):
    imported(world, 2, world.add_locale("NO", "no"))
    release = released(world, 2)
    give(release, [{"id": i["id"], "choice": i["answer"]} for i in records(release) if i["language"] == "hi"])
    assert score() == (2, 4)


def test_a_whole_split_modality_or_side_may_be_left_out_and_the_run_says_so(world, give):
    release = released(world, [{}] * 4 + [PICTURED], pictures=["a.png"], dev_percent=50)
    wanted = {i["id"] for i in records(release) if i["split"] == "test" and not i["image"]}
    give(release, [line for line in right(release, ["en"]) if line["id"] in wanted])
    assert (score(), Run.objects.get().caveat) == ((2, 2), "external; test split only; en only")


def test_repeats_count_once_and_unknown_ids_are_named_and_exit_with_1(world, give):
    release = released(world, 2)
    first, *others = right(release)
    wrong = first | {"choice": "D" if first["choice"] != "D" else "A"}
    lines = [wrong, first, *others, others[0], first | {"id": "nope"}, first | {"language": "fr"}]
    counts, code, said = give(release, lines)
    assert (counts, code, score()) == ({"runs": 1, "stored": 4, "unmatched": 2}, 1, (3, 4))
    assert "2 repeats left out, of which 1 differs" in said
    assert "row 7: No item of this release has the id “nope”" in said and "no wording in “fr”" in said


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spreadsheets_csv_gives_the_same_run(world, give, encoding):
    release = released(world, 2)
    rows = [f"{line['id']};{line['language'].upper()}; {line['choice'].lower()};x" for line in right(release)]
    data = "\r\n".join(["ID;Language;Choice;Note", *rows, ""]).encode(encoding)
    assert give(release, data, name="m.csv")[0] == {"runs": 1, "stored": 4, "unmatched": 0}
    assert score() == (4, 4)
    assert give(release, right(release))[0]["runs"] == 0


def test_a_runs_own_file_comes_back_with_its_score_and_can_be_read_again(world, give):
    release = released(world, 6, balance_keys=True)
    own = work(start(world, release, "baseline:random", controls=["rotate"]))
    counts, _code, said = give(release, b"".join(stored.lines(own)))
    assert counts["stored"] == 12 and "left out: 36" in said
    assert score() == score(own) == score(reread_run(world.admin, Run.objects.latest("pk")))


def test_prompts_of_another_order_or_a_named_other_release_store_nothing(world, give):
    first = released(world, 6)
    second = freeze_release(world.admin, world.project, "v2", balance_keys=True)
    same = freeze_release(world.admin, world.project, "v3")
    file = b"".join(stored.lines(work(start(world, first, "baseline:first"))))
    _counts, code, said = give(second, file)
    assert code == 2 and "another order of options" in said
    _counts, code, said = give(same, right(first, release="v1"))
    assert code == 2 and "made on release v1, not v3" in said
    assert Run.objects.count() == 1
    assert give(same, file)[0]["stored"] == 12


def test_bare_letters_of_another_order_are_noticed_but_a_liking_for_one_letter_is_not_refused(world, give):
    first = released(world, [{"answer": "ABCD"[n % 4], "answer_index": n % 4} for n in range(60)])
    second = freeze_release(world.admin, world.project, "v2", balance_keys=True)
    _counts, code, said = give(second, right(first))
    assert code == 2 and "fit the order of options in the items as they were written" in said
    _counts, code, said = give(first, right(second))
    assert code == 2 and "fit the order of options in release v2" in said
    assert not Run.objects.exists()
    for lines in (right(second), right(second, choice="A")):
        assert give(second, lines)[1] == 0 and not Run.objects.latest("pk").message


def test_an_inspect_log_keeps_cut_off_replies_and_errors_from_scoring(world, give):
    release = released(world, 3)
    endings = [("stop", None), ("max_tokens", None), ("stop", {"message": "timeout"})]
    samples = [
        {
            "id": f"{item['id']}-en",
            "epoch": epoch,
            "input": item["question_en"],
            "choices": item["options_en"],
            "metadata": {"language": "en"},
            "messages": [],
            "output": {"choices": [{"message": {"content": item["answer"]}, "stop_reason": stop}]},
            "error": error,
        }
        for item, (stop, error) in zip(records(release), endings, strict=True)
        for epoch in (1, 2)
    ]
    log = {"eval": {"model": "x/y", "config": {"epochs": 2}}, "plan": {}, "samples": samples}
    give(release, json.dumps(log, indent=2).encode(), name="log.json")
    assert {run.label: score(run) for run in Run.objects.all()} == {f"x/y, epoch {n}": (1, 3) for n in (1, 2)}
    assert set(Prediction.objects.values_list("outcome", flat=True)) == {"answered", "cut_off", "missing"}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data if isinstance(data, bytes) else "\n".join(map(json.dumps, data)))
    return packed.getvalue()


def test_a_zipped_folder_gives_a_run_for_each_model_and_number_of_examples(world, give):
    release = released(world, 2)

    def samples(scores):
        return [
            {
                "doc": {"id": item["id"], "language": "en"},
                "arguments": {"gen_args_0": {"arg_0": " ".join([item["question_en"], *item["options_en"]])}},
                "resps": [[[scores(at == item["answer_index"]), "False"]] for at in range(4)],
            }
            for item in records(release)
        ]

    said = {"choices": [{"message": {"content": "?"}, "stop_reason": "stop"}]}
    sample = {"id": records(release)[0]["id"], "input": "", "messages": [], "output": said}
    log = {"header.json": [{"eval": {"model": "x/y", "config": {}}}], "samples/1.json": [sample]}
    files = {
        "m/results_2025-01-01T10-00.json": [{"model_name": "m", "n-shot": {"t": 0}}],
        "m/samples_t_2025-01-01T10-00.jsonl": samples(lambda right: "-1.5"),
        "m/results_2025-01-01T11-00.json": [{"model_name": "m", "n-shot": {"t": 5}}],
        "m/samples_t_2025-01-01T11-00.jsonl": samples(lambda right: "-0.5" if right else "-inf"),
        "inspect/log.eval": zipped(log),
        "inspect/logs.json": [{"log.eval": {}}],
        "own/a/predictions.jsonl": right(release),
        "own/b/predictions.jsonl": right(release)[:3],
        "__MACOSX/own/._predictions.jsonl": b"\0",
        "notes.txt": b"Sent on Monday",
    }
    _counts, code, said = give(release, zipped(files), name="sent.zip")
    assert code == 0 and "m finds two options equally likely on 2 of" in said, said
    assert {run.label: score(run) for run in Run.objects.all()} == {
        "m": (0, 2),
        "m, 5-shot": (2, 2),
        "x/y": (0, 2),
        "a/predictions": (4, 4),
        "b/predictions": (3, 4),
    }


def test_the_public_variants_prompts_come_back_with_replies_and_are_scored(world, give, tmp_path):
    imported(world, 4)
    release = built(world, withhold_keys=True)
    prompts = read_lines(unpacked(release, tmp_path / "public", "public") / "tasks" / "prompts.jsonl")
    assert {name for line in prompts for name in line} == {"id", "image", "split", "language", "prompt"}
    keys = {item["id"]: item["answer"] for item in records(release)}
    give(release, [line | {"reply": keys[line["id"]], "model": "theirs"} for line in prompts[1:]])
    assert score(Run.objects.get(label="theirs")) == (7, 8)


def test_a_file_that_cannot_be_used_is_refused_with_its_cause_and_stores_nothing(world, give):
    release = released(world, 1)
    good = json.dumps(right(release)[0]).encode() + b"\n"
    for data, cause in {
        b"": "There is no table",
        b"[]": "no answers in this file",
        good + b'{"id": "x", "choi': "line 2 is broken",
        good + b'{"id": "x", "answer": "A"}': "row 2: An answer needs a “choice” or a “reply”",
        good + b'{"choice": "A"}': "no “id” or “external_id”",
        good + b'{"id": "x", "choice": 1}': "The choice “1” is not a letter",
        good + b'{"id": ["x"], "choice": "A"}': "“id” must be text",
        b'{"doc": {}, "resps": []}': "not a log that lm-eval wrote",
        b'{"eval": {}, "plan": {}, "samples": [{}]}': "not a log that Inspect wrote",
        b"id,answer\nx,A\n": "No row has a “choice”",
        zipped({"notes.txt": b"Sent on Monday"}): "no answers in this file",
        zipped({"a.jsonl": good, "b.jsonl": b'{"choice": "A"}'}): "b.jsonl, row 1: This answer has no",
        b"PK\x03\x04 and no more": "damaged or cut short",
    }.items():
        _counts, code, said = give(release, data)
        assert code == 2 and cause in said, said
    assert not Run.objects.exists()
