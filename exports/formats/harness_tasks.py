"""Tasks for lm-evaluation-harness and Inspect. People's text goes into data files, never into code."""

from contextlib import ExitStack
from importlib.resources import files as package_files
from itertools import product
from pathlib import Path
from typing import IO

import yaml

from annotation.core.answer_formats import SHORT_ANSWER, Format, format_of
from annotation.core.records import LETTERS, Record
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
from exports.formats.question_prompt import CUE, MAX_TOKENS, write_prompt

LM_EVAL = "tasks/lm_eval"
INSPECT = "tasks/inspect_task.py"
# The tasks' own files, and where they are here.
CODE = {
    INSPECT: "exports/formats/inspect_task.py.txt",
    "tasks/reply_reader.py": "exports/formats/reply_reader.py",
}
MATCHING = {
    f"{LM_EVAL}/short_answers.py": "exports/formats/short_answers.py.txt",
    **{f"tasks/{name}": f"annotation/core/{name}" for name in ("answer_matching.py", "language_tags.py")},
}
# Not "accuracy": an answer that does not match may yet be right.
MATCHED = "matched"
PROMPTS = "tasks/prompts.jsonl"
# In the place of a split's name, for test questions whose keys are withheld.
HIDDEN = "hidden"


def scored_split(about: About) -> str:
    return "dev" if about.withholds_keys else "test"


def is_graded_by_rule(format: Format) -> bool:
    return format.has_options or format is SHORT_ANSWER


def write_tasks(folder: Path, about: About, progress: Progress) -> list[str]:
    """Each format has a group of tasks, so that none is averaged with another.

    Where keys are withheld, or no rule grades, the tasks only log the answers, for `import_predictions`.
    """
    if not about.kind.has_key:
        return []
    code = CODE | (MATCHING if SHORT_ANSWER in about.formats else {})
    names = [PROMPTS, *(write_text(folder, name, _source(own)) for name, own in code.items())]
    data_files = _write_prompts(folder, about, progress)
    names += [name for splits in data_files.values() for name in splits.values()]
    sha256 = file_hash(folder / ITEMS)
    for format, split in product(about.formats, (scored_split(about), HIDDEN)):
        asked = sorted(
            code for (own, code), splits in data_files.items() if own is format and split in splits
        )
        if tasks := [_task(about, format, code, split, data_files[format, code], sha256) for code in asked]:
            names += [_write_yaml(folder, task["task"], task) for task in tasks]
            group = _group(about, format, split, tasks)
            names.append(_write_yaml(folder, group["group"], group))
    return names


def _source(path: str) -> str:
    """In a release, the modules lie side by side."""
    package, _slash, name = path.partition("/")
    return (package_files(package) / name).read_text("utf-8").replace("from annotation.core.", "from ")


def group_name(about: About, split: str, format: Format) -> str:
    return "_".join([about.task_name, *[HIDDEN] * (split == HIDDEN), *format.mark.values()])


def _metric(format: Format, split: str) -> str:
    """lm-eval needs one even to score nothing, and "bypass" is its name for that."""
    if split == HIDDEN or not is_graded_by_rule(format):
        return "bypass"
    return "acc" if format.has_options else MATCHED


def _group(about: About, format: Format, split: str, tasks: list[Data]) -> Data:
    mean = {"metric": _metric(format, split), "aggregation": "mean", "weight_by_size": True}
    return {
        "group": group_name(about, split, format),
        "task": [task["task"] for task in tasks],
        **({} if mean["metric"] == "bypass" else {"aggregate_metric_list": [mean]}),
        "metadata": {"version": about.name},
    }


def _write_prompts(
    folder: Path, about: About, progress: Progress
) -> dict[tuple[Format, str], dict[str, str]]:
    """Whole prompts, so that no question passes through a template.

    Returns the files by format and language, and then by split.
    """
    data_files: dict[tuple[Format, str], dict[str, str]] = {}
    streams: dict[str, IO[bytes]] = {}
    with ExitStack() as stack:
        prompts = stack.enter_context((folder / PROMPTS).open("wb"))
        for data in read_items(folder, about, progress):
            format = format_of(data)
            passage = ((data["source"] or {}).get("passage") or "") if about.passage_in_question else ""
            split = HIDDEN if about.withholds_keys and split_of(data) == "test" else split_of(data)
            for language, suffix in wordings(data):
                options = data[f"options{suffix}"] or []
                prompt = write_prompt(data[f"question{suffix}"], options, format=format, passage=passage)
                asked: Data = {
                    name: data[name] for name in ("id", "format", "image", "canary") if name in data
                }
                asked |= {"split": split_of(data), "language": language, "prompt": prompt}
                prompts.write(json_text(asked).encode() + b"\n")
                if data["image"]:
                    continue
                code = identifier(language)
                name = f"{LM_EVAL}/data/{'-'.join([*format.mark.values(), code, split])}.jsonl"
                if name not in streams:
                    data_files.setdefault((format, code), {})[split] = name
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    streams[name] = stack.enter_context((folder / name).open("wb"))
                document = _document(data, suffix, prompt) | {"language": language, "release": about.name}
                streams[name].write(json_text(document).encode() + b"\n")
    return data_files


def _document(data: Data, suffix: str, prompt: str) -> Data:
    known: Data = {name: data[name] for name in ("id", "external_id", "country", "canary") if name in data}
    if options := data[f"options{suffix}"]:
        key = {"letters": list(LETTERS[: len(options)]), "answer_index": data["answer_index"]}
    else:
        record = Record.from_dict(data)
        right = record.format.key_lines(record, record.english if suffix else record.native)
        accepted = [[side.language, text] for side in record.sides() for text in side.wording.accepted]
        key = {"answer": "".join(right[:1]), "accepted": accepted}
    return {**known, "prompt": prompt, **key}


def _task(
    about: About, format: Format, language: str, split: str, files: dict[str, str], sha256: str
) -> Data:
    splits = {name: file for name, file in files.items() if name in ("dev", split)}
    examples = {"fewshot_split": "dev"} if len(splits) == 2 else {}
    return {
        "task": f"{group_name(about, split, format)}_{language}",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": dict(sorted(splits.items())), **cache_key(sha256)},
        "test_split": split,
        **examples,
        **(_choosing(split) if format.has_options else _writing(format, split)),
        "metric_list": [{"metric": _metric(format, split), "aggregation": "mean", "higher_is_better": True}],
        "metadata": {"version": about.name},
    }


def _choosing(split: str) -> Data:
    return {
        "output_type": "multiple_choice",
        # lm-eval drops this under a chat template, as `evaluate` does.
        "target_delimiter": f"\n{CUE} ",
        "doc_to_text": "prompt",
        "doc_to_choice": "letters",
        # lm-eval needs a target even to score nothing.
        "doc_to_target": "{{answer_index or 0}}" if split == HIDDEN else "answer_index",
    }


def _writing(format: Format, split: str) -> Data:
    return {
        "output_type": "generate_until",
        "target_delimiter": f"\n{CUE} ",
        "doc_to_text": "prompt",
        "doc_to_target": "answer",
        "generation_kwargs": {"until": [], "do_sample": False, "max_gen_toks": MAX_TOKENS[format]},
        **(
            {"process_results": _Function("short_answers.score")} if _metric(format, split) == MATCHED else {}
        ),
    }


class _Function(str):
    """How lm-eval's YAML names code."""


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(_Function, lambda dumper, name: dumper.represent_scalar("!function", str(name)))


def _write_yaml(folder: Path, name: str, document: Data) -> str:
    return write_text(folder, f"{LM_EVAL}/{name}.yaml", yaml.dump(document, Dumper=_Dumper, sort_keys=False))
