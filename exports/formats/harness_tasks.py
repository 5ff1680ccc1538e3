"""Tasks for lm-evaluation-harness and Inspect. People's text goes into data files, never into code."""

from contextlib import ExitStack
from importlib.resources import files as package_files
from pathlib import Path
from typing import IO

import yaml

from annotation.core.answer_formats import format_of
from annotation.core.records import LETTERS
from annotation.files.writing import json_text
from exports.formats.about import (
    ITEMS,
    About,
    Data,
    Progress,
    cache_key,
    identifier,
    read_items,
    split_of,
    wordings,
    write_text,
)
from exports.formats.manifest import file_hash
from exports.formats.question_prompt import CUE, write_prompt

LM_EVAL = "tasks/lm_eval"
INSPECT = "tasks/inspect_task.py"
# The Inspect task's own files, and the names that they have in this package.
CODE = {INSPECT: "inspect_task.py.txt", "tasks/reply_reader.py": "reply_reader.py"}
PROMPTS = "tasks/prompts.jsonl"
# In the place of a split's name, for test questions whose keys are withheld.
HIDDEN = "hidden"


def scored_split(about: About) -> str:
    return "dev" if about.withholds_keys else "test"


def write_tasks(folder: Path, about: About, progress: Progress) -> list[str]:
    """Where keys are withheld, a second group of tasks only logs the answers, for `import_predictions`."""
    if not about.kind.has_key:
        return []
    package = package_files("exports.formats")
    names = [write_text(folder, name, (package / own).read_text("utf-8")) for name, own in CODE.items()]
    names.append(PROMPTS)
    data_files = _write_prompts(folder, about, progress)
    names += [name for splits in data_files.values() for name in splits.values()]
    sha256 = file_hash(folder / ITEMS)
    for split in (scored_split(about), HIDDEN):
        asked = sorted(language for language, splits in data_files.items() if split in splits)
        if tasks := [_task(about, language, split, data_files[language], sha256) for language in asked]:
            names += [_write_yaml(folder, task["task"], task) for task in tasks]
            names.append(_write_yaml(folder, group_name(about, split), _group(about, split, tasks)))
    return names


def group_name(about: About, split: str) -> str:
    return f"{about.task_name}_{HIDDEN}" if split == HIDDEN else about.task_name


def _group(about: About, split: str, tasks: list[Data]) -> Data:
    mean = {"metric": "acc", "aggregation": "mean", "weight_by_size": True}
    return {
        "group": group_name(about, split),
        "task": [task["task"] for task in tasks],
        **({} if split == HIDDEN else {"aggregate_metric_list": [mean]}),
        "metadata": {"version": about.name},
    }


def _write_prompts(folder: Path, about: About, progress: Progress) -> dict[str, dict[str, str]]:
    """Whole prompts, so that no question passes through a template. Returns files by language and split."""
    data_files: dict[str, dict[str, str]] = {}
    streams: dict[str, IO[bytes]] = {}
    with ExitStack() as stack:
        prompts = stack.enter_context((folder / PROMPTS).open("wb"))
        for data in read_items(folder, about, progress):
            for language, suffix in wordings(data) if format_of(data).shuffles else ():
                prompt = write_prompt(data[f"question{suffix}"], data[f"options{suffix}"])
                asked = {name: data[name] for name in ("id", "image", "canary") if name in data}
                asked |= {"split": split_of(data), "language": language, "prompt": prompt}
                prompts.write(json_text(asked).encode() + b"\n")
                if data["image"]:
                    continue
                code, split = identifier(language), HIDDEN if data["answer_index"] is None else split_of(data)
                name = data_files.setdefault(code, {}).setdefault(
                    split, f"{LM_EVAL}/data/{code}-{split}.jsonl"
                )
                if name not in streams:
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    streams[name] = stack.enter_context((folder / name).open("wb"))
                document = _document(data, suffix, prompt) | {"language": language, "release": about.name}
                streams[name].write(json_text(document).encode() + b"\n")
    return data_files


def _document(data: Data, suffix: str, prompt: str) -> Data:
    options = data[f"options{suffix}"]
    return {
        **{name: data[name] for name in ("id", "external_id", "country", "canary") if name in data},
        "prompt": prompt,
        "letters": list(LETTERS[: len(options)]),
        "answer_index": data["answer_index"],
    }


def _task(about: About, language: str, split: str, files: dict[str, str], sha256: str) -> Data:
    splits = {name: file for name, file in files.items() if name in ("dev", split)}
    examples = {"fewshot_split": "dev"} if len(splits) == 2 else {}
    # lm-eval needs a target even to score nothing, and "bypass" is its metric for that.
    target, metric = ("{{answer_index or 0}}", "bypass") if split == HIDDEN else ("answer_index", "acc")
    return {
        "task": f"{group_name(about, split)}_{language}",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": dict(sorted(splits.items())), **cache_key(sha256)},
        "test_split": split,
        **examples,
        "output_type": "multiple_choice",
        # lm-eval drops this under a chat template, as `evaluate` does.
        "target_delimiter": f"\n{CUE} ",
        "doc_to_text": "prompt",
        "doc_to_choice": "letters",
        "doc_to_target": target,
        "metric_list": [{"metric": metric, "aggregation": "mean", "higher_is_better": True}],
        "metadata": {"version": about.name},
    }


def _write_yaml(folder: Path, name: str, document: Data) -> str:
    return write_text(folder, f"{LM_EVAL}/{name}.yaml", yaml.safe_dump(document, sort_keys=False))
