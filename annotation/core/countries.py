"""Names and facts about countries and languages, from the Unicode CLDR."""

import functools
import re

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.languages import get_territory_language_info
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.checks.languages import script_of
from annotation.core.language_tags import LANGUAGE_TAG, base_language

# The ISO 15924 codes of the scripts in use today that run from right to left.
RIGHT_TO_LEFT = (
    "Adlm",
    "Arab",
    "Aran",
    "Gara",
    "Hebr",
    "Mand",
    "Mend",
    "Nkoo",
    "Rohg",
    "Samr",
    "Syrc",
    "Thaa",
    "Yezi",
)
# ISO 639 leaves qaa to qtz for languages that have no code.
_PRIVATE_USE = re.compile("q[a-t][a-z]")


@functools.cache
def cldr(reader: str) -> Locale:
    """English stands in for an interface language that CLDR lacks."""
    try:
        return Locale.parse(reader, sep="-")
    except (UnknownLocaleError, ValueError):
        return Locale("en")


def country_name(code: str, reader: str = "en") -> str:
    return str(cldr(reader).territories.get(code) or cldr("en").territories.get(code, code))


def language_name(tag: str, reader: str = "en") -> str:
    keys = (tag.replace("-", "_"), base_language(tag))
    names = (cldr(each).languages.get(key) for each in (reader, "en") for key in keys)
    return str(next(filter(None, names), tag))


def writing_direction(tag: str) -> str:
    """By the script that the tag names or implies: CLDR has no locale for most languages, such as `arz`."""
    return "rtl" if script_of(tag) in RIGHT_TO_LEFT else "ltr"


def validate_country(code: str) -> None:
    if not code.isalpha() or code not in cldr("en").territories:
        raise ValidationError(_("Give the country's two-letter code, such as IN for India."))


def validate_language(tag: str) -> None:
    if not LANGUAGE_TAG.fullmatch(tag):
        raise ValidationError(_("Give the language's code, such as hi for Hindi or pt-BR."))


def language_mistake(tag: str, country: str) -> str:
    """What is wrong with a well-formed tag, if anything. Most often it is a country's code."""
    base, spoken = base_language(tag), get_territory_language_info(country)
    known = base in get_global("likely_subtags") or base in get_global("language_aliases")
    names = {"code": base}
    if not (known or _PRIVATE_USE.fullmatch(base)):
        mistake = _("“%(code)s” is no language's code.") % names
    elif tag == country.lower() and tag not in spoken:
        mistake = _("“%(code)s” is this country's code. As a language's code, it means another one.") % names
    else:
        return ""
    spoken = get_territory_language_info(base.upper()) or spoken
    if likely := max(
        spoken, key=lambda language: float(spoken[language]["population_percent"] or 0), default=""
    ):
        names = {"code": base_language(likely), "language": language_name(likely)}
        return " ".join([mistake, _("Did you mean %(code)s, for %(language)s?") % names])
    return mistake
