"""What CLDR knows of a language: its scripts and the names of its months."""

from functools import lru_cache

import regex
from babel import Locale, UnknownLocaleError
from babel.core import get_global

from annotation.core.language_tags import base_language

LATIN = "Latn"
# ISO 15924 codes for writing systems that are not one Unicode script.
_MADE_OF = {
    "Hans": ("Hani",),
    "Hant": ("Hani",),
    "Jpan": ("Hani", "Hira", "Kana"),
    "Kore": ("Hang", "Hani"),
    "Aran": ("Arab",),
}


@lru_cache(maxsize=256)
def script_of(language: str) -> str:
    """The ISO 15924 code that the tag names or implies, or "" when it is unknown."""
    base, *subtags = language.strip().lower().replace("_", "-").split("-")
    if base in ("", "und"):
        return ""
    if subtags and len(subtags[0]) == 4 and subtags[0].isascii() and subtags[0].isalpha():
        return subtags[0].title()
    likely = get_global("likely_subtags")
    base = base if base in likely else get_global("language_aliases").get(base, base)
    # An alias may name a region or a script: `prs` is `fa_AF`.
    usual = likely.get(base) or f"{base}_{likely.get(base.partition('_')[0], '')}"
    full = (subtags and likely.get(f"{base}_{subtags[0].upper()}")) or usual
    return next((part for part in full.split("_")[1:] if len(part) == 4), "")


@lru_cache(maxsize=256)
def letters_of(language: str) -> "regex.Pattern[str] | None":
    """A pattern for runs of the language's letters, if its script is known."""
    if not (script := script_of(language)):
        return None
    classes = "".join(rf"\p{{Script={code}}}" for code in _MADE_OF.get(script, (script,)))
    try:
        return regex.compile(rf"[[{classes}]&&[\p{{L}}\p{{M}}]]+", regex.V1)
    except regex.error:
        return None


@lru_cache(maxsize=256)
def short_months(language: str) -> frozenset[str]:
    """Month names as a spreadsheet shortens them, in their own case and without a full stop."""
    try:
        names = Locale.parse(base_language(language)).months["format"]["abbreviated"].values()
    except (ValueError, UnknownLocaleError):
        return frozenset()
    short = [name.rstrip(".") for name in names]
    return frozenset(short + [name[:3] for name in short])
