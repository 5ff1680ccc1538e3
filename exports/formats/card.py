"""README.md: the dataset card, from whose YAML header `datasets` and the Hub learn the layout."""

from pathlib import Path

import yaml

from annotation.core.language_tags import base_language
from annotation.core.records import SOURCE_FIELDS
from exports.formats import citation, markup, parquet
from exports.formats.about import ITEMS, About, Data, cache_key, write_text
from exports.formats.card_usage import instructions
from exports.formats.census import Census
from exports.formats.datasheet import notices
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
            *instructions(about, census, files),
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
