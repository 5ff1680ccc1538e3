"""What a project and a locale ask of an item."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from annotation.checks.text import fold


@lru_cache(maxsize=16384)
def spellings(term: str) -> tuple[str, ...]:
    """A term's alternatives, folded."""
    return tuple(folded for spelling in term.split("|") if (folded := fold(spelling)))


@dataclass(frozen=True, slots=True)
class GlossaryEntry:
    """A term and its agreed translation. `native` may hold alternatives, separated by " | "."""

    english: str
    native: str


@dataclass(frozen=True)
class Rules:
    """With no `option_count`, any count of two or more will do, if both languages have it.

    With `fewest_options`, `option_count` is the most. With no `formats`, any will do.
    """

    option_count: int | None = None
    glossary: tuple[GlossaryEntry, ...] = ()
    fewest_options: int | None = None
    formats: tuple[str, ...] = ()
    passage_in_question: bool = False

    @cached_property
    def terms(self) -> list[tuple[str, str]]:
        """Each folded English term that has a translation, with it. One `Rules` serves a whole file."""
        return _by_spelling((entry.english, entry.native) for entry in self.glossary)

    @cached_property
    def native_terms(self) -> list[tuple[str, str]]:
        """The same from the other language."""
        return _by_spelling((entry.native, entry.english) for entry in self.glossary)


def _by_spelling(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(word, agreed) for term, agreed in pairs if spellings(agreed) for word in spellings(term)]


DEFAULT_RULES = Rules()
