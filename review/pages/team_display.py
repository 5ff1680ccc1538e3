"""Template filters for pay, available in every template."""

from django import template

from review.pay.money import Money

register = template.Library()


@register.filter
def money(amount: int, currency: str) -> Money:
    return Money(amount, currency)
