"""Django renders two templates for each option of a list, which is a quarter of a page with many filters."""

from html import escape
from typing import Any

from django import template
from django.forms.utils import flatatt
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def options(groups: list[tuple[str | None, list[dict[str, Any]], int]]) -> SafeString:
    return SafeString("".join(_group(name, members) for name, members, _index in groups))


def _group(name: str | None, members: list[dict[str, Any]]) -> str:
    html = "".join(map(_option, members))
    return f'<optgroup label="{escape(str(name))}">{html}</optgroup>' if name else html


def _option(option: dict[str, Any]) -> str:
    value, label = escape(str(option["value"])), escape(str(option["label"]))
    return f'<option value="{value}"{flatatt(option["attrs"]) if option["attrs"] else ""}>{label}</option>'
