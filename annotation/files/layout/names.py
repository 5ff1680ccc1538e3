"""Countries and languages by their names, and what a file's and a sheet's names suggest."""

import pickle
import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from annotation.core.language_tags import LOCALE_CODE, normal_tag
from annotation.core.records import ENGLISH, nfc
from annotation.files.layout import terms, vocabulary
from annotation.files.layout.words import name_key, name_keys, words

_ENGLISH_WORDS = frozenset(name_keys(vocabulary.ENGLISH_WORDS))
_PLAIN_SHEET_NAMES = frozenset(name_keys(vocabulary.PLAIN_SHEET_NAMES + "," + vocabulary.NAMES["question"]))
_OTHER_LANGUAGE_NAMES = {
    "sinhalese": "si",
    "mandarin": "zh",
    "हिंदी": "hi",
    "indonesia": "id",
    "jp": "ja",
    "cn": "zh",
}


def _locale(language: str) -> Any:
    from babel import Locale

    return Locale(language)


@cache
def _countries(language: str) -> dict[str, str]:
    territories = _locale(language).territories
    return {name_key(name): code for code, name in territories.items() if code.isalpha() and code != "ZZ"}


@cache
def _languages(language: str) -> dict[str, str]:
    """In English, every language with a two-letter code. In another language, its name for itself."""
    names = _locale(language).languages
    codes = [code for code in names if len(code) == 2] if language == ENGLISH else [language]
    return {name_key(names[code]): code for code in codes}


def _look_up(key: str, names: Callable[[str], dict[str, str]]) -> str:
    # Each language takes a while to load, and an ASCII name can only be in one with Latin letters.
    languages = vocabulary.LATIN_LANGUAGES if key.isascii() else vocabulary.PRESET_LANGUAGES
    found = (names(language).get(key) for language in (ENGLISH, *languages))
    return next(filter(None, found), "")


@lru_cache(maxsize=1024)
def country_code(text: str) -> str:
    """The ISO code for a code or a name. Other text comes back as it is, for the importer to report."""
    text = text.strip()
    if not text or (len(text) == 2 and text.isascii()):
        return text.upper()
    return _look_up(name_key(text), _countries) or text


def language_named(key: str) -> str:
    """The language that one word of a header or a name stands for, or ""."""
    if key in _ENGLISH_WORDS:
        return ENGLISH
    if key in _OTHER_LANGUAGE_NAMES:
        return _OTHER_LANGUAGE_NAMES[key]
    if len(key) > 2 or not key.isascii():
        return _look_up(key, _languages)
    return key if len(key) == 2 and key in _languages(ENGLISH).values() else ""


@cache
def _every_language() -> dict[str, str]:
    from babel import localedata

    found = {}
    for code, name in _locale(ENGLISH).languages.items():
        found[name_key(name)] = code
        if len(code) == 2 and localedata.exists(code):
            # Babel's own loader would keep all these locales in memory, about 100 MB.
            with Path(localedata.resolve_locale_filename(code)).open("rb") as data:
                found[name_key(pickle.load(data).get("languages", {}).get(code, name))] = code
    return found


def any_language_named(key: str) -> str:
    """As `language_named`, with rarer languages' names too. The first such look-up is slow."""
    return key and (language_named(key) or _every_language().get(key, ""))


def short_code(word: str) -> str:
    """“am” for “amh”. Any word that is no such code comes back as it is."""
    from babel.core import get_global

    short = get_global("language_aliases").get(word, word) if len(word) == 3 else word
    return str(short) if len(short) == 2 else word


def sheet_language(sheet: str) -> str:
    """The language that a sheet is named for: "Deutsch", "English version", "Questions EN"; else ""."""
    plain = _PLAIN_SHEET_NAMES | vocabulary.FILLER_WORDS
    return language_named("".join(word for word in words(sheet) if word not in plain))


@lru_cache(maxsize=1024)
def language_code(text: str) -> str:
    """A BCP 47 tag for a tag, a language's name, or a locale written as IN-hi."""
    text = text.strip()
    if locale := LOCALE_CODE.fullmatch(text):
        return locale[2]
    if text.lower() != "eng" and (tag := normal_tag(text)):
        return tag
    return (text and language_named(name_key(text))) or text


def _phrases(name: str) -> list[str]:
    parts = words(name)
    return [
        "".join(parts[start : start + size]) for size in (3, 2, 1) for start in range(len(parts) - size + 1)
    ]


def _suggestions(name: str) -> dict[str, str]:
    phrases = [phrase for phrase in _phrases(name[:100]) if len(phrase) > 2 or not phrase.isascii()]
    countries = {phrase: code for phrase in phrases if (code := _look_up(phrase, _countries))}
    found = {
        "country": next(iter(countries.values()), ""),
        "question_type": next(filter(None, map(terms.QUESTION_TYPES.get, phrases)), ""),
        "language": next(filter(None, (language_named(key) for key in phrases if key not in countries)), ""),
    }
    if locale := re.search(r"(?<![A-Za-z])([A-Z]{2})-([a-z]{2}(?:-Han[st])?)(?![A-Za-z])", name):
        found |= {"country": locale[1], "language": locale[2]}
    return {field: value for field, value in found.items() if value}


def _names_a_dance(sheet: str) -> bool:
    key = "".join(word for word in words(sheet) if not word.isdecimal())
    is_plain = key in _PLAIN_SHEET_NAMES or key in terms.QUESTION_TYPES or key == "ibq"
    return bool(key) and not (
        is_plain or language_named(key) or sheet_language(sheet) or _look_up(key, _countries)
    )


def defaults_from_names(file: str, sheet: str) -> dict[str, str]:
    """The name nearest to the rows wins: the sheet's, the file's, then its folders'."""
    defaults: dict[str, str] = {}
    for part in file.split("/")[-3:]:
        defaults |= _suggestions(PurePosixPath(part).stem)
    if _names_a_dance(sheet):
        return defaults | {"dance": nfc(sheet.strip())}
    return defaults | _suggestions(sheet)
