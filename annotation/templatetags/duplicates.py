"""The part of a duplicate finding that depends on who reads it."""

from typing import Any

from django import template
from django.template.loader import render_to_string

from annotation.core.records import Record
from annotation.items.duplicate_notes import duplicate_note

register = template.Library()


@register.simple_tag(takes_context=True)
def about_duplicate(context: template.Context, finding: dict[str, Any], record: Record) -> str:
    note = duplicate_note(context["member"], record, finding)
    return render_to_string("parts/duplicate.html", {"note": note}) if note else ""
