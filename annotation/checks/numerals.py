"""Finding the numbers in folded text, however they are written."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from math import prod
from typing import NamedTuple

import regex

from annotation.checks.number_words import is_read_in_sentences, is_scale, is_unspaced, lexicon, plain
from annotation.core.records import ENGLISH

_WRITTEN = re.compile(
    r"(?=[0-9])(?:(?P<grouped>[1-9][0-9]{0,2}(?:(?:,[0-9]{2}){1,3},[0-9]{3}|(?:[., '’٬،][0-9]{3}){1,6}))"
    r"(?![0-9])(?:[.,٫](?P<tail>[0-9]{1,30}))?"
    r"|(?P<whole>[0-9]{1,30})(?:[.,٫](?P<fraction>[0-9]{1,30}))?)"
)
_BARE_POINT = re.compile(r"\.(?=[0-9])(?<![^ (=$-]\.)")
_NOT_DIGIT = re.compile("[^0-9]")

_HAN_DIGITS = {sign: value for value, sign in enumerate("〇一二三四五六七八九")} | {"零": 0, "两": 2, "兩": 2}
_HAN_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_HAN = re.compile(f"[{''.join(_HAN_DIGITS | _HAN_UNITS)}]{{1,20}}")
# 五六 is "five or six". A year has more digits, and 一百零五 has a zero.
_HAN_RANGE = re.compile("(?<![〇一二三四五六七八九])[一二两三四五六七八九]{2}(?![〇一二三四五六七八九])")
_ETHIOPIC = re.compile("[፩-፼]{1,12}")
_ROMAN = re.compile(r"\b(?=[ivx])(x{0,3})(ix|iv|v?i{0,3})(?:e|er|ème|o)?\b")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")

# These stand for a number only in another language: March is 3月.
_IMPLIED = {
    word: value
    for words in (
        "january february march april may june july august september october november december",
        "once twice thrice",
        "single pair",
    )
    for value, word in enumerate(words.split(), 1)
}
_LATIN_WORD = re.compile("[a-z]+")
_THOUSANDS = re.compile(r" ?k\b")
_FIGURE_FOLLOWS = re.compile(" ?[0-9]")
_RANGE_FOLLOWS = re.compile(r" ?[^ 0-9]{1,3} ?[0-9]")
_ONLY_SIGNS = re.compile(r"[\W_]*")


class Number(NamedTuple):
    """`values` holds each thing that it can mean: "1,500" is 1500 in London and 1.5 in Berlin."""

    text: str
    values: frozenset[Decimal]
    before: str = ""
    after: str = ""
    # Of the words that go with its figures, such as "million". `values` leaves it out.
    scale: int = 1
    # 一 is also part of many words, "une" is an article, and "second" a unit of time.
    is_sure: bool = True

    @property
    def amounts(self) -> set[Decimal]:
        return {value * self.scale for value in self.values}


def _number(match: "re.Match[str] | regex.Match[str]", *values: int | str) -> Number:
    text, (start, end) = match.string, match.span()
    return Number(
        match[0], frozenset(map(Decimal, values)), text[max(start - 16, 0) : start], text[end : end + 24]
    )


def _readings(match: re.Match[str]) -> list[str]:
    if not (grouped := match["grouped"]):
        return [f"{match['whole']}.{match['fraction'] or 0}"]
    groups = _NOT_DIGIT.split(grouped)
    readings = [f"{''.join(groups)}.{match['tail'] or 0}"]
    if len(groups) == 2 and not match["tail"] and grouped[-4] in ".,":
        readings.append(".".join(groups))
    return readings


def _han_value(signs: str) -> int:
    """Both 一九五七, digit by digit, and 二万五千, by units."""
    total = section = digits = 0
    for sign in signs:
        unit = _HAN_UNITS.get(sign)
        if unit is None:
            digits = digits * 10 + _HAN_DIGITS[sign]
        elif unit < 10**4:
            section, digits = section + (digits or 1) * unit, 0
        else:
            total, section, digits = total + (section + digits or 1) * unit, 0, 0
    return total + section + digits


def _ethiopic_value(signs: str) -> int:
    total = section = 0
    for value in (int(unicodedata.numeric(sign)) for sign in signs):
        if value == 10**4:
            total, section = (total + section or 1) * value, 0
        else:
            section = (section or 1) * value if value == 100 else section + value
    return total + section


def _scaled(number: Number, language: str) -> Number:
    if _THOUSANDS.match(number.after):
        return number._replace(scale=1000)
    if language != "si" and not number.after.lstrip()[:1].isalpha():
        return number
    words = lexicon(language)
    # Sinhala puts the scale first: මිලියන 5.
    found = words.scale_after.match(plain(number.after)) or (
        language == "si" and words.scale_before.search(plain(number.before))
    )
    return (
        number._replace(scale=prod(map(words.values.__getitem__, found.captures("word"))))
        if found
        else number
    )


def _joined(first: Number, second: Number, language: str) -> list[Number]:
    """Two neighbours as one number, "1 लाख 50 हज़ार", or with the scale that they share, "3 to 5 million"."""
    if first.scale == 1:
        if second.scale > 1 and _RANGE_FOLLOWS.match(first.after):
            first = first._replace(values=first.values | {value * second.scale for value in first.values})
        return [first, second]
    scale = lexicon(language).scale_after.match(after := plain(first.after))
    if not (scale and _FIGURE_FOLLOWS.match(after, scale.end()) and max(second.amounts) < first.scale):
        return [first, second]
    total = (max(first.amounts) + max(second.amounts)) / second.scale
    return [second._replace(text=f"{total:f}", values=frozenset([total]), before=first.before)]


def in_figures(text: str, language: str) -> list[Number]:
    """The numbers in digits and Ethiopic numerals."""
    found = [_number(match, *_readings(match)) for match in _WRITTEN.finditer(_BARE_POINT.sub("0.", text))]
    found += [_number(match, _ethiopic_value(match[0])) for match in _ETHIOPIC.finditer(text)]
    numbers: list[Number] = []
    for number in (_scaled(number, language) for number in found):
        numbers[-1:] = _joined(numbers[-1], number, language) if numbers else [number]
    return numbers


def _composed(parts: list[int], language: str) -> int | None:
    """The value of a run of number words, or None if it is several numbers: "three and four"."""
    total = section = 0
    for part in parts:
        # Māori counts in tens, and Arabic names the units before the tens.
        if is_scale(part) or (part, language) == (10, "mi"):
            small = section % (10 * part)
            if small >= part or 0 < total < part:
                return None
            if part < 1000:
                section += (small or 1) * part - small
            else:
                total, section = total + (section or 1) * part, 0
        elif section % 10 ** len(str(part)) == 0 or (
            language == "ar" and section % 100 < 10 and part % 10 == 0
        ):
            section += part
        else:
            return None
    return total + section


def _worded(match: "re.Match[str] | regex.Match[str]", value: int, *, is_sure: bool) -> Number:
    number = _number(match, value)
    is_all = bool(_ONLY_SIGNS.fullmatch(number.before + number.after))
    return number._replace(text=str(value), is_sure=is_sure or is_all)


def _spelled(text: str, language: str) -> Iterator[Number]:
    known = lexicon(language)
    for match in known.run.finditer(text):
        words = match.captures("word")
        parts = [known.values[word] for word in words]
        if (value := _composed(parts, language)) is None:
            yield from (_number(match, part)._replace(is_sure=False) for part in parts)
            continue
        # With no spaces, a short number is as likely part of a word. An option opens with its number.
        least = 11 if is_unspaced(language) and (match.start() or len(text) > match.end() + 8) else 2
        is_sure = value >= least and not all(map(is_scale, parts)) and not known.doubtful.issuperset(words)
        yield _worded(match, value, is_sure=is_sure and is_read_in_sentences(language))


def _han(text: str) -> Iterator[Number]:
    for match in _HAN.finditer(text):
        value, counts = _han_value(match[0]), match[0].strip("百千万萬亿億")
        # All of the text but for a counter, as in 三人; or too long to be part of a word.
        is_sure = len(text) <= len(match[0]) + 1 or (value > 10 and ("十" in counts or counts != match[0]))
        if _HAN_RANGE.search(match[0]):
            continue
        yield _worded(match, value, is_sure=is_sure and bool(counts))


def in_words(text: str, language: str) -> list[Number]:
    """The numbers in words, Han numerals and Roman numerals, and what may be such."""
    found = [] if text.isascii() else list(_han(text))
    if language not in ("ja", "zh") and (language != ENGLISH or english_number_words(text)):
        found += _spelled(plain(text), language)
    maybe = [_number(m, 10 * len(m[1]) + _ROMAN_UNITS.index(m[2])) for m in _ROMAN.finditer(text)]
    if language == ENGLISH:
        maybe += [_number(m, _IMPLIED[m[0]]) for m in _LATIN_WORD.finditer(text) if m[0] in _IMPLIED]
    return found + [number._replace(is_sure=False) for number in maybe]


def english_number_words(text: str) -> list[int]:
    """The value of each single word, which is quick to find."""
    values = lexicon(ENGLISH).values
    return [values[word] for word in _LATIN_WORD.findall(text) if word in values]
