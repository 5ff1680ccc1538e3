"""Amounts are integers in a currency's minor unit. Decimals appear only where people read or type them."""

import functools
from dataclasses import dataclass
from decimal import Decimal

from babel import numbers
from django.apps import apps
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.core import formatting

MAX_AMOUNT = 10**12
# By decimal places, from ISO 4217. Every other currency has two. Babel's figures change between versions.
ISO_CODES = {
    0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
    3: "BHD IQD JOD KWD LYD OMR TND",
    4: "CLF UYW",
}
ISO_EXPONENTS = {code: places for places, codes in ISO_CODES.items() for code in codes.split()}


@dataclass(frozen=True)
class Money:
    amount: int
    currency: str

    @property
    def major(self) -> Decimal:
        return Decimal(self.amount).scaleb(-exponent(self.currency))

    @property
    def figure(self) -> str:
        """For a table that names the currency once."""
        return formatting.number(self.major, exponent(self.currency))

    def __str__(self) -> str:
        return formatting.money(self.major, self.currency, exponent(self.currency))


# A stored exponent never changes, and one that is stored later is the one that was answered before.
@functools.cache
def exponent(currency: str) -> int:
    """The number of decimal places in which this installation counts the currency."""
    stored = apps.get_model("review", "Currency").objects.filter(code=currency).first()
    return int(stored.exponent) if stored else ISO_EXPONENTS.get(currency, 2)


def store_exponent(currency: str) -> None:
    """Call with any amount that a person enters, so that no later change to the standard can move it."""
    currencies = apps.get_model("review", "Currency").objects
    currencies.get_or_create(code=currency, defaults={"exponent": exponent(currency)})


def validate_currency(code: str) -> None:
    if not numbers.is_currency(code):
        raise ValidationError(_("Give a currency's three-letter code, such as USD."))


def minor_units(major: Decimal, currency: str) -> int:
    places = exponent(currency)
    scaled = major.scaleb(places)
    if scaled != scaled.to_integral_value():
        message = _("%(currency)s has %(places)d decimal places.")
        raise ValidationError({"amount": message % {"currency": currency, "places": places}})
    return int(scaled)
