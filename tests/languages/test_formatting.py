"""Numbers, money, days and names as each reader writes them."""

from datetime import UTC, date, datetime, timedelta

import pytest

from annotation.core import formatting
from annotation.core.catalogues import speaking
from annotation.models import Locale
from review.pay.money import Money

WRITTEN = {
    "en": "1,234,567 | 12.5% | $1,234.50 | 3 Sep 2027 | 3 days ago | Egypt (Arabic)",
    "de": "1.234.567 | 12,5 % | 1.234,50 $ | 3. Sept. 2027 | vor 3 Tagen | Ägypten (Arabisch)",
    "hi": "12,34,567 | 12.5% | $1,234.50 | 3 सित॰ 2027 | 3 दिन पहले | मिस्र (अरबी)",
    "mi": "1,234,567 | 12.5% | US$ 1,234.50 | 3 Hep 2027 | 3 rā i mua | Īhipa (Ārapi)",
    "si": "1,234,567 | 12.5% | US$1,234.50 | 2027-9-3 | දින 3කට පෙර | ඊජිප්තුව (අරාබි)",
}


@pytest.mark.parametrize("language", WRITTEN)
def test_each_language_writes_them_in_its_own_way(db, language):
    with speaking(language):
        written = (
            formatting.number(1234567),
            formatting.percent(0.125, 1),
            Money(123450, "USD"),
            formatting.day(date(2027, 9, 3)),
            formatting.time_since(timedelta(days=3, hours=2)),
            Locale(country="EG", language="ar"),
        )
        assert " | ".join(map(str, written)).replace("\xa0", " ") == WRITTEN[language]


def test_a_day_and_its_time_are_joined_as_the_language_joins_them():
    for language, shown in (("ar", "3 سبتمبر 2027، 20:00 UTC"), ("ja", "2027年9月3日 20:00 UTC")):
        with speaking(language):
            assert formatting.day_and_time(datetime(2027, 9, 3, 20, tzinfo=UTC)) == shown


def test_money_keeps_the_decimal_places_in_which_it_is_counted(db):
    with speaking("de"):
        assert [Money(1500, code).figure for code in ("JPY", "USD", "IQD")] == ["1.500", "15,00", "1,500"]
        assert str(Money(1500, "IQD")) == "1,500\xa0IQD"
    with speaking("ar"):
        assert str(Money(-105, "USD")) == "\u200f\u200e-1.05\xa0US$\u200e"


@pytest.mark.parametrize(
    ("zone", "shown"),
    [
        ("Pacific/Auckland", "2 Jan 2026, 09:00 UTC+13:00"),
        ("Asia/Calcutta", "2 Jan 2026, 01:30 UTC+05:30"),
        *((unknown, "1 Jan 2026, 20:00 UTC") for unknown in ("", "undefined", "Asia", "../x")),
    ],
)
def test_a_page_shows_times_in_the_zone_of_the_device(world, zone, shown):
    world.annotator.tokens.create(name="x", digest="x", created_at=datetime(2026, 1, 1, 20, tzinfo=UTC))
    browser = world.browser(world.annotator)
    browser.cookies["time_zone"] = zone
    assert f'datetime="2026-01-01T20:00:00+00:00" title="{shown}"' in browser.get("/account/").text
    assert formatting.reader_zone.get() is UTC
