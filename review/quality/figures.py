"""The quality figures of some reviews. Each one keeps the items behind it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import itemgetter
from typing import Any

from annotation.core.answer_formats import CHOICE, FORMATS, LONG_ANSWER, Format
from annotation.core.defects import Defect
from review import statistics
from review.models import Decision
from review.quality.reviews import Review

# Reading a question, its options and its source takes longer than this.
FAST_SECONDS = 10
APPROVE = Decision.APPROVE.value
# Items, each with whether it went well.
Hits = Iterable[tuple[int, bool]]


# Only a person could grade a long answer, and none does.
BLIND_MEASURES = {
    each: "blind" if each is CHOICE else f"blind-{code}"
    for code, each in FORMATS.items()
    if each is not LONG_ANSWER
}


@dataclass(frozen=True)
class BlindAgreement:
    """Of one format: a guess is right half the time in one, and never in another."""

    format: Format
    share: statistics.Proportion
    # How many would be right by guessing, from each question's own number of options.
    guessed: float = 0

    @property
    def measure(self) -> str:
        return BLIND_MEASURES[self.format]

    @property
    def chance(self) -> float | None:
        return self.guessed / self.share.n if self.guessed else None

    def __add__(self, other: "BlindAgreement") -> "BlindAgreement":
        share = statistics.Proportion(self.share.count + other.share.count, self.share.n + other.share.n)
        return BlindAgreement(self.format, share, self.guessed + other.guessed)

    def as_dict(self) -> dict[str, Any]:
        return proportion_dict(self.share) | {"chance": self.chance and round(self.chance, 6)}


@dataclass
class Figures:
    """`rows` are the reviews that count. `rounds` are whole, so they may hold other people's verdicts."""

    rows: list[Review] = field(default_factory=list)
    rounds: list[list[Review]] = field(default_factory=list)
    # For a validator's figures: whose verdict is the first of each pair.
    validator: int | None = None

    @cached_property
    def blind(self) -> statistics.Proportion:
        """Of multiple choice."""
        return _share(self._blind(CHOICE))

    @cached_property
    def blind_by_format(self) -> list[BlindAgreement]:
        answered = ((format, self._answers[format.code]) for format in BLIND_MEASURES)
        return [
            BlindAgreement(
                format,
                _share(self._blind(format)),
                sum(1 / len(row.order) for row in rows if row.order),
            )
            for format, rows in answered
            if rows
        ]

    @cached_property
    def gold(self) -> statistics.Proportion:
        return _share(self._gold())

    @cached_property
    def first_pass(self) -> statistics.Proportion:
        return _share(self._first_pass())

    @cached_property
    def kappa(self) -> statistics.Agreement:
        ordered = (sorted(unit, key=lambda row: row.user != self.validator) for unit in self._overlaps)
        return statistics.cohen_kappa((first.decision, second.decision) for first, second, *_rest in ordered)

    @cached_property
    def alpha(self) -> statistics.Agreement:
        return statistics.krippendorff_alpha([row.decision for row in unit] for unit in self._overlaps)

    @cached_property
    def same_defects(self) -> statistics.Proportion:
        """Kappa and alpha see only decisions, and two validators can return an item for different reasons."""
        return _share(self._same_defects())

    @cached_property
    def seconds(self) -> statistics.Median:
        return statistics.median_interval(seconds for _item, seconds in self._times())

    @property
    def too_fast(self) -> bool:
        """The whole interval must be under the limit, so a few quick reviews mark nobody."""
        return self.seconds.high is not None and self.seconds.high < FAST_SECONDS

    @cached_property
    def defects(self) -> list[tuple[Defect, statistics.Proportion]]:
        """The share of verdicts that name each defect, the commonest first."""
        verdicts = self._verdicts()
        counts = Counter(code for row in verdicts for code in row.defects or ())
        return [(Defect(code), statistics.Proportion(n, len(verdicts))) for code, n in counts.most_common()]

    def items_behind(self, measure: str) -> list[tuple[int, bool]]:
        """(item id, whether it went well) for a figure or a defect code. What went badly comes first."""
        sources: dict[str, Callable[[], Hits]] = {
            **{measure: partial(self._blind, format) for format, measure in BLIND_MEASURES.items()},
            "gold": self._gold,
            "first_pass": self._first_pass,
            "agreement": lambda: ((u[0].item, len({r.decision for r in u}) == 1) for u in self._overlaps),
            "same_defects": self._same_defects,
            "time": lambda: ((item, seconds >= FAST_SECONDS) for item, seconds in self._times()),
        }
        if measure in sources:
            return sorted(sources[measure](), key=lambda pair: (pair[1], -pair[0]))
        return [(row.item, False) for row in reversed(self._verdicts()) if measure in (row.defects or [])]

    def _verdicts(self) -> list[Review]:
        return [row for row in self.rows if row.decision and not row.is_gold]

    @cached_property
    def _answers(self) -> dict[str, list[Review]]:
        by_format = defaultdict(list)
        for row in self.rows:
            if row.blind_hit is not None:
                by_format[row.format].append(row)
        return by_format

    def _blind(self, format: Format) -> Hits:
        return ((row.item, bool(row.blind_hit)) for row in self._answers[format.code])

    def _gold(self) -> Hits:
        decided = (row for row in self.rows if row.is_gold and row.decision)
        return ((row.item, (row.decision == APPROVE) == (not row.planted)) for row in decided)

    def _first_pass(self) -> Hits:
        firsts = [unit for unit in self.rounds if unit[0].in_first_pass]
        faults = (row for unit in firsts for row in unit if row.decision != APPROVE)
        faulted = {row.item for row in faults if self.validator in (None, row.user)}
        return ((unit[0].item, unit[0].item not in faulted) for unit in firsts)

    @cached_property
    def _overlaps(self) -> list[list[Review]]:
        return [unit for unit in self.rounds if len(unit) > 1]

    def _same_defects(self) -> Hits:
        ticked = ([row for row in unit if row.defects] for unit in self._overlaps)
        return (
            (unit[0].item, all(row.defects == unit[0].defects for row in unit))
            for unit in ticked
            if len(unit) > 1 and self.validator in (None, *(row.user for row in unit))
        )

    def _times(self) -> Iterable[tuple[int, float]]:
        return ((row.item, row.seconds) for row in self.rows if row.seconds is not None)


def _share(hits: Hits) -> statistics.Proportion:
    counts = Counter(map(itemgetter(1), hits))
    return statistics.Proportion(counts[True], counts.total())


def proportion_dict(share: statistics.Proportion) -> dict[str, Any]:
    return {name: getattr(share, name) for name in ("count", "n", "rate", "low", "high")}
