"""A locale's agreed translations: suggested while writing, and checked."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from annotation.checks.fields import Prepared, Version, versions_of
from annotation.checks.findings import Finding
from annotation.checks.rules import GlossaryEntry, spellings
from annotation.checks.text import has_phrase, is_unspaced, weight
from annotation.core.records import ENGLISH, Record

# Arabic and Amharic join articles and prepositions to a word, so its edges say little.
_JOINS_PARTICLES = regex.compile(r"[\p{Arabic}\p{Ethiopic}\p{Hebrew}]")
_PARTICLES = "[وفبلك]?(?:ال)?|لل|[የበለከ]"
_FINAL_VOWEL = regex.compile(r"(?<=.{3})(?:\p{M}+|[aeoyة])$")
_SHORTEST_STEM = 4
_ETHIOPIC_SYLLABLES = range(0x1200, 0x1358)


class AgreedTerm(NamedTuple):
    """A term in one of an original's languages, and what a translation is to call it."""

    language: str
    term: str
    agreed: str
    note: str = ""

    @property
    def preferred(self) -> str:
        return self.agreed.split("|")[0].strip()


def _has_english(text: str, term: str) -> bool:
    return any(
        has_phrase(text, word + ending)
        for word in spellings(term)
        if word in text
        for ending in ("", "s", "es")
    )


def _has_native(text: str, term: str) -> bool:
    return any(
        has_phrase(text, word) or len(word) >= _SHORTEST_STEM or _JOINS_PARTICLES.match(word)
        for word in spellings(term)
        if word in text
    )


def _stems(word: str) -> list[str]:
    """What is left of a word when its ending changes with number or case."""
    if ord(word[-1]) in _ETHIOPIC_SYLLABLES:
        # The eight signs of a row are one consonant with each vowel.
        row = ord(word[-1]) & ~7
        return [word[:-1] + chr(row + vowel) for vowel in range(8)]
    return [_FINAL_VOWEL.sub("", word.removeprefix("ال") or word) or word]


def _uses(text: str, term: str) -> bool:
    """Generous, because grammar bends a term and a needless warning costs more than a missed one."""
    return any(
        all(any(stem in text for stem in _stems(word)) for word in spelling.split())
        for spelling in spellings(term)
    )


def glossary_hits(record: Record, glossary: Iterable[GlossaryEntry]) -> list[GlossaryEntry]:
    """The entries whose term occurs in either language, in the glossary's order."""
    written = {
        version.suffix: "\n".join(text.folded for text in version.texts) for version in versions_of(record)
    }
    native, english = written.get("", ""), written.get("_en", "")
    return [
        entry
        for entry in glossary
        if _has_english(english, entry.english) or _has_native(native, entry.native)
    ]


def _opens_a_word(text: str, term: str) -> bool:
    """Stricter than `_has_native`, because a warning follows: "tari" is not in "lestari"."""
    return any(_at_a_word(word).search(text) for word in spellings(term) if word in text)


@lru_cache(maxsize=1024)
def _at_a_word(word: str) -> "regex.Pattern[str]":
    is_long = weight(word) >= _SHORTEST_STEM
    start = "" if is_long and is_unspaced(word) else rf"(?<![\p{{L}}\p{{M}}])(?:{_PARTICLES})?"
    return regex.compile(start + regex.escape(word) + ("" if is_long else r"(?![\p{L}\p{M}])"))


def _unused(
    text: str, translation: str, terms: list[tuple[str, str]], has: Callable[[str, str], bool]
) -> Iterator[dict[str, str]]:
    """Each term of the text whose agreed words the translation lacks, with those words.

    "Drum" inside the term "drum dance" does not count.
    """
    found: dict[str, list[str]] = {}
    for term, agreed in sorted(terms, key=lambda pair: -len(pair[0])):
        if term in found or has(text, term):
            found.setdefault(term, []).append(agreed)
            text = text.replace(term, "\n")
    for term, choices in found.items():
        if not any(_uses(translation, agreed) for agreed in choices):
            yield {"term": term, "agreed": " | ".join(dict.fromkeys(choices))}


def _present(terms: list[tuple[str, str]], version: Version) -> list[tuple[str, str]]:
    everything = "\n".join(text.folded for text in version.texts)
    return [(term, agreed) for term, agreed in terms if term in everything]


def glossary(item: Prepared) -> Iterator[Finding]:
    if not (item.rules.glossary and item.pairs):
        return
    native_terms = _present(item.rules.native_terms, item.versions[0])
    english_terms = _present(item.rules.terms, item.versions[1])
    for native, english in item.pairs:
        for unused in _unused(english.folded, native.folded, english_terms, _has_english):
            yield Finding("glossary", native.field, params=unused)
        # English leaves out of a phrase what its question has said: "Which gharana?" "Lucknow".
        is_a_term = any(native.folded == term for term, _agreed in native_terms)
        said = english.folded if is_a_term else f"{item.versions[1].question.folded}\n{english.folded}"
        for unused in _unused(native.folded, said, native_terms, _opens_a_word):
            yield Finding("glossary", english.field, params=unused)


def terms_in(original: Record, terms: Iterable[AgreedTerm]) -> list[AgreedTerm]:
    """Those that the original uses, each translation once."""
    written = {each.language: "\n".join(text.folded for text in each.texts) for each in versions_of(original)}
    has = {ENGLISH: _has_english}
    used = [t for t in terms if has.get(t.language, _has_native)(written.get(t.language, ""), t.term)]
    return list({term.agreed: term for term in used}.values())


def unused_terms(item: Prepared, terms: Iterable[AgreedTerm]) -> Iterator[Finding]:
    """`item` pairs a translation with one language of its original."""
    language = item.versions[1].language
    spelt = [
        (word, each.agreed) for each in terms if each.language == language for word in spellings(each.term)
    ]
    present, has = _present(spelt, item.versions[1]), _has_english if language == ENGLISH else _opens_a_word
    question = item.versions[0].question.folded
    for ours, theirs in item.pairs:
        # A phrase may leave out what its question has said.
        is_a_term = any(theirs.folded == term for term, _agreed in present)
        said = ours.folded if is_a_term else f"{question}\n{ours.folded}"
        for unused in _unused(theirs.folded, said, present, has):
            yield Finding("glossary", ours.field, params=unused)
