"""Numbers and dates as the reader writes them. For pages alone: forms, the API and files never use these."""

import functools
from contextvars import ContextVar
from copy import copy
from datetime import UTC, date, datetime, timedelta, tzinfo
from decimal import Decimal
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale, dates, numbers
from django.utils.translation import get_language

from annotation.core.countries import cldr, language_name

# Not Django's current time zone, which would also move the days of rates, pay periods and filters.
reader_zone: ContextVar[tzinfo] = ContextVar("reader_zone", default=UTC)
# CLDR's English is American. By skeleton, the order that most of the world's English readers use.
ENGLISH_PATTERNS = {"yMMMd": "d MMM y", "MMMd": "d MMM", "Hm": "HH:mm"}
# CLDR's Sinhala gives the months the names of the lunar ones, which begin on other days.
MONTHS_AS_NUMBERS = {"si"}
LEFT_TO_RIGHT_MARK = "\u200e"

_zones = functools.cache(available_timezones)


def zone_named(name: str) -> tzinfo:
    return ZoneInfo(name) if name and name in _zones() else UTC


def reader() -> Locale:
    return cldr(get_language())


def language_label(tag: str) -> str:
    return language_name(tag, get_language() or "en")


def number(value: float | Decimal, places: int = -3) -> str:
    """As in Django's `floatformat`, negative `places` are shown only if they are needed."""
    return _number(get_language(), str(value), places)


def percent(share: float, places: int = 0) -> str:
    # Rounded as a float, so that a page shows the same figure as a file.
    return _percent(get_language(), f"{100 * share:.{abs(places)}f}", places)


# Tables repeat their figures, and Babel is slow to write one.
@functools.lru_cache(maxsize=4096)
def _number(language: str, digits: str, places: int) -> str:
    return _written(cldr(language).decimal_formats[None], places, Decimal(digits))


@functools.lru_cache(maxsize=4096)
def _percent(language: str, digits: str, places: int) -> str:
    return _written(cldr(language).percent_formats[None], places, Decimal(digits) / 100)


def money(amount: Decimal, currency: str, places: int) -> str:
    written = _written(reader().currency_formats["standard"], places, amount, currency)
    # Without the mark, Arabic shows "US$" as "$US".
    return written + LEFT_TO_RIGHT_MARK * (reader().text_direction == "rtl")


def _written(pattern: numbers.NumberPattern, places: int, value: Decimal, currency: str | None = None) -> str:
    exact, locale = copy(pattern), reader()
    exact.frac_prec = (max(places, 0), abs(places))
    written = exact.apply(value, locale, currency, currency_digits=False)
    # Arabic's minus sign carries a mark that keeps it to the left of its number.
    return written.replace("-", numbers.get_minus_sign_symbol(locale))


def day(when: date, skeleton: str = "yMMMd") -> str:
    """A moment falls on its day in the reader's time zone."""
    moment = when.astimezone(reader_zone.get()) if isinstance(when, datetime) else when
    if reader().language == "en":
        return dates.format_datetime(moment, ENGLISH_PATTERNS[skeleton], locale=reader())
    if reader().language in MONTHS_AS_NUMBERS:
        skeleton = skeleton.replace("MMM", "M")
    return dates.format_skeleton(skeleton, moment, locale=reader())


def day_and_time(moment: datetime) -> str:
    offset = moment.astimezone(reader_zone.get()).strftime("%z")
    zone = "UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:]}"
    joined = str(dates.get_datetime_format("medium", reader())).replace("'", "")
    return joined.format(f"{day(moment, 'Hm')} {zone}", day(moment))


def time_since(elapsed: timedelta) -> str:
    # CLDR's Māori has a stray minus sign before "3 days ago".
    return dates.format_timedelta(-elapsed, threshold=1, add_direction=True, locale=reader()).lstrip("-")
