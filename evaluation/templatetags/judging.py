"""Ratings on a page."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotation.core.countries import writing_direction
from evaluation.judging.code_labels import WORDS

register = template.Library()


@register.filter
def in_words(code: str) -> str:
    return str(WORDS.get(code, code))


@register.simple_tag
def written_in(language: str) -> SafeString:
    return format_html('lang="{}" dir="{}"', language, writing_direction(language))
