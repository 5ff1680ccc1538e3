"""Parquet with the pictures embedded: one file for each locale and split."""

import json
from contextlib import ExitStack, closing
from itertools import groupby
from pathlib import Path
from typing import Any

from annotation.core.records import SOURCE_FIELDS, Record
from exports.formats.about import About, Data, Progress, locale_of, read_items, split_of

# Readers hold a whole row group in memory, and so does the writer.
GROUP_ROWS = 1000
GROUP_BYTES = 8 * 2**20
AS_JSON = ("tags", "extra")
KINDS = {
    "options": "list",
    "options_en": "list",
    "answer_index": "int64",
    "image": "image",
    "source": "struct",
}


def columns(about: About) -> dict[str, str]:
    """The kind of each column. `tags` and `extra` hold JSON, so that every file agrees."""
    present = {"external_id": about.has_external_ids, "extra": about.extra_columns, "canary": about.canary}
    names = [*Record(kind=about.kind).as_dict(), *AS_JSON, "canary"]
    return {name: KINDS.get(name, "string") for name in names if present.get(name, True)}


def file_name(locale: str, split: str) -> str:
    return f"data/{locale}/{split}.parquet"


def write_parquet(folder: Path, about: About, progress: Progress) -> list[str]:
    schema = _schema(about)
    names: list[str] = []
    # A release lists one locale after another.
    for locale, items in groupby(read_items(folder, about, progress), locale_of):
        with ExitStack() as stack:
            files: dict[str, _File] = {}
            for data in items:
                name = file_name(locale, split_of(data))
                if name not in files:
                    files[name] = stack.enter_context(closing(_File(folder / name, schema)))
                files[name].add(_row(folder, data))
        names += files
    return names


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
    return data | texts | {"image": image}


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
            self._flush()

    def close(self) -> None:
        with self.writer:
            self._flush()

    def _flush(self) -> None:
        import pyarrow as pa

        if self.rows:
            self.writer.write_table(pa.Table.from_pylist(self.rows, self.schema))
        self.rows, self.size = [], 0
