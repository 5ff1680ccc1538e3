"""The ways in which one moment gets two different numbers."""

import re
from decimal import Decimal

from annotation.checks.numerals import Number

# What to add to a year to get the Gregorian one. Two values, where the years begin in different months.
# These calendars are in everyday use, so that writers do not name them.
_EVERYDAY = {"th": (-543,), "lo": (-543,), "km": (-543, -544), "am": (7, 8), "ti": (7, 8), "fa": (621, 622)}
_NAMED = {
    "明治": (1867,),
    "大正": (1911,),
    "昭和": (1925,),
    "平成": (1988,),
    "令和": (2018,),
    "民国": (1911,),
    "民國": (1911,),
    "संवत": (-56, -57),
    "वि.सं": (-56, -57),
    "शक": (78, 79),
    "saka": (78, 79),
    "බු.ව": (-543, -544),
    "බුද්ධ වර්ෂ": (-543, -544),
    "พุทธศตวรรษ": (-5, -6),
}
_GREGORIAN = re.compile(r"ค\. ?ศ|คริสต|እ\.? ?ኤ\.? ?አ")
_HIJRI = re.compile(r" ?(?:ه\b|(?:ال|لل)?هجر|h\b|hijri)")
_CLOCK = re.compile(
    r"(?:[:.][0-9]{2})? ?(?:[ap]\.?m\b|o['’]clock|in the (?:morning|afternoon|evening)|at night)"
)
_FIRST_YEAR_WITHOUT_ERA = 1000
_HIJRI_CENTURIES = 15


def gregorian(number: Number, language: str) -> set[Decimal]:
    """The Gregorian years that a number in the native text can stand for."""
    around = f"{number.before} {number.after}"
    offsets = [offset for name, offsets in _NAMED.items() if name in around for offset in offsets]
    year = max(number.values)
    if year >= _FIRST_YEAR_WITHOUT_ERA and number.text.isalnum() and not _GREGORIAN.search(around):
        offsets += _EVERYDAY.get(language, ())
    years = {year + offset for offset in offsets}
    if _HIJRI.match(number.after):
        # A lunar year is 0.970224 of a solar one, and the first began in July 622.
        first = int(float(year) * 0.970224 + 621.5774)
        years |= {Decimal(first), Decimal(first + 1)}
        if year <= _HIJRI_CENTURIES:
            years |= {year + 5, year + 6, year + 7}
    return years


def other_clocks(number: Number, language: str) -> set[Decimal]:
    """The hours that an English time of day has elsewhere. Ethiopia counts them from dawn."""
    if not _CLOCK.match(number.after):
        return set()
    shifts = (12, -12, 6, -6) if language in ("am", "ti", "sw") else (12, -12)
    return {hour + shift for hour in number.values for shift in shifts}


def other_periods(number: Number) -> set[Decimal]:
    """Elsewhere the 1950s are "the years 50", and the 1800s the 19th century."""
    if len(number.text) != 4 or not number.after.startswith(("s", "'s", "’s")):
        return set()
    year = max(number.values)
    return {year % 100 or year // 100 + 1}
