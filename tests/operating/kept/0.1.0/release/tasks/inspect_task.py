"""An Inspect task over this release's items.jsonl, image questions included. README.md shows its use."""

import json
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText, GenerateConfig
from inspect_ai.scorer import accuracy, choice, stderr
from inspect_ai.solver import multiple_choice

FOLDER = Path(__file__).resolve().parent.parent
SUFFIXES = {"native": [""], "en": ["_en"], "both": ["", "_en"]}
DESCRIBED = ("country", "continent", "modality", "question_type", "aspect", "dance", "difficulty")


@task
def benchmark(language="both", modality="all", locale="all", split=None):
    """language: native, en or both. modality: text, image or all. locale: such as IN-hi, or all.

    split: dev or test. By default it is test or, where the test keys are withheld, dev.
    """
    if language not in SUFFIXES:
        raise ValueError(f"language must be one of {', '.join(SUFFIXES)}")
    manifest = json.loads((FOLDER / "manifest.json").read_bytes())
    split = split or ("dev" if manifest["variant"] == "public" else "test")
    samples = [
        sample(item, suffix)
        for item in items_with_keys()
        if item.get("split", "test") == split
        and modality in ("all", item["modality"])
        and locale in ("all", f"{item['country']}-{item['language']}")
        for suffix in SUFFIXES[language]
        if item[f"question{suffix}"]
    ]
    if not samples:
        raise ValueError("No question with a key matches this language, modality, locale and split.")
    return Task(
        dataset=MemoryDataset(samples, name=f"{manifest['project']}-{manifest['name']}"),
        solver=multiple_choice(),
        scorer=choice(),
        # Questions from one source, and one question in two languages, are not independent.
        metrics=[accuracy(), stderr(cluster="source")],
        config=GenerateConfig(temperature=0),
        metadata={"release": manifest["name"], "sha256": manifest["sha256"]},
    )


def items_with_keys():
    with (FOLDER / "items.jsonl").open("rb") as lines:
        return [item for item in map(json.loads, lines) if item["answer"]]


def sample(item, suffix):
    language = "en" if suffix else item["language"]
    picture = [ContentImage(image=str(FOLDER / item["image"]))] if item["image"] else []
    return Sample(
        id=f"{item['id']}-{language}",
        input=[ChatMessageUser(content=[*picture, ContentText(text=item[f"question{suffix}"])])],
        choices=item[f"options{suffix}"],
        target=item["answer"],
        metadata={
            "language": language,
            "source": (item["source"] or item)["id"],
            **{name: item[name] for name in DESCRIBED},
        },
    )
