"""The words for numbers in each language: CLDR's, and model-written rows for what it lacks."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import regex
from babel import Locale, UnknownLocaleError
from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from annotation.checks.searching import search_form

# Each value is followed by its words. The languages listed here are the ones read within a sentence.
_ROWS = {
    "en": "100 hundred hundredth 100000 lakh lakhs 10000000 crore crores 1000000000 bn",
    "am": "0 ዜሮ 1 አንድ 2 ሁለት 3 ሶስት 4 አራት 5 አምስት 6 ስድስት 7 ሰባት 8 ስምንት 9 ዘጠኝ ዘጠነኛ 10 አስር አስራ 20 ሃያ "
    "30 ሰላሳ 40 አርባ 50 ሃምሳ አምሳ 60 ስልሳ ስድሳ 70 ሰባ 80 ሰማንያ ሰማኒያ 90 ዘጠና 100 መቶ 1000 ሺ ሺህ "
    "1000000 ሚሊዮን ሚሊየን 1000000000 ቢሊዮን ቢሊየን",
    "ar": "1 أحد إحدى حادي حادية 2 اثنان اثنين اثنتان اثنتين اثنا اثني اثنتا اثنتي ثاني ثانية 3 ثلاث 4 أربع "
    "5 خمس 6 ست 7 سبع 8 ثمان ثماني 9 تسع 10 عشر 20 عشرين 30 ثلاثين 40 أربعين 50 خمسين 60 ستين 70 سبعين "
    "80 ثمانين 90 تسعين 100 مئة 200 مئتان مئتين مائتين مئتا مئتي مائتا مائتي 1000 ألفا 2000 ألفان ألفين "
    "1000000 مليونا",
    "de": "2 zwo 100 hundert 1000 tsd 1000000 mio 1000000000 mrd",
    "fr": "70 septante 80 huitante quatre-vingt 90 nonante 100 cents 1000000000 md mds",
    "hi": "6 छः छठे 15 पंद्रह 18 अट्ठारह 100 सौ 1000000 मिलियन 1000000000 बिलियन",
    "id": "100 ratus 1000 seribu rb 1000000 sejuta jt 1000000000 milyar",
    "ja": "100 百 1000 千 10000 萬",
    "mi": "1 tahi kotahi 2 rua 3 toru 4 whā 5 rima 6 ono 7 whitu 8 waru 9 iwa 10 tekau ngahuru 100 rau "
    "1000 mano 1000000 miriona 1000000000 piriona",
    "pt": "14 quatorze 16 dezasseis 17 dezassete 19 dezanove 100 cento 1000000 mi 1000000000 bi",
    "si": "1 එක එක් 2 දෙක දෙ 3 තුන තුන් 4 හතර සතර හාර 5 පහ පස් පන් 6 හය 7 හත හත් 8 අට 9 නවය නමය නව 10 දහය දස "
    "11 එකොළහ එකොළොස් 12 දොළහ දොළොස් 13 දහතුන දහතුන් 14 දාහතර දහහතර 15 පහළොව පහළොස් පසළොස් 16 දහසය දාසය "
    "17 දාහත දාහත් දහහත දහහත් 18 දහඅට 19 දහනවය දහනමය දහනව 20 විස්ස විසි 30 තිහ තිස් 40 හතළිහ හතළිස් "
    "50 පනහ පනස් 60 හැට 70 හැත්තෑව හැත්තෑ 80 අසූව අසූ 90 අනූව අනූ 100 සියය සීය සිය 1000 දහස් දාහ "
    "100000 ලක්ෂ ලක්ෂය 10000000 කෝටි කෝටිය",
    "th": "1 เอ็ด 100 ร้อย",
    "zh": "100 百 1000 千 10000 萬 100000000 億",
}
# CLDR spells Amharic numbers as nobody writes them, and Han numerals are read sign by sign.
_NOT_FROM_CLDR = ("am", "ja", "zh")
_UNSPACED = ("ja", "th", "zh")
# What may be joined to the front of a number, stand between its words, and be joined to its end.
_JOINED = {
    "en": ("", "and", ""),
    "am": ("[የበለከ]", "", "ኛ?(?:ው|ዋ|ዎቹ)?ን?ም?"),
    "ar": ("[وفبلك]?(?:ال)?|لل", "و ?(?:ال)?", ""),
    "de": ("", "und", ""),
    "fr": ("", "et", ""),
    "hi": ("", "", "वां|वीं?|वें?|ों"),
    "mi": ("tua", "ma|e", ""),
    "pt": ("", "e", ""),
    "si": ("", "", "ක්|කි|යි|ක|කට|වන|වැනි|වෙනි|දෙනෙක්|දෙනෙකු"),
}
# Common words that open as "five", "three" and "nine" do.
_NOT_THAI_NUMBERS = "(?!ห้าม|ห้าง|สามารถ|สามี|สามัญ|สามัคคี|เก้าอี้)"
_SPELLED = (*range(101), *range(200, 1000, 100))


class Lexicon(NamedTuple):
    """All of it is in search form, with spaces for hyphens."""

    values: dict[str, int]
    # Its group "word" captures each word of a run that may be one number.
    run: "regex.Pattern[str]"
    # The words of scale, such as "million", at the start and at the end of a text.
    scale_after: "regex.Pattern[str]"
    scale_before: "regex.Pattern[str]"
    # "First" and "second", which in most languages have other meanings too.
    doubtful: frozenset[str]


def plain(text: str) -> str:
    return " ".join(search_form(text).replace("-", " ").split())


def is_read_in_sentences(language: str) -> bool:
    return language in _ROWS


def is_unspaced(language: str) -> bool:
    return language in _UNSPACED


def is_scale(value: int) -> bool:
    return value >= 100 and str(value).rstrip("0") == "1"


def _spelled(language: str, purpose: FormatPurpose) -> Iterator[tuple[str, int]]:
    if language in _NOT_FROM_CLDR or language not in RbnfEngine.get_supported_languages():
        return
    engine = RbnfEngine.for_language(language)
    for value in _SPELLED:
        # Many languages have no ordinals in CLDR, and a few have gaps.
        with suppress(ValueError, RbnfError):
            for word in engine.format_number(value, purpose).text_by_ruleset.values():
                yield word.removeprefix("ال"), value


def _scales(language: str) -> Iterator[tuple[str, int]]:
    """From patterns such as "00 लाख", which is the one for 1,000,000."""
    with suppress(ValueError, UnknownLocaleError):
        formats = Locale.parse(language).compact_decimal_formats
        for patterns in formats["short" if language in ("ja", "zh") else "long"].values():
            for size, form in patterns.items():
                word = form.pattern.replace("0", "").strip()
                if "0" in form.pattern and (len(word) > 1 or not word.isascii()):
                    yield word, int(size) // 10 ** (form.pattern.count("0") - 1)


def _listed(language: str) -> Iterator[tuple[str, int]]:
    value = 0
    for word in _ROWS.get(language, "").split():
        if word.isdecimal():
            value = int(word)
            continue
        yield word, value
        if language == "am" and ord(word[-1]) & 7 == 5:
            # An ending gives the last consonant a vowel: ሁለት, ሁለተኛ, ሁለቱ.
            yield from ((word[:-1] + chr(ord(word[-1]) - back), value) for back in (5, 4))


@lru_cache(maxsize=32)
def lexicon(language: str) -> Lexicon:
    ordinals = list(_spelled(language, FormatPurpose.ORDINAL))
    pairs = [*ordinals, *_spelled(language, FormatPurpose.CARDINAL), *_scales(language), *_listed(language)]
    values = {form: value for word, value in pairs if (form := plain(word)) and not form[0].isdecimal()}
    scales = [word for word, value in values.items() if is_scale(value)]
    start, end = (
        (_NOT_THAI_NUMBERS, "") if is_unspaced(language) else (r"(?<![\p{L}\p{M}])", r"(?![\p{L}\p{M}])")
    )
    front, link, ending = _JOINED.get(language, ("", "", ""))
    word, scale = _any_of(list(values)), _any_of(scales)
    return Lexicon(
        values,
        regex.compile(rf"{start}(?:{front})?{word}(?: ?(?:{link})? ?{word}){{0,9}}(?:{ending})?{end}"),
        regex.compile(rf"(?: ?{scale}){{1,3}}(?:{ending})?{end}"),
        regex.compile(rf"{start}{scale} ?$"),
        frozenset(plain(word) for word, value in ordinals if value <= 2),
    )


def _any_of(words: list[str]) -> str:
    return f"(?P<word>{'|'.join(map(regex.escape, sorted(words, key=len, reverse=True))) or '(?!)'})"
