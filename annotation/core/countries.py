"""Names and facts about countries and languages, from the Unicode CLDR."""

import functools

from babel import Locale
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


@functools.cache
def _english() -> Locale:
    return Locale("en")


def country_name(code: str) -> str:
    return str(_english().territories.get(code, code))


def language_name(tag: str) -> str:
    names = _english().languages
    return str(names.get(tag.replace("-", "_")) or names.get(base_language(tag), tag))


def writing_direction(tag: str) -> str:
    """By the script that the tag names or implies: CLDR has no locale for most languages, such as `arz`."""
    return "rtl" if script_of(tag) in RIGHT_TO_LEFT else "ltr"


def validate_country(code: str) -> None:
    if not code.isalpha() or code not in _english().territories:
        raise ValidationError(_("Give the country's two-letter code, such as IN for India."))


def validate_language(tag: str) -> None:
    if not LANGUAGE_TAG.fullmatch(tag):
        raise ValidationError(_("Give the language's code, such as hi for Hindi or pt-BR."))
