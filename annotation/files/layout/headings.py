"""What a column's header says: "Option B (Hindi)" is an option, labelled b, in hi."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import NamedTuple

from annotation.files.layout import labels, vocabulary
from annotation.files.layout.label_words import NOUNS, ordinal_label
from annotation.files.layout.names import language_named
from annotation.files.layout.words import name_key, name_keys, words

NATIVE = "native"
LONGEST = 80
WORDING_FIELDS = (
    "question",
    "option",
    "options",
    "wrong_option",
    "answer",
    "answer_text",
    "explanation",
    "origin",
)

_REMARK = re.compile(r"\(|\s[-–—]\s|\n")
_FIELDS = {key: field for field, names in vocabulary.NAMES.items() for key in name_keys(names)}
_LOOSE_FIELDS = {key: field for field, names in vocabulary.LOOSE_NAMES.items() for key in name_keys(names)}
_NATIVE_WORDS = frozenset(name_keys(vocabulary.NATIVE_WORDS))
_PROMPT_WORDS = frozenset(name_keys(vocabulary.PROMPT_WORDS))
_CORRECT_WORDS = frozenset(name_keys(vocabulary.CORRECT_WORDS))
# A form that asks "What is your country?" means the writer's, so only these are taken from a prompt.
_PROMPTED_FIELDS = ("question", "options", "answer", "explanation", "dance", "difficulty")


class Heading(NamedTuple):
    """`field` is "" for an unknown header, and "label" for a bare A or 1."""

    field: str = ""
    label: str = ""
    language: str = ""
    loose: bool = False


@lru_cache(maxsize=4096)
def _parse(text: str) -> Heading:
    parts = words(text)
    heading = _without_language(parts) or _with_language(parts) or _from_prompt(parts)
    if heading is None and "." in text:
        first, _dot, rest = text.partition(".")
        front, _dot, last = text.rpartition(".")
        if name_key(first) in vocabulary.WRAPPERS:
            return _parse(rest)
        if name_key(last) in vocabulary.LIST_PARTS:
            return _parse(front)
    if heading is None and (remark := _REMARK.search(text, 1)):
        heading = _parse(text[: remark.start()])
        if remark[0] != "(" and heading.field in ("question", "label"):
            # "A - Delhi" is an item's text, and "Question - author" yields to a plain "Question".
            return heading._replace(loose=True) if heading.field == "question" else Heading()
    if heading is None and parts[-1:] in (["passage"], ["context"]):
        return Heading("source_passage", loose=True)
    return heading or Heading()


def parse_heading(text: str) -> Heading:
    return _parse(text) if len(text) <= LONGEST else Heading()


def option_label(text: str) -> str:
    """The label of the option that this text names, as a header would; else ""."""
    heading = _without_language(words(text))
    return heading.label if heading and heading.field == "option" else ""


def _named(key: str) -> Heading | None:
    if key in _FIELDS:
        return Heading(_FIELDS[key])
    return Heading(_LOOSE_FIELDS[key], loose=True) if key in _LOOSE_FIELDS else None


def _label(word: str) -> str:
    label = labels.normal(word)
    return label if label == "0" or labels.positions(label) else ""


def _without_language(parts: list[str]) -> Heading | None:
    key = "".join(parts)
    if heading := _named(key):
        return heading
    if _label(key):
        return Heading("label", _label(key))
    if letter := ordinal_label(key):
        return Heading("option", letter)
    # Chinese, Japanese and Thai put no space before the label, and some languages put it first.
    splits = [(key[:-size], key[-size:]) for size in (1, 2, 3)]
    for name, word in [*splits, *([("".join(parts[1:]), parts[0])] if parts else [])]:
        named, label = _named(name), _label(word)
        if not named or not label or (word not in parts and label.isascii() and label not in "abcde"):
            continue
        if named.field in ("options", "answer"):
            return Heading("option", label)
        if named.field == "wrong_option" or (named.field == "image" and label == "1"):
            return named
    return None


def _from_prompt(parts: list[str]) -> Heading | None:
    """A form heads each column with the sentence that asked for it."""
    rest = [word for word in parts if word not in _PROMPT_WORDS]
    if len(rest) == len(parts):
        return None
    if not _CORRECT_WORDS.isdisjoint(rest) and NOUNS.issuperset(set(rest) - _CORRECT_WORDS - {"a"}):
        return Heading("answer", loose=True)
    heading = _without_language(rest) or _with_language(rest) or Heading()
    if heading.field == "option":
        return heading
    return heading._replace(loose=True) if heading.field in _PROMPTED_FIELDS and not heading.loose else None


def _language(parts: list[str]) -> str:
    parts = [word for word in parts if word not in vocabulary.FILLER_WORDS]
    key = "".join(parts)
    if key in _NATIVE_WORDS:
        return NATIVE
    has_region = len(parts) == 2 and len(key) == 4 and key.isascii()
    return (key and language_named(key)) or (language_named(parts[0]) if has_region else "")


def with_language(
    parts: list[str], named: Callable[[list[str]], Heading | None], fields: Collection[str]
) -> Heading | None:
    """One of `fields`, with a language's name before, inside or after its own."""
    spans = [(start, start + size) for size in (1, 2, 3) for start in range(len(parts) - size + 1)]
    for start, end in sorted(spans, reverse=True):
        heading = named(parts[:start] + parts[end:])
        if heading and heading.field in fields and (language := _language(parts[start:end])):
            return heading._replace(language=language)
    return None


def _with_language(parts: list[str]) -> Heading | None:
    if heading := with_language(parts, _without_language, (*WORDING_FIELDS, "label", "image")):
        return heading
    if 0 < len(parts) <= 3 and (language := _language(parts)):
        return Heading(language=language)
    return None
