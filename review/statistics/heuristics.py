"""What a model that knows nothing about the subject would pick on one item."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import regex

from annotation.checks.text import fold, tidy, weight
from annotation.checks.translation import gettext as _
from annotation.core.records import Record, Wording, is_english

Language = Literal["native", "english"]

_LETTER = r"[\p{L}\p{M}\p{N}]"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_UNSPACED_RUN = regex.compile(rf"(?V1)[{_UNSPACED}&&[\p{{L}}\p{{M}}]]+")
_WORD = regex.compile(f"{_LETTER}+")
# Much quicker than the patterns above. Every script without spaces comes after Sinhala in Unicode.
_MAYBE_UNSPACED = re.compile("[^\x00-\u0dff]")
_ASCII_WORD = re.compile("[A-Za-z0-9]+")
_CHARACTER = regex.compile(r"\X")


def require_language(language: str) -> None:
    if language not in ("native", "english"):
        raise ValueError(_('The language must be "native" or "english".'))


def keyed_wording(record: Record, language: Language) -> Wording | None:
    """The item in that language, if it has a key and two or more options, none of them blank."""
    require_language(language)
    only_english = is_english(record.language) and not record.native
    wording = record.english if language == "english" or only_english else record.native
    options, key = wording.options, record.answer_index
    if key is None or not 0 <= key < len(options) or len(options) < 2:
        return None
    return wording if all(option.strip() for option in options) else None


def key_position(record: Record, language: Language = "native") -> tuple[int, int] | None:
    """The key's index and the number of options."""
    wording = keyed_wording(record, language)
    if wording is None or record.answer_index is None:
        return None
    return record.answer_index, len(wording.options)


def longest_is_right(record: Record, language: Language = "native") -> bool | None:
    """None when no single option is the longest."""
    wording = keyed_wording(record, language)
    return None if wording is None else _best_is_key(lengths(wording), record)


def lengths(wording: Wording) -> list[int]:
    return [weight(tidy(option)) for option in wording.options]


def overlap_is_right(record: Record, language: Language = "native") -> bool | None:
    """Whether the option that most echoes the question is the key. None when no single option does."""
    wording = keyed_wording(record, language)
    return None if wording is None else _best_is_key(overlaps(wording), record)


def overlaps(wording: Wording) -> list[float]:
    """For each option, the share of its words that are in the question. A count would reward length."""
    folded = [fold(text) for text in (wording.question, *wording.options)]
    if _MAYBE_UNSPACED.search("".join(folded)):
        asked, *options = map(_words, folded)
        # Single characters too, or a one-character option such as 扇 could never match.
        asked.update(*map(_CHARACTER.findall, _UNSPACED_RUN.findall(folded[0])))
    else:
        asked, *options = (set((_ASCII_WORD if text.isascii() else _WORD).findall(text)) for text in folded)
    return [len(words & asked) / len(words) if words else 0.0 for words in options]


def _words(folded: str) -> set[str]:
    """In scripts without spaces, pairs of neighbouring characters stand in for words."""
    words = set(_WORD.findall(_UNSPACED_RUN.sub(" ", folded)))
    for run in _UNSPACED_RUN.findall(folded):
        characters = _CHARACTER.findall(run)
        words.update(map("".join, pairwise(characters)) if len(characters) > 1 else characters)
    return words


def _best_is_key(scores: Sequence[float], record: Record) -> bool | None:
    best = max(scores)
    return scores.index(best) == record.answer_index if scores.count(best) == 1 else None
