"""Cells that a spreadsheet has retyped."""

import re
from collections.abc import Iterator

from annotation.checks.fields import Prepared, Text, Version
from annotation.checks.findings import Finding
from annotation.checks.languages import short_months
from annotation.core.records import ENGLISH

_FORMULA_REMAINS = re.compile(
    r"#(?:REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|ERROR!|SPILL!|N/A\b)|_x000[9AD]_"
    r"|\A\s*(?:#{5,}|Loading\.\.\.|Err:5[0-9]{2})\s*\Z|\A=[A-Z][A-Z_.]{1,30}\("
)
_RETYPED_NUMBER = re.compile(
    r"-?[0-9](?:[.,][0-9]{1,5})?e\+[0-9]{2}|-?[0-9]+\.[0-9]{0,6}(?:0{9,16}|9{9,16})[0-9]{1,2}"
)
_DAY_AND_MONTH = re.compile(r"[0-9]{1,2}[-/]([^\d\s/-]{2,9})(?:[-/][0-9]{2,4})?|([^\d\s/-]{2,9})[-/][0-9]{2}")
_MIDNIGHT = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[ t]00:00(?::00)?")
_ISO_DATE = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})")
_DATE = re.compile(r"[0-9]{4}(?:[-/.][0-9]{1,2}){2}|(?:[0-9]{1,2}[-/.]){2}(?:19|20)[0-9]{2}")
# Also a date, but only where the other options are ranges: 8月10日, "10. Aug", or a count of days since 1900.
_MAYBE_DATE = re.compile(r"[0-9]{1,2}月[0-9]{1,2}日|[0-9]{2}\. [a-zä]{3}|4[0-9]{4}")
_SMALL_RANGE = re.compile(r"[0-9]{1,2}(?: ?[-–~〜/] ?| [^\d\s]{1,6} )[0-9]{1,2}")
_YEAR = re.compile("[0-9]{4}")
_ANY_RETYPED = re.compile(
    "|".join(shape.pattern for shape in (_DATE, _RETYPED_NUMBER, _DAY_AND_MONTH, _MIDNIGHT, _MAYBE_DATE))
)
_FORMULA_SIGN = re.compile("[#_=]")
_LONGEST_RETYPED = 30


def _all_were_ranges(options: list[str]) -> bool:
    """1-2, 3-4 and 5-6 become 2 January, 4 March and 6 May of one year."""
    dates = [date for option in options if (date := _ISO_DATE.fullmatch(option))]
    same_year = len({date[1] for date in dates}) == 1
    return len(dates) > 2 and same_year and all(0 < abs(int(date[2]) - int(date[3])) <= 3 for date in dates)


def _became_a_date(option: Text, version: Version) -> bool:
    if short := _DAY_AND_MONTH.fullmatch(option.tidy):
        month = (short[1] or short[2]).rstrip(".")
        return month.title() in short_months(ENGLISH) or month in short_months(version.language)
    if _MIDNIGHT.fullmatch(option.folded):
        return True
    if not (_DATE.fullmatch(option.folded) or _MAYBE_DATE.fullmatch(option.folded)):
        return False
    others = [other.folded for other in version.options if other.folded and other is not option]
    if any(map(_SMALL_RANGE.fullmatch, others)) or _all_were_ranges([option.folded, *others]):
        return True
    return bool(others and _DATE.fullmatch(option.folded)) and not any(map(_YEAR.search, others))


def _formula_remains(version: Version) -> Iterator[Finding]:
    for text in version.texts:
        if _FORMULA_REMAINS.search(text.tidy):
            yield Finding("spreadsheet-damage", text.field, "formula-left")


def _retyped(option: Text, version: Version) -> Iterator[Finding]:
    if _became_a_date(option, version):
        yield Finding("spreadsheet-damage", option.field, "became-date")
    elif _RETYPED_NUMBER.fullmatch(option.folded):
        yield Finding("spreadsheet-damage", option.field, "number-retyped")


def spreadsheet_damage(item: Prepared) -> Iterator[Finding]:
    for version in item.versions:
        if _FORMULA_SIGN.search(version.whole) or "Loading" in version.whole or "Err:" in version.whole:
            yield from _formula_remains(version)
        for option in version.options if version.has_figures else ():
            if len(option.folded) <= _LONGEST_RETYPED and _ANY_RETYPED.fullmatch(option.folded):
                yield from _retyped(option, version)
