"""What scoring needs of the items, in arrays. None of it is a question's text."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from annotation.core.answer_formats import CHOICE, FORMATS, Format
from annotation.core.records import Record
from evaluation.scores.clusters import Array

# In the place of an option's index.
NO_OPTION = -1
TAG = "tags."
_NUMBERS = ("key", "option_count", "chance", "cluster")


class Labels(NamedTuple):
    """A column of names, each stored as its place in `names`."""

    codes: Array
    names: list[str]

    @classmethod
    def of(cls, values: Iterable[str]) -> "Labels":
        places: dict[str, int] = {}
        return cls(
            np.fromiter((places.setdefault(each, len(places)) for each in values), np.int32), [*places]
        )

    def among(self, wanted: Iterable[str]) -> Array:
        chosen = set(wanted)
        return np.array([name in chosen for name in self.names], bool).take(self.codes)

    def at(self, rows: Array) -> "Labels":
        return Labels(self.codes.take(rows), self.names)

    def present(self) -> list[str]:
        return [self.names[code] for code in np.flatnonzero(np.bincount(self.codes))]


def cluster_of(record: Record) -> str:
    """Answers that are not independent: one family's, and those of all items on one picture or source."""
    source, family = record.source, record.original_id or record.id
    if record.image or not source:
        return record.image or family
    # A whole imported file can share a "source" that is only its licence and credit.
    only_terms = (source.licence or source.credit) and not (source.passage or source.url)
    return family if only_terms else source.id or source.passage or family


@dataclass(frozen=True)
class Items:
    """Of one format. Each array has an entry for each item."""

    format: Format
    key: Array
    option_count: Array
    chance: Array
    cluster: Array
    labels: dict[str, Labels]

    @classmethod
    def of(cls, records: Sequence[Record], format: Format | None = None) -> "Items":
        format = format or (records[0].format if records else CHOICE)
        if any(each.format is not format for each in records):
            raise ValueError("Answer formats are never averaged. Score one at a time.")
        sides = [[(side.language, side.wording.origin) for side in each.sides()] for each in records]
        sides = [each or [("", "")] for each in sides]
        columns = {
            "id": [each.id for each in records],
            "family": [each.original_id or each.id for each in records],
            "country": [each.country for each in records],
            "continent": [each.continent for each in records],
            "modality": ["image" if each.image else "text" for each in records],
            "locale": ["-".join(filter(None, [each.country, each.language])) for each in records],
        }
        # The native wording and the English one, or the only one twice.
        for place, side in ((0, "first"), (-1, "last")):
            columns[f"{side}_language"] = [each[place][0] for each in sides]
            columns[f"{side}_origin"] = [each[place][1] for each in sides]
        for axis in sorted({axis for each in records for axis in each.tags}):
            columns[TAG + axis] = [each.tags.get(axis, "") for each in records]
        return cls(
            format,
            np.array(
                [NO_OPTION if each.answer_index is None else each.answer_index for each in records], "i1"
            ),
            np.array([len(each.native.options or each.english.options) for each in records], "i1"),
            np.array([format.chance(each.native or each.english) for each in records], float),
            Labels.of(map(cluster_of, records)).codes,
            {name: Labels.of(values) for name, values in columns.items()},
        )

    def facet(self, name: str) -> Labels:
        """Any other name than these is a tag's, as is one that begins "tags.". An absent value is empty."""
        if name not in ("country", "continent", "modality", "locale"):
            name = TAG + name.removeprefix(TAG)
        return self.labels.get(name) or Labels(np.zeros_like(self.cluster), [""])

    @property
    def axes(self) -> list[str]:
        return [name.removeprefix(TAG) for name in self.labels if name.startswith(TAG)]

    def arrays(self) -> dict[str, Any]:
        """For `numpy.savez`."""
        names = json.dumps([self.format.code, {name: each.names for name, each in self.labels.items()}])
        codes = np.stack([each.codes for each in self.labels.values()])
        numbers = {name: getattr(self, name) for name in _NUMBERS}
        return {"names": np.frombuffer(names.encode(), np.uint8), "codes": codes, **numbers}

    @classmethod
    def from_arrays(cls, arrays: Any) -> "Items":
        format, names = json.loads(arrays["names"].tobytes())
        labels = {
            name: Labels(codes, names[name]) for name, codes in zip(names, arrays["codes"], strict=True)
        }
        return cls(FORMATS[format], labels=labels, **{name: arrays[name] for name in _NUMBERS})
