"""The forms in which text is compared, from the strictest to the loosest."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from itertools import filterfalse

import regex

# The soft hyphen, zero-width spaces and direction marks: they change neither spelling nor shape.
_INVISIBLE = "\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
_JOINERS = "\u200c\u200d"
_ARABIC_TATWEEL_AND_VOWELS = "\u0640\u064b-\u0652\u0656-\u065f\u0670"

_UNSEEN = re.compile(f"[{_INVISIBLE}]")
_OPTIONAL = re.compile(f"[{_JOINERS}{_ARABIC_TATWEEL_AND_VOWELS}]")
_NATIVE_DIGIT = re.compile(r"[^\D0-9]")
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_WORD_PART = regex.compile(r"[\p{L}\p{M}\p{N}]")
_DENSE = re.compile("[\u1200-\u139f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")


def tidy(text: str) -> str:
    """The form in which two texts are the same. Case counts: "AA" and "Aa" can be two options."""
    # Invisible characters, and all spaces but the plain one, are unprintable.
    if "  " in text or not text.isprintable():
        text = " ".join(_UNSEEN.sub("", text).split())
    if text.isascii():
        return text.strip()
    return _NATIVE_DIGIT.sub(_latin_digit, unicodedata.normalize("NFC", text.strip()))


def _latin_digit(digit: re.Match[str]) -> str:
    return str(int(digit[0]))


def fold(text: str) -> str:
    """Without case or optional marks. Indic and Thai vowel signs stay, because they tell words apart."""
    return fold_tidy(tidy(text))


def fold_tidy(text: str) -> str:
    """`fold`, for text that is already tidy."""
    if text.isascii():
        return text.lower()
    folded = _OPTIONAL.sub("", unicodedata.normalize("NFKC", text).casefold())
    return folded if folded == text else tidy(folded)


def in_one_go(form: Callable[[str], str], texts: Sequence[str]) -> list[str]:
    """`tidy` or `fold_tidy` of each text. One call on them all costs little more than a call on one."""
    parts = form("|".join(texts)).split("|")
    return list(map(str.strip, parts) if len(parts) == len(texts) else map(form, texts))


@cache
def _punctuation() -> re.Pattern[str]:
    """A minus sign or a fraction bar changes the meaning; other punctuation does not."""
    signs = filterfalse(str.isalnum, map(chr, range(0x10000)))
    marks = (sign for sign in signs if unicodedata.category(sign)[0] == "P" and sign not in "-/")
    return re.compile(f"[{re.escape(''.join(marks))}]")


def skeleton(folded: str) -> str:
    """Folded text without its spaces and punctuation."""
    return _punctuation().sub("", folded.replace(" ", ""))


def weight(text: str) -> int:
    """Length in Latin letters, roughly: a sign for a word or a syllable counts as two."""
    return len(text) if text.isascii() else 2 * len(text) - len(_DENSE.sub("", text))


def is_unspaced(text: str) -> bool:
    """Whether it opens in a script that puts no spaces between words."""
    return bool(_UNSPACED.match(text))


def _joined(left: str, right: str) -> bool:
    """Whether two neighbouring characters are surely in one word."""
    if not (_WORD_PART.match(left) and _WORD_PART.match(right)):
        return False
    if unicodedata.category(right).startswith("M"):
        return True
    return not (_UNSPACED.match(left) or _UNSPACED.match(right))


def has_phrase(text: str, phrase: str) -> bool:
    """Whether `phrase` stands in `text` as whole words, or anywhere in a script without spaces."""
    start = text.find(phrase) if phrase else -1
    while start >= 0:
        end = start + len(phrase)
        if not _joined(text[start - 1 : start], phrase[0]) and not _joined(phrase[-1], text[end : end + 1]):
            return True
        start = text.find(phrase, start + 1)
    return False
