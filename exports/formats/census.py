"""Counting what a release holds, in one pass over its records."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from annotation.core.answer_formats import TRUE, Format, format_of
from annotation.core.records import Record
from exports.formats.about import Data, family_of, locale_of, split_of, wordings
from review.statistics import Shortcuts

NOT_STATED = "not stated"
MODALITIES = ("text", "image")


def _format_label(data: Data) -> str:
    format, count = format_of(data), len(data["options"] or data["options_en"] or ())
    return f"{format.label}, {count} options" if format.shuffles else format.label


DERIVED = {"split": split_of, "locale": locale_of, "format": _format_label}


@dataclass
class Census:
    """`counts` go by breakdown, then value, then modality. `licences` count sources.

    `items` counts records, and `origins` and the counts by language wordings. The others count a family once.
    """

    counts: dict[str, dict[str, Counter[str]]]
    modalities: Counter[str] = field(default_factory=Counter)
    items: int = 0
    translations: int = 0
    # How many wordings each family has.
    families: Counter[str] = field(default_factory=Counter)
    origins: Counter[str] = field(default_factory=Counter)
    licences: Counter[tuple[str, str]] = field(default_factory=Counter)
    source_kinds: Counter[str] = field(default_factory=Counter)
    sources: set[str] = field(default_factory=set)
    unsourced: int = 0
    machine_translated: int = 0
    # By split.
    formats: dict[str, set[Format]] = field(default_factory=lambda: defaultdict(set))
    # The true/false questions whose keys it holds, by whether they are true.
    statements: Counter[bool] = field(default_factory=Counter)
    shortcuts: dict[str, Shortcuts] = field(
        default_factory=lambda: {side: Shortcuts(language=side) for side in ("native", "english")}
    )

    @property
    def languages(self) -> list[str]:
        return sorted(self.counts["language"])

    def add(self, data: Data) -> None:
        modality, written = data["modality"], list(wordings(data))
        # Originals come before all translations, so a family is counted by its original if that is here.
        first = family_of(data) not in self.families
        self.families[family_of(data)] += len(written)
        self.items += 1
        self.formats[split_of(data)].add(format_of(data))
        self.translations += "original_id" in data
        for name, counts in self.counts.items():
            for value in _values(data, name, written) if first or name == "language" else ():
                counts[value][modality] += 1
        origins = [data[f"origin{suffix}"] or NOT_STATED for _language, suffix in written]
        self.origins.update(origins)
        self.machine_translated += "machine_translation" in origins
        if not first:
            return
        self.modalities[modality] += 1
        self._add_source(data)
        record = Record.from_dict(data)
        if record.format.supplies_options and record.answer_index is not None:
            self.statements[record.answer_index == TRUE] += 1
        for counter in self.shortcuts.values() if record.format.shuffles else ():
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
