"""A record prepared for checking: each field's forms are worked out once, for all the checks."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from annotation.checks.rules import Rules
from annotation.checks.text import fold_tidy, in_one_go, tidy
from annotation.core.answer_formats import Format
from annotation.core.kinds import Kind
from annotation.core.records import ENGLISH, LETTERS, Record, Wording

FIGURE = re.compile("[0-9፩-፼]")
HANDFUL = 100


@dataclass(slots=True)
class Text:
    """One field, under the name that findings use."""

    field: str
    typed: str
    tidy: str
    folded: str


@dataclass(slots=True)
class Version:
    """An item in one language. `key` is None unless it names a written option."""

    suffix: str
    language: str
    question: Text
    options: list[Text]
    # One for each of the record's notes, written or not.
    notes: list[Text]
    key: int | None
    texts: list[Text]
    # Searching all the text at once clears most items without a look at each field.
    whole: str
    has_figures: bool


@dataclass(slots=True)
class Prepared:
    """`pairs` holds each native field beside the English that it translates."""

    record: Record
    rules: Rules
    versions: list[Version]
    pairs: list[tuple[Text, Text]]


def letter(index: int) -> str:
    return LETTERS[index] if index < len(LETTERS) else str(index + 1)


@lru_cache(maxsize=256)
def _fields(kind: Kind, format: Format, suffix: str, options: int) -> list[str]:
    offered = (f"options{suffix}.{index}" for index in range(options))
    return [
        kind.asked.name + suffix,
        *offered,
        *(note.name + suffix for note in format.key_texts + kind.notes),
    ]


# Records are checked and then signed, a handful at a time, and both start from here.
@lru_cache(maxsize=2 * HANDFUL)
def _version(
    kind: Kind, format: Format, suffix: str, language: str, typed: tuple[str, ...], key: int | None
) -> Version:
    """`typed` is what is asked, then the options, then the notes."""
    count = len(typed) - 1 - len(format.key_texts) - len(kind.notes)
    tidied = in_one_go(tidy, typed)
    folded = in_one_go(fold_tidy, tidied)
    texts = list(map(Text, _fields(kind, format, suffix, count), typed, tidied, folded))
    offered, notes = texts[1 : count + 1], texts[count + 1 :]
    texts[count + 1 :] = [note for note in notes if note.typed]
    if key is not None and not (0 <= key < count and offered[key].tidy):
        key = None
    figures = FIGURE.search("".join(folded)) is not None
    return Version(suffix, language, texts[0], offered, notes, key, texts, "\n".join(typed), figures)


def _typed(record: Record, wording: Wording) -> tuple[str, ...]:
    """Of accepted answers only the preferred one: the others may be in any script, and translate nothing."""
    if wording.accepted:
        wording = replace(wording, accepted=wording.accepted[:1])
    return (wording.question, *wording.options, *[getattr(wording, note.attribute) for note in record.notes])


def versions_of(record: Record) -> list[Version]:
    """The languages in which something is written, native first."""
    kind, key = record.kind, record.answer_index
    return [
        _version(kind, record.format, suffix, language, _typed(record, text), key)
        for suffix, language, text in (("", record.language, record.native), ("_en", ENGLISH, record.english))
        if text
    ]


def pairs_of(record: Record, native: Version, english: Version) -> list[tuple[Text, Text]]:
    """An optional note is free prose that need not be a close translation, so it is left out."""
    pairs = [(native.question, english.question)]
    pairs += [(native.notes[at], english.notes[at]) for at, note in enumerate(record.notes) if note.required]
    # With unequal counts there is no telling which option translates which.
    if record.format.shuffles and len(native.options) == len(english.options):
        pairs += zip(native.options, english.options, strict=True)
    return [(ours, theirs) for ours, theirs in pairs if ours.tidy and theirs.tidy]


def prepare(record: Record, rules: Rules) -> Prepared:
    versions = versions_of(record)
    return Prepared(record, rules, versions, pairs_of(record, *versions) if len(versions) == 2 else [])
