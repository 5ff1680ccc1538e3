"""Numbers that changed in translation.

`english` is the text that is compared with. Where neither is in English, `other` names its language.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal

from annotation.checks import calendars
from annotation.checks.fields import Prepared
from annotation.checks.findings import Finding
from annotation.checks.number_words import is_read_in_sentences, is_scale
from annotation.checks.numerals import Number, english_number_words, in_figures, in_words
from annotation.core.language_tags import base_language
from annotation.core.records import ENGLISH

_FIGURES = re.compile("[0-9፩-፼]+")
_SIGNED = re.compile(r"([-−–]?) ?[0-9][0-9., /]*")
# Beside these, a word is only part of its number: "two and a half", "two dozen", "three decades".
_PARTLY_SAID = re.compile(
    r"\b(?:hal[fb]|quarter|thirds|[a-z]+ths\b(?<!months)|point\b|dozen|decade|centuries|fortnight|demie?\b|douzaine|"
    r"dizaine|décennie|virgule|dutzend|jahrzehnt|mei[ao]\b|dúzia|década|setengah|lusin|haurua|hāwhe)|"
    "साढ़?े|सवा |पौने|दर्जन|दशक|نصف|عقود|ተኩል|ครึ่ง|ทศวรรษ|හමාර|දශක|半|[一二三四五六七八九][成折割]"
)
_WORD_FOLLOWS = re.compile(r" ?[^\W\d]")
_ON_THE_HOUR = re.compile(r"(?<=[0-9])[:h]00\b")
_NUMBERS_NAMED = 3
_LONGEST_QUOTE = 40
# Pairing tries each number against each other one.
_MOST_PAIRED = 40


def _significant(values: frozenset[Decimal]) -> set[tuple[int, ...]]:
    return {value.normalize().as_tuple().digits for value in values}


def _rescaled(native: Number, english: Number) -> bool:
    """For a language whose words of scale are not all known: any word after 50 may make it 50,000."""
    if _significant(native.values).isdisjoint(_significant(english.values)):
        return False
    return bool(_WORD_FOLLOWS.match(native.after)) and max(english.amounts) >= 100 * min(native.values)


def _shortened(short: Number, year: Number) -> bool:
    """The second year of "1957–58"."""
    is_year = len(year.text) == 4 and year.text[2:] == short.text
    return is_year and short.before.rstrip().endswith(("-", "–", "/", "'", "’"))


def _equal(native: Number, english: Number) -> bool:
    """Languages count in different units: 5 million is 500万. A scale in only one may be an unknown word."""
    if 1 in (native.scale, english.scale) and not native.values.isdisjoint(english.values):
        return True
    return not native.amounts.isdisjoint(english.amounts)


def _equivalent(native: Number, english: Number, language: str) -> bool:
    return (
        not english.values.isdisjoint(calendars.gregorian(native, language))
        or not native.values.isdisjoint(calendars.other_clocks(english, language))
        or not native.values.isdisjoint(calendars.other_periods(english))
        or _shortened(native, english)
        or _shortened(english, native)
        or (not is_read_in_sentences(language) and _rescaled(native, english))
    )


def _not_in(numbers: list[Number], others: list[Number]) -> list[Number]:
    spare = Counter((other.text, other.scale) for other in others)
    left = []
    for number in numbers:
        spare[number.text, number.scale] -= 1
        if spare[number.text, number.scale] < 0:
            left.append(number)
    return left[:_MOST_PAIRED]


def _unpaired(
    native: list[Number], english: list[Number], same: Callable[[Number, Number], bool]
) -> tuple[list[Number], list[Number]]:
    ours, theirs = [], list(english)
    for number in native:
        if partner := next((other for other in theirs if same(number, other)), None):
            theirs.remove(partner)
        else:
            ours.append(number)
    return ours, theirs


def _differences(native: str, english: str, language: str, other: str) -> tuple[list[Number], list[Number]]:
    """The numbers in each text that nothing in the other accounts for."""

    def same(ours: Number, theirs: Number) -> bool:
        if _equal(ours, theirs) or _equivalent(ours, theirs, language):
            return True
        return other != ENGLISH and _equivalent(theirs, ours, other)

    figures, figures_en = in_figures(native, language), in_figures(english, other)
    ours, theirs = _not_in(figures, figures_en), _not_in(figures_en, figures)
    ours, theirs = _unpaired(*_unpaired(ours, theirs, _equal), same)
    # With nothing left over in the English, only a lost year is worth the search for number words.
    if other == ENGLISH and not (theirs or english_number_words(english) or _dropped(ours, english)):
        return [], []
    words, words_en = in_words(native, language)[:_MOST_PAIRED], in_words(english, other)[:_MOST_PAIRED]
    ours, theirs = _unpaired(ours, words_en, same)[0], _unpaired(words, theirs, same)[1]
    if not _PARTLY_SAID.search(f"{native} {english}"):
        # One language may repeat a word where the other does not, so these need no partner of their own.
        said, said_en = figures[:_MOST_PAIRED] + words, figures_en[:_MOST_PAIRED] + words_en
        ours += [word for word in words if word.is_sure and not any(same(word, each) for each in said_en)]
        theirs += [word for word in words_en if word.is_sure and not any(same(each, word) for each in said)]
    return ours, theirs


def _dropped(numbers: list[Number], other: str) -> list[Number]:
    """Small and round numbers are often written as words. So are decades. A year like 1957 is not."""
    digits = "".join(_FIGURES.findall(other))
    return [
        number
        for number in numbers
        if len(number.text) == 4 and number.text.isdecimal() and int(number.text) % 100
        if number.text not in digits and not calendars.other_periods(number)
    ]


def _named(numbers: list[Number]) -> str:
    named = [n.text if n.scale == 1 else f"{max(n.amounts).normalize():,f}" for n in numbers[:_NUMBERS_NAMED]]
    return ", ".join(named)


def _sign_differs(native: str, english: str) -> bool:
    ours = _SIGNED.fullmatch(native)
    theirs = ours and _SIGNED.fullmatch(english)
    return bool(ours and theirs and bool(ours[1]) != bool(theirs[1]))


def _changed(field: str, native: str, english: str) -> Finding:
    quoted = {"native": native[:_LONGEST_QUOTE], "english": english[:_LONGEST_QUOTE]}
    return Finding("number-mismatch", field, params=quoted)


def _words_may_differ(native: str, english: str, language: str) -> bool:
    """A quick look, which clears most texts whose figures agree."""
    if not (words := english_number_words(english)):
        return False
    if any(map(is_scale, words)):
        return True
    # "One" counts only as a whole field.
    if max(words) == 1 and len(english.split()) > 1:
        return False
    ours = in_words(native, language)
    # "Twenty" and "one" may be one number.
    return any(word.is_sure and word.values.isdisjoint(words) for word in ours) or (
        len(words) > 1 and max(words) >= 20
    )


def mismatch(field: str, native: str, english: str, language: str, other: str = ENGLISH) -> Finding | None:
    if sorted(_FIGURES.findall(native)) == sorted(_FIGURES.findall(english)):
        if _sign_differs(native, english):
            return _changed(field, native, english)
        if other == ENGLISH and not _words_may_differ(native, english, language):
            return None
    # 元年 is the first year of an era.
    native, english = (_ON_THE_HOUR.sub("", text).replace("元年", "1年") for text in (native, english))
    ours, theirs = _differences(native, english, language, other)
    if ours and theirs:
        return _changed(field, _named(ours), _named(theirs))
    if lost := _dropped(ours, english) + _dropped(theirs, native):
        return Finding("number-mismatch", field, "number-lost", {"number": _named(lost)})
    return None


def number_mismatch(item: Prepared) -> Iterator[Finding]:
    if not item.pairs:
        return
    has_figures = item.versions[0].has_figures or item.versions[1].has_figures
    if not (has_figures or english_number_words(item.versions[1].whole.lower())):
        return
    for native, english in item.pairs:
        if native.folded == english.folded:
            continue
        if finding := mismatch(
            native.field, native.folded, english.folded, base_language(item.record.language)
        ):
            yield finding
