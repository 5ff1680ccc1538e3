"""Numbers that changed in translation."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal

from annotation.checks import calendars
from annotation.checks.fields import FIGURE, Prepared
from annotation.checks.findings import Finding
from annotation.checks.languages import primary
from annotation.checks.numerals import Number, as_a_whole, in_figures, in_words
from annotation.checks.translation import gettext as _

_FIGURES = re.compile("[0-9፩-፼]+")
_SIGNED = re.compile(r"([-−–]?) ?[0-9][0-9., /]*")
_ENGLISH_SCALE = re.compile(r" ?(?:hundred|thousand|[mb]illion|trillion|lakh|crore|k\b|bn\b)")
_WORD_FOLLOWS = re.compile(r" ?[^\W\d]")
_ON_THE_HOUR = re.compile(r"(?<=[0-9])[:h]00\b")
_NUMBERS_NAMED = 3
_LONGEST_QUOTE = 40
# Pairing tries each number against each other one.
_MOST_PAIRED = 40


def _significant(values: frozenset[Decimal]) -> set[tuple[int, ...]]:
    return {value.normalize().as_tuple().digits for value in values}


def _rescaled(native: Number, english: Number) -> bool:
    """Languages count in different units: 5 million is 500万, and 50,000 is 50 mil."""
    if _significant(native.values).isdisjoint(_significant(english.values)):
        return False
    if _ENGLISH_SCALE.match(english.after):
        return max(native.values) != max(english.values)
    return bool(_WORD_FOLLOWS.match(native.after)) and max(english.values) >= 100 * min(native.values)


def _shortened(short: Number, year: Number) -> bool:
    """The second year of "1957–58"."""
    is_year = len(year.text) == 4 and year.text[2:] == short.text
    return is_year and short.before.rstrip().endswith(("-", "–", "/", "'", "’"))


def _equal(native: Number, english: Number) -> bool:
    return not native.values.isdisjoint(english.values)


def _equivalent(native: Number, english: Number, language: str) -> bool:
    return (
        not english.values.isdisjoint(calendars.gregorian(native, language))
        or not native.values.isdisjoint(calendars.other_clocks(english, language))
        or not native.values.isdisjoint(calendars.other_periods(english))
        or _shortened(native, english)
        or _shortened(english, native)
        or _rescaled(native, english)
    )


def _not_in(numbers: list[Number], others: list[Number]) -> list[Number]:
    spare = Counter(other.text for other in others)
    left = []
    for number in numbers:
        spare[number.text] -= 1
        if spare[number.text] < 0:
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


def _differences(native: str, english: str, language: str) -> tuple[list[Number], list[Number]]:
    """The numbers in each text that nothing in the other accounts for."""

    def same(ours: Number, theirs: Number) -> bool:
        return _equal(ours, theirs) or _equivalent(ours, theirs, language)

    ours = in_figures(native) or as_a_whole(native, english=False)
    theirs = in_figures(english) or as_a_whole(english, english=True)
    ours, theirs = _not_in(ours, theirs), _not_in(theirs, ours)
    ours, theirs = _unpaired(*_unpaired(ours, theirs, _equal), same)
    # With nothing left over on one side, only a lost year is worth the search for number words.
    if not (ours and theirs) and not (_dropped(ours, english) or _dropped(theirs, native)):
        return [], []
    if ours:
        ours = _unpaired(ours, in_words(english, english=True)[:_MOST_PAIRED], same)[0]
    if theirs:
        theirs = _unpaired(in_words(native, english=False)[:_MOST_PAIRED], theirs, same)[1]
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
    return ", ".join(number.text for number in numbers[:_NUMBERS_NAMED])


def _sign_differs(native: str, english: str) -> bool:
    ours = _SIGNED.fullmatch(native)
    theirs = ours and _SIGNED.fullmatch(english)
    return bool(ours and theirs and bool(ours[1]) != bool(theirs[1]))


def _changed(native: str, english: str) -> str:
    message = _("This has %(native)s where the English has %(english)s. Make the numbers agree.")
    return message % {"native": native[:_LONGEST_QUOTE], "english": english[:_LONGEST_QUOTE]}


def _complaint(native: str, english: str, language: str) -> str:
    if sorted(_FIGURES.findall(native)) == sorted(_FIGURES.findall(english)):
        return _changed(native, english) if _sign_differs(native, english) else ""
    # 元年 is the first year of an era.
    native = _ON_THE_HOUR.sub("", native).replace("元年", "1年")
    ours, theirs = _differences(native, _ON_THE_HOUR.sub("", english), primary(language))
    if ours and theirs:
        return _changed(_named(ours), _named(theirs))
    if lost := _dropped(ours, english) + _dropped(theirs, native):
        message = _("The number %(number)s is in only one of the two languages. Add it to the other.")
        return message % {"number": _named(lost)}
    return ""


def number_mismatch(item: Prepared) -> Iterator[Finding]:
    if not item.pairs or not (item.versions[0].has_figures or item.versions[1].has_figures):
        return
    for native, english in item.pairs:
        if native.folded == english.folded or not FIGURE.search(native.folded + english.folded):
            continue
        if message := _complaint(native.folded, english.folded, item.record.language):
            yield Finding("number-mismatch", message, native.field)
