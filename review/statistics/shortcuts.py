"""How well a set of items can be answered without knowledge, counted one record at a time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from annotation.core.records import Record
from review.statistics.heuristics import (
    Language,
    key_position,
    longest_is_right,
    overlap_is_right,
    require_language,
)
from review.statistics.intervals import Proportion

# With fewer keys expected in each position, the chi-square distribution is a poor fit.
LEAST_EXPECTED = 5


@dataclass(frozen=True, slots=True)
class KeyPositions:
    """Where the key stands among items with this many options. `p_value` is None for too few items."""

    options: int
    n: int
    positions: tuple[Proportion, ...]
    chi_square: float
    p_value: float | None

    @property
    def chance(self) -> float:
        return 1 / self.options


@dataclass(frozen=True, slots=True)
class Shortcut:
    """How often a rule of thumb is right, among the items on which it picks one option."""

    right: Proportion
    chance: float | None
    undecided: int

    @property
    def above_chance(self) -> bool:
        low = self.right.low
        return low is not None and self.chance is not None and low > self.chance

    @property
    def below_chance(self) -> bool:
        """A shortcut too: the rule tells a model which option to strike out."""
        high = self.right.high
        return high is not None and self.chance is not None and high < self.chance


class _Guesses:
    def __init__(self) -> None:
        self.right = 0
        self.undecided = 0
        self.decided_by_options: Counter[int] = Counter()

    def add(self, right: bool | None, options: int) -> None:
        if right is None:
            self.undecided += 1
        else:
            self.right += right
            self.decided_by_options[options] += 1

    def result(self) -> Shortcut:
        n = self.decided_by_options.total()
        expected = sum(items / options for options, items in self.decided_by_options.items())
        return Shortcut(Proportion(self.right, n), expected / n if n else None, self.undecided)


class Shortcuts:
    """Keeps counts and no records. `skipped` counts those without a key or options in this language."""

    def __init__(self, records: Iterable[Record] = (), language: Language = "native") -> None:
        require_language(language)
        self.language = language
        self.n = 0
        self.skipped = 0
        self._keys: dict[int, list[int]] = {}
        self._longest = _Guesses()
        self._overlap = _Guesses()
        for record in records:
            self.add(record)

    def add(self, record: Record, *also: "Shortcuts") -> None:
        """It is counted in `also` too, which must have the same language."""
        position = key_position(record, self.language)
        if position is None:
            for each in (self, *also):
                each.skipped += 1
            return
        key, options = position
        longest, overlap = longest_is_right(record, self.language), overlap_is_right(record, self.language)
        for each in (self, *also):
            each.n += 1
            each._keys.setdefault(options, [0] * options)[key] += 1
            each._longest.add(longest, options)
            each._overlap.add(overlap, options)

    @property
    def key_positions(self) -> list[KeyPositions]:
        """One entry for each number of options, the commonest first."""
        return sorted(map(_test_positions, self._keys.values()), key=lambda keys: (-keys.n, keys.options))

    @property
    def longest_option(self) -> Shortcut:
        return self._longest.result()

    @property
    def word_overlap(self) -> Shortcut:
        return self._overlap.result()


def _test_positions(counts: Sequence[int]) -> KeyPositions:
    from scipy.special import chdtrc

    n, options = sum(counts), len(counts)
    expected = n / options
    chi_square = sum((count - expected) ** 2 for count in counts) / expected
    p_value = float(chdtrc(options - 1, chi_square)) if expected >= LEAST_EXPECTED else None
    return KeyPositions(options, n, tuple(Proportion(count, n) for count in counts), chi_square, p_value)
