"""Counting what a release holds, in one pass over its records."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from annotation.core.records import Record
from exports.formats.about import Data, locale_of, split_of, wordings
from review.statistics import Shortcuts

NOT_STATED = "not stated"
DERIVED = {"split": split_of, "locale": locale_of}
MODALITIES = ("text", "image")


@dataclass
class Census:
    """`counts` go by breakdown, then value, then modality. `licences` count sources."""

    counts: dict[str, dict[str, Counter[str]]]
    modalities: Counter[str] = field(default_factory=Counter)
    splits: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    origins: Counter[str] = field(default_factory=Counter)
    licences: Counter[tuple[str, str]] = field(default_factory=Counter)
    source_kinds: Counter[str] = field(default_factory=Counter)
    sources: set[str] = field(default_factory=set)
    unsourced: int = 0
    bilingual: int = 0
    machine_translated: int = 0
    shortcuts: dict[str, Shortcuts] = field(
        default_factory=lambda: {side: Shortcuts(language=side) for side in ("native", "english")}
    )

    @property
    def items(self) -> int:
        return self.modalities.total()

    @property
    def languages(self) -> list[str]:
        return sorted(self.counts["language"])

    def add(self, data: Data) -> None:
        modality, written = data["modality"], list(wordings(data))
        self.modalities[modality] += 1
        for name, counts in self.counts.items():
            for value in _values(data, name, written):
                counts[value][modality] += 1
        self.splits[locale_of(data)].add(split_of(data))
        origins = [data[f"origin{suffix}"] or NOT_STATED for _language, suffix in written]
        self.origins.update(origins)
        self.machine_translated += "machine_translation" in origins
        self.bilingual += len(written) == 2
        self._add_source(data)
        record = Record.from_dict(data)
        for counter in self.shortcuts.values():
            counter.add(record)

    def _add_source(self, data: Data) -> None:
        if not (source := data["source"]):
            self.unsourced += 1
        elif source["id"] not in self.sources:
            self.sources.add(source["id"])
            self.source_kinds[source["kind"] or NOT_STATED] += 1
            self.licences[source["licence"] or NOT_STATED, data["modality"]] += 1


def _values(data: Data, name: str, written: list[tuple[str, str]]) -> list[str]:
    if name == "language":
        return [language for language, _suffix in written]
    return [DERIVED[name](data) if name in DERIVED else data[name] or NOT_STATED]


def take_census(items: Iterable[Data], breakdowns: Iterable[str]) -> Census:
    census = Census({name: defaultdict(Counter) for name in breakdowns})
    for data in items:
        census.add(data)
    return census
