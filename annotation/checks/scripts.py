"""Text that is in the wrong language or the wrong script."""

import re
from collections.abc import Iterator
from functools import lru_cache

import regex

from annotation.checks.fields import Prepared, Text, Version
from annotation.checks.findings import Finding
from annotation.checks.languages import LATIN, letters_of, script_of
from annotation.checks.text import weight
from annotation.core.records import is_english

# Acronyms, symbols, units and variables (UNESCO, NaCl, cm, x) belong to no language.
_WORD = regex.compile(
    r"\p{Ll}{3}|(?<!\p{L})\p{Lu}\p{Ll}{2}(?!\p{L})|[\p{Lo}--\p{Latin}][\p{Lo}\p{M}]", regex.V1
)
# Text that was scanned or set out in columns has spaces between its signs.
_SPACED_SIGNS = regex.compile(
    r"(?<=[\p{Han}\p{Hira}\p{Kana}\p{Hang}])\s+(?=[\p{Han}\p{Hira}\p{Kana}\p{Hang}])"
)
_NOTATION = re.compile(
    r"\$[^$]{1,500}\$|\\[a-zA-Z]+|https?://\S+|\b(?:sqrt|sin|cos|tan|log|min|max|mol|bpm)\b"
)
_BEYOND_LATIN = re.compile("[^\x00-\u036f\u1e00-\u1eff\u2000-\u22ff]")
_BRAND_OR_CITATION = re.compile(r"[A-Z]?[a-z]+[A-Z][a-z]+|[A-Z][A-Za-z .,&]+\([0-9]{4}\)")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_ENGLISH_GRAMMAR = re.compile(
    r"(?i)\b(?:the|of|and|with|from|for|their|they|this|that|these|is|are|by|both|none|only|not|while)\b"
)
_LOWER_CASE_WORD = re.compile(r"\b[a-z]{3,}")
_END_MARKS = " .?!:؟।።。"
_WORDS_IN_A_SENTENCE = 3
_LEAST_OWN_SHARE = 0.15


def _words(text: str) -> int:
    return sum(bool(_WORD.search(run)) for run in _LETTERS.findall(_NOTATION.sub(" ", text)))


def _shouts(text: str) -> bool:
    return text.isupper() and sum(len(run) > 3 for run in _LETTERS.findall(text)) >= _WORDS_IN_A_SENTENCE


def _has_words(text: str) -> bool:
    return bool(_WORD.search(text) and _words(text)) or _shouts(text)


def _reads_as_english(option: str) -> bool:
    """Names and titles are the same in many languages; grammar is not."""
    if not _ENGLISH_GRAMMAR.search(option):
        return False
    return bool(_LOWER_CASE_WORD.search(_ENGLISH_GRAMMAR.sub("", option)))


def _is_latin_name(text: Text, version: Version) -> bool:
    """Every script keeps brands and citations in Latin letters, and one in a list shows what the rest are."""
    if not (text.field.startswith("options") and text.tidy.isascii() and text.tidy[:1].isupper()):
        return False
    return any(_BRAND_OR_CITATION.fullmatch(option.tidy) for option in version.options)


def _is_copy(native: Text, english: Text) -> bool:
    return native.folded.strip(_END_MARKS) == english.folded.strip(_END_MARKS)


def _needs_translating(text: Text, version: Version) -> bool:
    language = version.language
    if is_english(language) or not _has_words(text.tidy) or _is_latin_name(text, version):
        return False
    if text.field == "question":
        return True
    if (letters := letters_of(language)) and script_of(language) != LATIN:
        return not letters.search(text.tidy)
    return _reads_as_english(text.tidy)


def untranslated(item: Prepared) -> Iterator[Finding]:
    for native, english in item.pairs:
        if _is_copy(native, english) and _needs_translating(native, item.versions[0]):
            yield Finding("untranslated", native.field)


def _in_other_script(text: str, own_letters: "regex.Pattern[str]") -> bool:
    """A borrowed word or a quotation is fine, so nearly all of the text must be foreign."""
    text = _SPACED_SIGNS.sub("", text)
    if not (own := own_letters.findall(text)):
        return _has_words(text)
    if len("".join(own)) >= len(text) * _LEAST_OWN_SHARE:
        return False
    rest = _NOTATION.sub(" ", own_letters.sub(" ", text))
    foreign_weight = sum(weight(run) for run in _LETTERS.findall(rest) if _WORD.search(run))
    own_weight = weight("".join(own))
    return own_weight < (own_weight + foreign_weight) * _LEAST_OWN_SHARE


@lru_cache(maxsize=256)
def _harmless(language: str) -> set[str]:
    """The characters met so far that are the language's own, or no letters. They clear most text at once."""
    return set()


def _own_or_no_letter(version: Version, letters: "regex.Pattern[str]") -> list[str]:
    new = set().union(*[text.tidy for text in version.texts]) - _harmless(version.language)
    return [sign for sign in new if letters.match(sign) or not _LETTERS.match(sign)]


def _foreign_texts(version: Version) -> list[Text]:
    letters = letters_of(version.language)
    if letters is None:
        return []
    if script_of(version.language) == LATIN and (
        version.whole.isascii() or not _BEYOND_LATIN.search(version.whole)
    ):
        return []
    if _harmless(version.language).issuperset("".join([text.tidy for text in version.texts])):
        return []
    _harmless(version.language).update(_own_or_no_letter(version, letters))
    foreign = [text for text in version.texts if _in_other_script(text.tidy, letters)]
    return [text for text in foreign if not _is_latin_name(text, version)]


def wrong_script(item: Prepared) -> Iterator[Finding]:
    for version in item.versions:
        if not (foreign := _foreign_texts(version)):
            continue
        # `untranslated` says the same of a copied option, and more exactly.
        copied = {finding.field for finding in untranslated(item)} - {"question"}
        message_id = "not-english" if version.suffix else "wrong-script"
        yield from (
            Finding("wrong-script", text.field, message_id) for text in foreign if text.field not in copied
        )
