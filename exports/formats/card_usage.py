"""The part of the dataset card that says how to load and run a release. Tests run its commands."""

from collections.abc import Collection, Iterable

from annotation.core.answer_formats import SHORT_ANSWER, Format
from exports.formats import parquet
from exports.formats.about import About, identifier
from exports.formats.census import Census
from exports.formats.harness_tasks import (
    HIDDEN,
    INSPECT,
    LM_EVAL,
    PROMPTS,
    group_name,
    is_graded_by_rule,
    scored_split,
)

NO_BYTECODE = "export PYTHONDONTWRITEBYTECODE=1"
MATCHING = (
    "For short answers, `matched` is the share of replies that match an accepted answer by the rules of"
    " `nrityam evaluate`. It is a lower bound, since a judge or a person may accept others. It needs the"
    " package `regex`."
)
UNGRADED = (
    "Long answers are only logged. To have them graded by judges and people, bring the log into the project"
    " with `nrityam import_predictions`."
)


def instructions(about: About, census: Census, files: Collection[str]) -> list[str]:
    if not census.items:
        return []
    config, splits = list(parquet.configs(files).items())[1]
    split, rows = max(splits), about.nouns
    offered = "There is a config for each locale, and one named `all`."
    if about.has_translations:
        offered = (
            "There is a config for each language, with one wording in each row and nothing in the `_en`"
            " fields. The config of a country's locale has its originals, and `all` has every record."
        )
    blocks = [
        "## Use",
        "Run these in this folder. Results go beside it, so that the folder stays as it was released.",
        "### datasets",
        offered,
        _code(
            "python",
            "import os\n",
            "from datasets import load_dataset\n",
            f'{rows} = load_dataset(os.getcwd(), "{config}", split="{split}")',
            f'print({rows}[0]["id"], {rows}[0]["image"])',
        ),
        "### Croissant",
        _code(
            "python",
            "import mlcroissant\n",
            'records = list(mlcroissant.Dataset("croissant.json").records("items"))',
            "print(len(records))",
        ),
    ]
    blocks += _lm_eval(about, census, files)
    if INSPECT in files and (about.has_dev or not about.withholds_keys):
        blocks += _inspect(about, census)
    return blocks + (_hidden_test(about, census, files) if INSPECT in files and about.withholds_keys else [])


def _groups(about: About, files: Collection[str], split: str) -> dict[Format, str]:
    names = {format: group_name(about, split, format) for format in about.formats}
    return {format: name for format, name in names.items() if f"{LM_EVAL}/{name}.yaml" in files}


def _lm_eval(about: About, census: Census, files: Collection[str]) -> list[str]:
    groups = _groups(about, files, scored_split(about))
    scored = [name for format, name in groups.items() if is_graded_by_rule(format)]
    tasks = (f"{group}_{identifier(language)}" for group in scored for language in census.languages)
    names = ", ".join(f"`{name}`" for name in tasks if f"{LM_EVAL}/{name}.yaml" in files)
    each = "Each format has its own group, which runs" if len(scored) > 1 else "The group below runs"
    blocks = [
        "### lm-evaluation-harness",
        f"The text questions of the {scored_split(about)} split. Options are scored by the probability of"
        f" each letter. {each} one task for each language: {names}.",
        "The prompt is the one that `nrityam evaluate` sends by default. **For a chat model, add"
        " `--apply_chat_template`**, so that the scores compare.",
        MATCHING if SHORT_ANSWER in groups else "",
        _code(
            "sh",
            *[NO_BYTECODE] * (SHORT_ANSWER in groups),
            "lm_eval --model hf --model_args pretrained=MODEL --device cpu \\",
            f"  --include_path {LM_EVAL} --tasks={','.join(scored)} --output_path ../lm-eval-results",
        ),
    ]
    logged = [name for name in groups.values() if name not in scored]
    long = ["### Long answers with lm-eval", UNGRADED, _predicting(logged, "lm-eval-long-answers")]
    return blocks * bool(scored) + long * bool(logged)


def _predicting(groups: Iterable[str], folder: str) -> str:
    return _code(
        "sh",
        "lm_eval --model hf --model_args pretrained=MODEL --device cpu --predict_only \\",
        f"  --include_path {LM_EVAL} --tasks={','.join(groups)} --output_path ../{folder}",
    )


def _inspect(about: About, census: Census) -> list[str]:
    formats = [format for format in about.formats if format in census.formats[scored_split(about)]]
    return [
        "### Inspect",
        f"The text and image questions of the {scored_split(about)} split, in each language. Narrow"
        " them with `-T language=native`, `en` or another code, `-T modality=text` or `image`, and"
        " `-T locale=CODE`.",
        "The prompt, the reading of replies and the follow-up are those of `nrityam evaluate`.",
        MATCHING if SHORT_ANSWER in formats else "",
        "" if all(map(is_graded_by_rule, formats)) else UNGRADED,
        _inspecting(about, formats, "--model MODEL --log-dir ../inspect-logs"),
    ]


def _inspecting(about: About, formats: Iterable[Format], arguments: str) -> str:
    chosen = [f"-T format={format.code} " * (len(about.formats) > 1) for format in formats]
    return _code("sh", NO_BYTECODE, *(f"inspect eval {INSPECT} {each}{arguments}" for each in chosen))


def _hidden_test(about: About, census: Census, files: Collection[str]) -> list[str]:
    groups = _groups(about, files, HIDDEN)
    formats = [format for format in about.formats if format in census.formats["test"]]
    lm_eval = [
        "### Answering with lm-eval",
        "This asks the text questions. For a chat model, add `--apply_chat_template`. Send the whole folder"
        " `lm-eval-answers`.",
        _predicting(groups.values(), "lm-eval-answers"),
    ]
    return [
        "## Get a score on the test split",
        "Its keys are withheld. Ask your model in one of these ways, and send the answers to the release's"
        " makers, who score them with `nrityam import_predictions`. A missing answer counts as wrong.",
        *(lm_eval if groups else []),
        "### Answering with Inspect",
        "This asks the text and image questions. For a text model, add `-T modality=text`. Send the folder"
        " `inspect-answers`.",
        _inspecting(about, formats, "-T split=test --model MODEL --log-dir ../inspect-answers"),
        "### Answering with your own code",
        f"Each line of `{PROMPTS}` has a question's `prompt` and, if it has one, the path of its `image`. For"
        ' those whose `split` is `test`, add the model\'s `"reply"` or the letter of its `"choice"` to the'
        ' line, and its name as `"model"`. Send the lines as one file.',
    ]


def _code(language: str, *lines: str) -> str:
    return "\n".join([f"```{language}", *lines, "```"])
