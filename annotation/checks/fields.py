"""A record prepared for checking: each field's forms are worked out once, for all the checks."""

from dataclasses import dataclass
from functools import lru_cache

from annotation.checks.rules import Rules
from annotation.checks.text import fold_tidy, tidy
from annotation.kinds import Kind
from annotation.records import ENGLISH, LETTERS, Record, Wording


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
    # One for each of the kind's notes, written or not.
    notes: list[Text]
    key: int | None
    texts: list[Text]
    # Searching all the text at once clears most items without a look at each field.
    whole: str


@dataclass(slots=True)
class Prepared:
    """`pairs` holds each native field beside the English that it translates."""

    record: Record
    rules: Rules
    versions: list[Version]
    pairs: list[tuple[Text, Text]]


def letter(index: int) -> str:
    return LETTERS[index] if index < len(LETTERS) else str(index + 1)


def _text(field: str, typed: str) -> Text:
    if not typed:
        return Text(field, "", "", "")
    tidied = tidy(typed)
    return Text(field, typed, tidied, fold_tidy(tidied))


# A record is checked and then signed, and both start from here.
@lru_cache(maxsize=16)
def _version(
    kind: Kind,
    suffix: str,
    language: str,
    question: str,
    options: tuple[str, ...],
    prose: tuple[str, ...],
    key: int | None,
) -> Version:
    asked = _text(kind.asked.name + suffix, question)
    offered = [_text(f"options{suffix}.{index}", option) for index, option in enumerate(options)]
    notes = [_text(note.name + suffix, text) for note, text in zip(kind.notes, prose, strict=True)]
    texts = [asked, *offered, *[note for note in notes if note.typed]]
    if key is not None and not (0 <= key < len(offered) and offered[key].tidy):
        key = None
    return Version(
        suffix, language, asked, offered, notes, key, texts, "\n".join((question, *options, *prose))
    )


def _prose(kind: Kind, wording: Wording) -> tuple[str, ...]:
    return tuple([getattr(wording, note.attribute) for note in kind.notes])


def versions_of(record: Record) -> list[Version]:
    """The languages in which something is written, native first."""
    kind, key = record.kind, record.answer_index
    return [
        _version(kind, suffix, language, text.question, tuple(text.options), _prose(kind, text), key)
        for suffix, language, text in (("", record.language, record.native), ("_en", ENGLISH, record.english))
        if text
    ]


def _pairs(kind: Kind, native: Version, english: Version) -> list[tuple[Text, Text]]:
    """An optional note is free prose that need not be a close translation, so it is left out."""
    pairs = [(native.question, english.question)]
    pairs += [(native.notes[at], english.notes[at]) for at, note in enumerate(kind.notes) if note.required]
    # With unequal counts there is no telling which option translates which.
    if len(native.options) == len(english.options):
        pairs += zip(native.options, english.options, strict=True)
    return [(ours, theirs) for ours, theirs in pairs if ours.tidy and theirs.tidy]


def prepare(record: Record, rules: Rules) -> Prepared:
    versions = versions_of(record)
    return Prepared(record, rules, versions, _pairs(record.kind, *versions) if len(versions) == 2 else [])
