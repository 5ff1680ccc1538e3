"""Parquet with the pictures embedded: a file for each split of each locale, or language."""

import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack, closing
from itertools import groupby
from pathlib import Path
from typing import Any

from annotation.core.answer_formats import KEY_TEXTS, format_of
from annotation.core.records import SOURCE_FIELDS, Record, Wording
from annotation.files.writing import format_columns
from exports.formats.about import About, Data, Progress, locale_of, read_items, split_of, wordings

# Readers hold a whole row group in memory, and so does the writer.
GROUP_ROWS = 1000
GROUP_BYTES = 8 * 2**20
# Folders by language: of the originals' wordings, one to a row, and of the translations.
ORIGINALS, TRANSLATIONS = "originals", "translations"
AS_JSON = ("tags", "extra")
KINDS = {
    "options": "list",
    "options_en": "list",
    **{text.name + suffix: "list" for text in KEY_TEXTS if text.listed for suffix in ("", "_en")},
    "answer_index": "int64",
    "image": "image",
    "source": "struct",
}


def columns(about: About) -> dict[str, str]:
    """The kind of each column. `tags` and `extra` hold JSON, so that every file agrees."""
    present = {"external_id": about.has_external_ids, "extra": about.extra_columns, "canary": about.canary}
    sample = Record(kind=about.kind, original_id="any" * about.has_translations)
    names = [*sample.as_dict(), *format_columns(about.marked_formats), *AS_JSON, "canary"]
    return {name: KINDS.get(name, "string") for name in names if present.get(name, True)}


def configs(names: Iterable[str]) -> dict[str, dict[str, list[str]]]:
    """The files of each config, by split. `all` has every record once."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    paths = sorted(name.removesuffix(".parquet").split("/") for name in names if name.startswith("data/"))
    languages = {path[2] for path in paths if path[1] == ORIGINALS}
    languages |= {path[2] for path in paths if path[1] == TRANSLATIONS}
    for path in paths:
        kind, own, split = path[1], path[-2], path[-1]
        # A locale without a country is named like its language, whose config holds its wordings too.
        shadowed = len(path) == 3 and own in languages
        for config in ["all"] * (kind != ORIGINALS) + [own] * (not shadowed):
            found[config][split].append("/".join(path) + ".parquet")
    return {name: found[name] for name in sorted(found, key=lambda name: (name != "all", name))}


def write_parquet(folder: Path, about: About, progress: Progress) -> list[str]:
    schema, files = _schema(about), dict[str, _File]()

    def add(stack: ExitStack, place: str, data: Data) -> None:
        name = f"data/{place}/{split_of(data)}.parquet"
        if name not in files:
            files[name] = stack.enter_context(closing(_File(folder / name, schema)))
        files[name].add(_row(folder, data))

    with ExitStack() as throughout:
        # A release lists one locale after another, and then the translations.
        for locale, items in groupby(read_items(folder, about, progress), locale_of):
            with ExitStack() as meanwhile:
                for data in items:
                    if "original_id" in data:
                        add(throughout, f"{TRANSLATIONS}/{data['language']}", data)
                        continue
                    add(meanwhile, locale, data)
                    for language, suffix in wordings(data) if about.has_translations else ():
                        add(throughout, f"{ORIGINALS}/{language}", _alone(about, data, language, suffix))
            # Or every language would keep a row group in memory to the end.
            for file in files.values():
                file.flush()
    return list(files)


def _alone(about: About, data: Data, language: str, suffix: str) -> Data:
    """One wording, in the fields that a translation has it in."""
    blank = Wording().as_dict("_en", about.kind, format_of(data))
    moved = {name.removesuffix("_en"): data[name.removesuffix("_en") + suffix] for name in blank}
    return data | moved | blank | {"language": language}


def _schema(about: About) -> Any:
    import pyarrow as pa

    types = {
        "string": pa.string(),
        "int64": pa.int64(),
        "list": pa.list_(pa.string()),
        "image": pa.struct([("bytes", pa.binary()), ("path", pa.string())]),
        "struct": pa.struct([(name, pa.string()) for name in SOURCE_FIELDS]),
    }
    return pa.schema([(name, types[kind]) for name, kind in columns(about).items()])


def _row(folder: Path, data: Data) -> Data:
    image = data["image"] and {"bytes": (folder / data["image"]).read_bytes(), "path": data["image"]}
    texts = {name: json.dumps(data[name], ensure_ascii=False) for name in AS_JSON if name in data}
    return data | texts | {"image": image, "format": format_of(data).code}


class _File:
    def __init__(self, path: Path, schema: Any) -> None:
        from pyarrow import parquet

        path.parent.mkdir(parents=True, exist_ok=True)
        self.schema = schema
        # Statistics and a dictionary of whole pictures would only cost memory.
        self.writer = parquet.ParquetWriter(path, schema, use_dictionary=False, write_statistics=["id"])
        self.rows: list[Data] = []
        self.size = 0

    def add(self, row: Data) -> None:
        self.rows.append(row)
        self.size += len(row["image"]["bytes"]) if row["image"] else 0
        if len(self.rows) >= GROUP_ROWS or self.size >= GROUP_BYTES:
            self.flush()

    def close(self) -> None:
        with self.writer:
            self.flush()

    def flush(self) -> None:
        import pyarrow as pa

        if self.rows:
            self.writer.write_table(pa.Table.from_pylist(self.rows, self.schema))
        self.rows, self.size = [], 0
