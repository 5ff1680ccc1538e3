"""The row that every score is worked out from."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from annotation.core.answer_formats import Grade
from annotation.core.records import Record
from evaluation.protocol import PLAIN, Outcome

Key = TypeVar("Key", bound=Hashable)
Row = TypeVar("Row")
# For each corrected item, its right option's index, or None if the item is struck out.
Errata = Mapping[str, int | None]
# Who graded a typed answer.
MODELS, PERSON = "models", "person"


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
    # Its model's long answers have not all been to the judges, so none of them counts yet.
    held_back: bool = False

    def __post_init__(self) -> None:
        typed = not self.record.format.has_options
        if (self.record.answer_index is None and not typed) or not self.record.id:
            raise ValueError(f"Item {self.record.id!r} needs an id and a key to be scored.")
        if (self.outcome == Outcome.ANSWERED) != ((self.grade if typed else self.option) is not None):
            raise ValueError(
                f"Item {self.record.id}: an option goes with the outcome 'answered', and no other."
            )

    @property
    def item(self) -> str:
        return self.record.id

    @property
    def family(self) -> str:
        """The question, whichever language it was asked in."""
        return self.record.original_id or self.record.id

    @property
    def right(self) -> bool:
        return self.grade is Grade.RIGHT or (
            self.option is not None and self.option == self.record.answer_index
        )

    @property
    def stance(self) -> int | None:
        """What two answers share if they agree. Words in two languages can be compared only by grade."""
        return self.option if self.grade is None else int(self.right)

    @property
    def chance(self) -> float:
        return self.record.format.chance(self.record.native or self.record.english)

    @property
    def option_count(self) -> int:
        return len(self.record.native.options or self.record.english.options)

    @property
    def cluster(self) -> str:
        """Answers that are not independent: one family's, and those of all items on one picture or source."""
        record, source = self.record, self.record.source
        if record.image or not source:
            return record.image or self.family
        # A whole imported file can share a "source" that is only its licence and credit.
        only_terms = (source.licence or source.credit) and not (source.passage or source.url)
        return self.family if only_terms else source.id or source.passage or self.family

    def facet(self, name: str) -> str:
        """Any other name than these is a tag's, as is one that begins "tags.". An absent value is empty."""
        if name in ("model", "language"):
            return str(getattr(self, name))
        if name in ("country", "continent"):
            return str(getattr(self.record, name))
        if name == "modality":
            return "image" if self.record.image else "text"
        if name == "locale":
            return "-".join(filter(None, [self.record.country, self.record.language]))
        if name == "origin":
            asked = (side.wording for side in self.record.sides() if side.language == self.language)
            return next((wording.origin for wording in asked), "")
        return self.record.tags.get(name.removeprefix("tags."), "")


def with_errata(answers: Iterable[Answer], errata: Errata) -> list[Answer]:
    """The same answers under the corrected keys, without the items that were struck out."""
    return [
        replace(answer, record=replace(answer.record, answer_index=errata[answer.item]))
        if answer.item in errata
        else answer
        for answer in answers
        if errata.get(answer.item, 0) is not None
    ]


def scored(answers: Iterable[Answer], variant: str = PLAIN) -> list[Answer]:
    """An error says nothing about the model, so it is neither right nor wrong."""
    rows = [each for each in answers if each.variant == variant and each.outcome != Outcome.ERROR]
    if len({each.record.format for each in rows}) > 1:
        raise ValueError("Answer formats are never averaged. Score one at a time.")
    return [each for each in rows if not each.held_back]


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def share_right(answers: list[Answer]) -> float:
    return sum(answer.right for answer in answers) / len(answers)
