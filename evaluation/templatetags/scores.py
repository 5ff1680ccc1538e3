"""Scores on a page."""

from typing import Any

from django import template
from django.forms import BoundField
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from annotation.core.countries import language_name
from annotation.core.records import LETTERS
from evaluation.scores import Score

register = template.Library()
register.filter("language_label", language_name)
HEAT_STEPS = 6


@register.filter
def percent(rate: float | None) -> str:
    return "–" if rate is None else f"{100 * rate:.1f}"


@register.filter
def points(difference: float) -> str:
    return f"{round(100 * difference, 1) + 0:+.1f}".replace("-", "−")


@register.filter
def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


@register.filter
def letter(position: int) -> str:
    return LETTERS[position]


@register.filter
def heat(score: Score | None) -> str:
    if not score or score.accuracy is None:
        return ""
    return f"shade-{min(int(score.accuracy * HEAT_STEPS), HEAT_STEPS - 1)}"


@register.filter
def by_letter(logprobs: dict[str, float]) -> str:
    return " · ".join(f"{name} {value:.2f}" for name, value in sorted(logprobs.items()))


@register.simple_tag(takes_context=True)
def results_tab(context: dict[str, Any], route: str, label: str, *also: str) -> SafeString:
    """It keeps the reader's choice about errata."""
    current = context["request"].resolver_match.url_name in (route, *also)
    query = {"errata": "true"} if context.get("chosen", {}).get("errata") else None
    url = reverse(route, args=[context["project"].slug, context["release"].name], query=query)
    return format_html('<a href="{}"{}>{}</a>', url, mark_safe(' aria-current="page"' * current), label)


@register.simple_tag(takes_context=True)
def results_file(context: dict[str, Any], file: str, **query: Any) -> str:
    if cut := context.get("cut"):
        query |= {"by": cut.by, "only": cut.only} | ({"within": cut.within} if cut.within else {})
    query |= {"errata": "true"} if context["chosen"]["errata"] else {}
    return reverse("results_file", args=[context["project"].slug, context["release"].name, file], query=query)


@register.filter
def submitted(field: BoundField) -> list[str]:
    return list(field.data) if isinstance(field.data, list) else [field.data or ""]
