"""Scores on a page."""

from typing import Any

from django import template
from django.forms import BoundField
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from annotation.core.countries import language_name
from annotation.core.formatting import number
from annotation.core.records import LETTERS
from evaluation.results.section_tables import agreement_label
from evaluation.results.sections import grading_notes
from evaluation.scores import Score
from exports.models import Release

register = template.Library()
register.filter("language_label", language_name)
register.simple_tag(agreement_label)
register.filter("grading_notes", grading_notes)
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
def with_limits(score: Score | None) -> str:
    if not (score and score.n):
        return "–"
    rates = map(percent, (score.accuracy, score.low, score.high))
    return format_html('<strong>{}</strong> <span class="limits">{}–{}</span>', *rates)


@register.filter
def heat_cell(score: Score | None) -> str:
    """A table has thousands of these, which a template of their own would be slow to fill."""
    if not (score and score.n):
        return mark_safe("<td>–</td>")
    shade = min(int((score.accuracy or 0) * HEAT_STEPS), HEAT_STEPS - 1)
    cell = '<td class="shade-{}">{} <span class="limits">n = {}</span></td>'
    return format_html(cell, shade, with_limits(score), number(score.n))


@register.filter
def by_letter(logprobs: dict[str, float]) -> str:
    return " · ".join(f"{name} {value:.2f}" for name, value in sorted(logprobs.items()))


def _kept(context: dict[str, Any]) -> dict[str, str]:
    chosen = context.get("chosen", {})
    kept = {
        "errata": "true" if chosen.get("errata") else "",
        "answer_format": chosen.get("answer_format", ""),
    }
    return {name: value for name, value in kept.items() if value}


@register.simple_tag(takes_context=True)
def results_tab(context: dict[str, Any], route: str, label: str, *also: str) -> SafeString:
    """It keeps the reader's choices of errata and of format."""
    current = context["request"].resolver_match.url_name in (route, *also)
    query = _kept(context) or None
    url = reverse(route, args=[context["project"].slug, context["release"].name], query=query)
    return format_html('<a href="{}"{}>{}</a>', url, mark_safe(' aria-current="page"' * current), label)


@register.simple_tag(takes_context=True)
def results_file(context: dict[str, Any], file: str, **query: Any) -> str:
    if cut := context.get("cut"):
        query |= {"by": cut.by, "only": cut.only} | ({"within": cut.within} if cut.within else {})
    query |= _kept(context)
    return reverse("results_file", args=[context["project"].slug, context["release"].name, file], query=query)


@register.filter
def has_typed_answers(release: Release) -> bool:
    return not all(format.has_options for format in release.formats)


@register.filter
def submitted(field: BoundField) -> list[str]:
    return list(field.data) if isinstance(field.data, list) else [field.data or ""]
