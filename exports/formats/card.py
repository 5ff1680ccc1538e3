"""README.md: the dataset card, from whose YAML header `datasets` and the Hub learn the layout."""

import re
from collections.abc import Collection
from pathlib import Path

import yaml

from annotation.core.language_tags import base_language
from annotation.core.records import SOURCE_FIELDS
from exports.formats import citation, markup, parquet
from exports.formats.about import ITEMS, About, Data, cache_key, write_text
from exports.formats.census import Census
from exports.formats.datasheet import notices
from exports.formats.harness_tasks import HIDDEN, INSPECT, LM_EVAL, PROMPTS, group_name, scored_split
from exports.formats.licences import licence_code

SIZES = {10**3: "n<1K", 10**4: "1K<n<10K", 10**5: "10K<n<100K", 10**6: "100K<n<1M"}
FILES = {
    "items.jsonl": "One {noun} a line. Its SHA-256 is the release's content hash",
    "items.csv, items.xlsx": "The same {noun}s as a table",
    "images/": "Each picture, named by its SHA-256",
    "data/": "Parquet with the pictures embedded, by locale and split",
    "tasks/": "Tasks for lm-evaluation-harness and Inspect",
    "croissant.json": "Croissant metadata",
    "DATASHEET.md": "What the release holds, and the evidence of its quality",
    "credits.csv": "Each source's licence and credit",
    "manifest.json": "The SHA-256 of every other file",
}
TRANSLATION_FIELDS = (
    "`original_id` is on a translation, and names its original, which the release need not hold. A"
    " translation has one wording, never in the `_en` fields. Its country, tags, source, split and any key"
    " and order of options are its original's."
)


def write_card(folder: Path, about: About, census: Census, files: dict[str, str]) -> str:
    metadata = _metadata(about, census, parquet.configs(files), files[ITEMS])
    header = yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True, width=10**6)
    return write_text(folder, "README.md", f"---\n{header}---\n\n{_body(about, census, files)}")


def _metadata(about: About, census: Census, configs: dict[str, Data], sha256: str) -> Data:
    configs = configs or {"all": {}}
    # `language` takes only ISO 639 codes. A script or a region goes in `language_bcp47`.
    detailed = [tag for tag in census.languages if "-" in tag]
    visual = about.kind_description.picture_tasks if census.modalities["image"] else ()
    return {
        "pretty_name": markup.one_line(about.title),
        "license": licence_code(about.licence),
        "language": sorted({base_language(tag) for tag in census.languages}),
        **({"language_bcp47": detailed} if detailed else {}),
        "task_categories": [*about.kind_description.tasks, *visual],
        "size_categories": [next((size for most, size in SIZES.items() if census.items < most), "1M<n<10M")],
        "configs": [_config(name, splits) | cache_key(sha256) for name, splits in configs.items()],
        "dataset_info": [{"config_name": name, "features": _features(about)} for name in configs],
    }


def _config(name: str, splits: dict[str, list[str]]) -> Data:
    data_files = [{"split": split, "path": splits[split]} for split in sorted(splits)]
    return {"config_name": name, **({"default": True} if name == "all" else {}), "data_files": data_files}


def _features(about: About) -> list[Data]:
    shapes: dict[str, Data] = {
        "list": {"sequence": "string"},
        "struct": {"struct": [{"name": name, "dtype": "string"} for name in SOURCE_FIELDS]},
    }
    return [
        {"name": name, **shapes.get(kind, {"dtype": kind})} for name, kind in parquet.columns(about).items()
    ]


def _body(about: About, census: Census, files: dict[str, str]) -> str:
    held = {name.partition("/")[0] for name in files}
    kind = about.kind_description
    listed = [
        (name, what.format(noun=about.kind.noun))
        for name, what in FILES.items()
        if not name.endswith("/") or name[:-1] in held
    ]
    stated = f"The {about.nouns} are licensed as: {markup.plain(about.licence)}."
    unstated = f"No licence is stated for the {about.nouns}."
    return markup.document(
        [
            f"# {markup.plain(about.title)}",
            markup.plain(about.description),
            f"{kind.full_name.capitalize()}: {len(census.families):,}, of which"
            f" {census.modalities['image']:,} come with a picture."
            f" Languages: {markup.plain(', '.join(census.languages))}."
            " The [datasheet](DATASHEET.md) gives the counts, the process and the evidence of quality.",
            *_translations(about, census),
            *notices(about),
            *_instructions(about, census, files),
            "## Fields",
            markup.bullets([*kind.fields, *[TRANSLATION_FIELDS] * about.has_translations]),
            "## Files",
            markup.table(["File", "Holds"], listed),
            f"Content hash: `{files[ITEMS]}`."
            " `nrityam verify .` names any file that is changed, missing or added.",
            "## Licence",
            f"{stated if about.licence else unstated} Passages and pictures"
            " keep the licences of their sources, which [credits.csv](credits.csv) lists.",
            *citation.card_sections(about),
        ]
    )


def _translations(about: About, census: Census) -> list[str]:
    told = (
        f"They have {census.families.total():,} wordings in {census.items:,} records, of which"
        f" {census.translations:,} are translations. The languages of one {about.kind.noun} are not"
        " independent: group them by `original_id`, or by `id` where that is empty."
    )
    return [told] if about.has_translations else []


def _instructions(about: About, census: Census, files: Collection[str]) -> list[str]:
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
    if f"{LM_EVAL}/{about.task_name}.yaml" in files:
        blocks += _lm_eval(about, files)
    if INSPECT in files and (about.has_dev or not about.withholds_keys):
        blocks += _inspect(about)
    return blocks + (_hidden_test(about, files) if INSPECT in files and about.withholds_keys else [])


def _lm_eval(about: About, files: Collection[str]) -> list[str]:
    pattern = rf"{LM_EVAL}/({about.task_name}_(?!{HIDDEN})\w+)\.yaml"
    names = sorted(found[1] for name in files if (found := re.fullmatch(pattern, name)))
    return [
        "### lm-evaluation-harness",
        f"The text questions of the {scored_split(about)} split, scored by the probability of each"
        f" letter. The group below runs one task for each language: {', '.join(f'`{n}`' for n in names)}.",
        "The prompt is the one that `nrityam evaluate` sends by default. **For a chat model, add"
        " `--apply_chat_template`**, so that the scores compare.",
        _code(
            "sh",
            "lm_eval --model hf --model_args pretrained=MODEL --device cpu \\",
            f"  --include_path {LM_EVAL} --tasks={about.task_name} --output_path ../lm-eval-results",
        ),
    ]


def _inspect(about: About) -> list[str]:
    return [
        "### Inspect",
        f"The text and image questions of the {scored_split(about)} split, in each language. Narrow"
        " them with `-T language=native`, `en` or another code, `-T modality=text` or `image`, and"
        " `-T locale=CODE`.",
        "The prompt, the reading of replies and the follow-up are those of `nrityam evaluate`.",
        _code(
            "sh",
            "export PYTHONDONTWRITEBYTECODE=1",
            f"inspect eval {INSPECT} --model MODEL --log-dir ../inspect-logs",
        ),
    ]


def _hidden_test(about: About, files: Collection[str]) -> list[str]:
    group = group_name(about, HIDDEN)
    lm_eval = [
        "### Answering with lm-eval",
        "This asks the text questions. For a chat model, add `--apply_chat_template`. Send the whole folder"
        " `lm-eval-answers`.",
        _code(
            "sh",
            "lm_eval --model hf --model_args pretrained=MODEL --device cpu --predict_only \\",
            f"  --include_path {LM_EVAL} --tasks={group} --output_path ../lm-eval-answers",
        ),
    ]
    return [
        "## Get a score on the test split",
        "Its keys are withheld. Ask your model in one of these ways, and send the answers to the release's"
        " makers, who score them with `nrityam import_predictions`. A missing answer counts as wrong.",
        *(lm_eval if f"{LM_EVAL}/{group}.yaml" in files else []),
        "### Answering with Inspect",
        "This asks the text and image questions. For a text model, add `-T modality=text`. Send the log in"
        " `inspect-answers`.",
        _code(
            "sh",
            "export PYTHONDONTWRITEBYTECODE=1",
            f"inspect eval {INSPECT} -T split=test --model MODEL --log-dir ../inspect-answers",
        ),
        "### Answering with your own code",
        f"Each line of `{PROMPTS}` has a question's `prompt` and, if it has one, the path of its `image`. For"
        ' those whose `split` is `test`, add the model\'s `"reply"` or the letter of its `"choice"` to the'
        ' line, and its name as `"model"`. Send the lines as one file.',
    ]


def _code(language: str, *lines: str) -> str:
    return "\n".join([f"```{language}", *lines, "```"])
