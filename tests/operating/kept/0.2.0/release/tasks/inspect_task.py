"""An Inspect task over this release's items.jsonl, image questions included. README.md shows its use."""

import json
import sys
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText, GenerateConfig
from inspect_ai.scorer import CORRECT, INCORRECT, Score, accuracy, scorer, stderr
from inspect_ai.solver import solver
from reply_reader import follow_up_request, parse_reply

FOLDER = Path(__file__).resolve().parent.parent
DESCRIBED = ("country", "continent", "modality", "question_type", "aspect", "dance", "difficulty")
FORMATS = ("choice", "true_false", "short_answer", "long_answer")


@task
def benchmark(language="both", modality="all", locale="all", split=None, format=None):
    """language: native, both, or a code such as en. modality: text, image or all. locale: such as IN-hi, or all.

    split: dev or test. By default it is test or, where the test keys are withheld, dev. Questions whose keys
    are withheld are asked and logged, but not scored. Nor are long answers.

    format: one of FORMATS, by default the first that the release holds. No score mixes two.
    """
    manifest = json.loads((FOLDER / "manifest.json").read_bytes())
    split = split or ("dev" if manifest["variant"] == "public" else "test")
    prompts = {(row["id"], row["language"]): row["prompt"] for row in rows("tasks/prompts.jsonl")}
    items = [item for item in rows("items.jsonl") if item.get("split", "test") == split]
    format = format or min((item.get("format", "choice") for item in items), key=FORMATS.index, default="")
    samples = [
        sample(item, suffix, prompts)
        for item in items
        if item.get("format", "choice") == format
        and modality in ("all", item["modality"])
        and locale in ("all", "-".join(filter(None, [item["country"], item["language"]])))
        for suffix, code in (("", item["language"]), ("_en", "en"))
        if item[f"question{suffix}"] and language in ("both", code, "en" if code == "en" else "native")
    ]
    if not samples:
        raise ValueError("No question matches this language, modality, locale, split and format.")
    return Task(
        dataset=MemoryDataset(samples, name=f"{manifest['project']}-{manifest['name']}"),
        solver=ask(),
        scorer=None if not samples[0].target else matched() if format == "short_answer" else choice(),
        config=GenerateConfig(temperature=0),
        metadata={"release": manifest["name"], "sha256": manifest["sha256"], "format": format},
    )


@solver
def ask():
    """A reply that does not give its letter plainly gets one follow-up."""

    async def solve(state, generate):
        state = await generate(state)
        is_written = is_whole(state) and state.output.completion.strip()
        if state.metadata["options"] and is_written and not letter(state):
            state.messages.append(ChatMessageUser(content=follow_up_request(state.metadata["options"])))
            state = await generate(state)
        return state

    return solve


# Questions from one source, and one question in several languages, are not independent.
@scorer(metrics=[accuracy(), stderr(cluster="source")])
def choice():
    async def score(state, target):
        chosen = letter(state)
        return Score(value=CORRECT if chosen == target.text else INCORRECT, answer=chosen or "")

    return score


@scorer(metrics=[accuracy(), stderr(cluster="source")])
def matched():
    """A lower bound: a judge or a person may yet accept an answer that matches none."""
    sys.path.append(str(FOLDER / "tasks" / "lm_eval"))
    from short_answers import is_matched

    async def score(state, target):
        reply = state.output.completion if is_whole(state) else ""
        return Score(value=CORRECT if is_matched(reply, state.metadata["accepted"]) else INCORRECT, answer=reply)

    return score


def is_whole(state):
    return not state.output.empty and state.output.stop_reason in ("stop", "unknown")


def letter(state):
    return parse_reply(state.output.completion, state.metadata["options"]) if is_whole(state) else None


def rows(name):
    with (FOLDER / name).open("rb") as lines:
        return [json.loads(line) for line in lines]


def sample(item, suffix, prompts):
    language = "en" if suffix else item["language"]
    picture = [ContentImage(image=str(FOLDER / item["image"]))] if item["image"] else []
    sides = (("", item["language"]), ("_en", "en"))
    accepted = [[code, text] for end, code in sides for text in item.get(f"accepted{end}") or []]
    return Sample(
        id=f"{item['id']}-{language}",
        input=[ChatMessageUser(content=[*picture, ContentText(text=prompts[item["id"], language])])],
        target=item["answer"] or item.get(f"accepted{suffix}") or "",
        metadata={
            "language": language,
            "options": item[f"options{suffix}"] or [],
            **({"accepted": accepted} if accepted else {}),
            "source": item["source"]["id"] if item["source"] else item.get("original_id", item["id"]),
            **{name: item[name] for name in DESCRIBED},
        },
    )
