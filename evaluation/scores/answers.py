"""The answers that every score is worked out from: one at a time, and in arrays."""

import functools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np

from annotation.core.answer_formats import Grade
from annotation.core.kinds import LETTERS
from annotation.core.records import Record
from evaluation.protocol import NO_IMAGE, NO_QUESTION, PLAIN, Outcome
from evaluation.protocol.variants import ROTATED
from evaluation.scores.clusters import Array
from evaluation.scores.items import NO_OPTION, Items, Labels

Key = TypeVar("Key", bound=Hashable)
Row = TypeVar("Row")
# For each corrected item, its right option's index, or None if the item is struck out.
Errata = Mapping[str, int | None]
# Who graded a typed answer.
MODELS, PERSON = "models", "person"


def _numbers(values: Iterable[str | None]) -> dict[str | None, int]:
    return {value: number for number, value in enumerate(values)}


# These numbers are stored: raise `evaluation.runs.packing.VERSION` when they or `ROW` change.
VARIANTS = (PLAIN, NO_QUESTION, NO_IMAGE, *(f"{ROTATED}{places}" for places in range(1, len(LETTERS))))
VARIANT, OUTCOME = _numbers(VARIANTS), _numbers(Outcome)
GRADE, LABELLED_BY = _numbers([None, *Grade]), _numbers(["", MODELS, PERSON])
_SMALL = [(name, "i1") for name in ("outcome", "option", "variant", "grade", "labelled_by")]
# Sixteen bytes with no padding, which would be stored with whatever the memory held before.
ROW = np.dtype([("item", "<i4"), ("language", "<u4"), ("model", "<u2"), *_SMALL, ("held_back", "?")])


@dataclass(frozen=True, slots=True)
class Answer:
    """One reply by a model or a person. `option` is an index in the record, and None unless answered.

    Raters who share a `model` name are scored as one. Many answers can share one record object.
    """

    model: str
    record: Record
    language: str
    outcome: Outcome
    option: int | None = None
    variant: str = PLAIN
    # A typed answer has this in the place of an option. `labelled_by` is empty unless someone gave it.
    grade: Grade | None = None
    labelled_by: str = ""

    def __post_init__(self) -> None:
        typed = not self.record.format.has_options
        if (self.record.answer_index is None and not typed) or not self.record.id:
            raise ValueError(f"Item {self.record.id!r} needs an id and a key to be scored.")
        if (self.outcome == Outcome.ANSWERED) != ((self.grade if typed else self.option) is not None):
            raise ValueError(
                f"Item {self.record.id}: an option goes with the outcome 'answered', and no other."
            )


class Entry(NamedTuple):
    """An `Answer` whose item is a place in some `Items`."""

    model: str
    item: int
    language: str
    outcome: str
    option: int | None = None
    variant: str = PLAIN
    grade: Grade | None = None
    labelled_by: str = ""
    # A long answer that the judges have not had yet. It does not count.
    held_back: bool = False


@dataclass(frozen=True)
class Answers:
    """`rows` are of the type `ROW`, whose items, languages and models are places in the other three."""

    items: Items
    rows: Array
    languages: list[str]
    models: list[str]

    @classmethod
    def of(cls, answers: "AnyAnswers") -> "Answers":
        if isinstance(answers, Answers):
            return answers
        given = list(answers)
        records = {id(each.record): each.record for each in given}
        places = {record: place for place, record in enumerate(records)}
        entries = (
            Entry(
                a.model,
                places[id(a.record)],
                a.language,
                a.outcome,
                a.option,
                a.variant,
                a.grade,
                a.labelled_by,
            )
            for a in given
        )
        return cls.from_entries(Items.of([*records.values()]), entries)

    @classmethod
    def from_entries(cls, items: Items, entries: Iterable[Entry]) -> "Answers":
        languages: dict[str, int] = {}
        models: dict[str, int] = {}
        numbered = (
            (
                each.item,
                languages.setdefault(each.language, len(languages)),
                models.setdefault(each.model, len(models)),
                OUTCOME[each.outcome],
                NO_OPTION if each.option is None else each.option,
                VARIANT[each.variant],
                GRADE[each.grade],
                LABELLED_BY[each.labelled_by],
                each.held_back,
            )
            for each in entries
        )
        rows = np.fromiter(numbered, ROW)
        return cls(items, rows, [*languages], [*models])

    @classmethod
    def blank(cls, items: Items) -> "Answers":
        """A row for each item, from which to learn what could be asked."""
        return cls(items, np.zeros(len(items.key), ROW), [""], [""]).changed(item=np.arange(len(items.key)))

    @classmethod
    def joined(cls, items: Items, parts: Sequence["Answers"]) -> "Answers":
        languages = sorted({name for part in parts for name in part.languages})
        models = list(dict.fromkeys(name for part in parts for name in part.models))
        rows, start = np.empty(sum(map(len, parts)), ROW), 0
        for part in parts:
            own, start = rows[start : start + len(part)], start + len(part)
            # As bytes, since NumPy would copy one field at a time.
            own.view(np.uint8)[:] = part.rows.view(np.uint8)
            for field, old, new in (("language", part.languages, languages), ("model", part.models, models)):
                own[field] = np.array([new.index(name) for name in old], np.intp).take(own[field])
        return cls(items, rows, languages, models)

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, wanted: Array) -> "Answers":
        return self if wanted.all() else self._with(self.rows.compress(wanted))

    def asked_as(self, variant: str = PLAIN) -> "Answers":
        return self.where(self.rows["variant"] == VARIANT[variant])

    def scored(self) -> "Answers":
        """An error says nothing about the model, so it is neither right nor wrong."""
        return self.where((self.rows["outcome"] != OUTCOME[Outcome.ERROR]) & ~self.rows["held_back"])

    def changed(self, **fields: Array | int) -> "Answers":
        rows = self.rows.copy()
        for name, values in fields.items():
            rows[name] = values
        return self._with(rows)

    def in_each_wording(self) -> "Answers":
        """Each answer once for every language that its item is written in."""
        first, last = (self.items.labels[f"{side}_language"].at(self.item) for side in ("first", "last"))
        parts = [replace(self.changed(language=each.codes), languages=each.names) for each in (first, last)]
        both = Answers.joined(self.items, parts)
        native, english = np.split(both.rows["language"], 2)
        return both.where(np.concatenate([np.ones(len(self), bool), native != english]))

    @functools.cached_property
    def item(self) -> Array:
        return self.rows["item"].astype(np.intp)

    @functools.cached_property
    def right(self) -> Array:
        if self.items.format.has_options:
            return np.equal(self.rows["option"], self.items.key[self.item])
        return np.equal(self.rows["grade"], GRADE[Grade.RIGHT])

    @property
    def stance(self) -> Array:
        """What two answers share if they agree. Words in two languages can be compared only by grade."""
        return np.where(self.rows["grade"] == GRADE[None], self.rows["option"], self.right)

    @property
    def family(self) -> Array:
        """The question, whichever language it was asked in."""
        return self.items.labels["family"].codes.take(self.item)

    @property
    def question(self) -> Array:
        """A number for each item in each language."""
        ids = self.items.labels["id"].codes.take(self.item).astype(np.int64)
        return np.add(ids * len(self.languages), self.rows["language"])

    @property
    def cluster(self) -> Array:
        return self.items.cluster.take(self.item)

    def facet(self, name: str) -> Labels:
        """The model, the language, the wording's origin, or one of `Items.facet`."""
        if name in ("model", "language"):
            return Labels(self.rows[name], self.models if name == "model" else self.languages)
        if name != "origin":
            return self.items.facet(name).at(self.item)
        labels, codes = self.items.labels, np.zeros(len(self), np.intp)
        names = sorted({"", *labels["first_origin"].names, *labels["last_origin"].names})
        asked_in = _numbers(self.languages)
        for side in ("last", "first"):
            language, origin = (
                labels[f"{side}_language"].at(self.item),
                labels[f"{side}_origin"].at(self.item),
            )
            own = np.array([asked_in.get(each, -1) for each in language.names]).take(language.codes)
            origins = np.array([names.index(each) for each in origin.names], np.intp).take(origin.codes)
            codes = np.where(own == self.rows["language"], origins, codes)
        return Labels(codes, names)

    def by(self, facet: str) -> dict[str, "Answers"]:
        """The answers of each value that has any, sorted by value."""
        codes, names = self.facet(facet)
        # NumPy sorts the smallest integers by radix.
        order = np.argsort(codes.astype(np.min_scalar_type(len(names))), kind="stable")
        rows, sizes = self.rows.take(order), np.bincount(codes)
        ends = sizes.cumsum()
        present = sorted(np.flatnonzero(sizes).tolist(), key=names.__getitem__)
        return {names[code]: self._with(rows[ends[code] - sizes[code] : ends[code]]) for code in present}

    def _with(self, rows: Array) -> "Answers":
        return Answers(self.items, rows, self.languages, self.models)


AnyAnswers = Answers | Iterable[Answer]


def with_errata(answers: AnyAnswers, errata: Errata) -> Answers:
    """The same answers under the corrected keys, without the items that were struck out."""
    answers = Answers.of(answers)
    ids, key = answers.items.labels["id"], answers.items.key.copy()
    for at in np.flatnonzero(ids.among(errata)):
        mended = errata[ids.names[ids.codes[at]]]
        key[at] = NO_OPTION if mended is None else mended
    struck = ids.among(item for item, mended in errata.items() if mended is None)
    return replace(answers.where(~struck[answers.item]), items=replace(answers.items, key=key))


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)
