"""What the file writers know of a release, and how they read its records."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from annotation.core.answer_formats import Format, formats_in
from annotation.core.kinds import Kind, kind_of
from exports.formats.kind_descriptions import KindDescription, described

ITEMS = "items.jsonl"
Data = dict[str, Any]
# Called with the part of a step that is done, from 0 to 1.
Progress = Callable[[float], None]


@dataclass(frozen=True)
class About:
    project: str
    name: str
    variant: str
    frozen_at: str
    description: str
    licence: str
    creator: str
    url: str
    has_dev: bool
    canary: str
    items: int
    filters: Data
    options: Data
    facts: Data
    takedowns: list[Data]

    @property
    def kind(self) -> Kind:
        return kind_of(self.facts)

    @property
    def kind_description(self) -> KindDescription:
        return described(self.kind, self.marked_formats, self.passage_in_question)

    @property
    def nouns(self) -> str:
        return f"{self.kind.noun}s"

    @property
    def heading(self) -> str:
        return self.nouns.capitalize()

    @property
    def title(self) -> str:
        return " ".join(f"{self.facts['title']} {self.name}".split())

    @property
    def task_name(self) -> str:
        return identifier(f"{self.project}_{self.name}")

    @property
    def has_external_ids(self) -> bool:
        """False for a release that was frozen before records had them: its files stay as they were."""
        return "extra_columns" in self.facts

    @property
    def has_translations(self) -> bool:
        return "families" in self.facts

    @property
    def formats(self) -> list[Format]:
        return formats_in(self.facts)

    @property
    def marked_formats(self) -> list[Format]:
        """Those that have columns. A release of choices with one number of options needs none."""
        return self.formats if "formats" in self.facts else []

    @property
    def passage_in_question(self) -> bool:
        return "passage_in_question" in self.facts

    @property
    def extra_columns(self) -> list[str]:
        return [] if self.withholds_keys else list(self.facts.get("extra_columns", []))

    @property
    def withholds_keys(self) -> bool:
        return self.variant == "public"


def cache_key(sha256: str) -> Data:
    """`datasets` caches by names and settings. Without this, it could return another release's rows."""
    return {"description": f"Content hash {sha256}"}


def identifier(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "_", text.lower())


def read_items(folder: Path, about: About, progress: Progress) -> Iterator[Data]:
    with (folder / ITEMS).open("rb") as file:
        for done, line in enumerate(file, 1):
            yield json.loads(line)
            progress(done / about.items)


def locale_of(data: Data) -> str:
    return "-".join(filter(None, [data["country"], data["language"]]))


def family_of(data: Data) -> str:
    return str(data.get("original_id") or data["id"])


def split_of(data: Data) -> str:
    return str(data.get("split", "test"))


def wordings(data: Data) -> Iterator[tuple[str, str]]:
    """(language, field suffix) for each language in which the item is written."""
    asked = kind_of(data).asked.name
    if data[asked]:
        yield data["language"], ""
    if data[f"{asked}_en"]:
        yield "en", "_en"


def write_text(folder: Path, name: str, text: str) -> str:
    """The same bytes on every system, whatever its encoding and line ending."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return name


def write_json(folder: Path, name: str, document: Any) -> str:
    return write_text(folder, name, json.dumps(document, ensure_ascii=False, indent=2) + "\n")
