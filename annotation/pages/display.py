"""Template filters and tags, available in every template."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import zip_longest
from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from annotation.checks import rendered
from annotation.core import formatting
from annotation.core.countries import writing_direction
from annotation.core.formatting import number
from annotation.core.kinds import Kind, TextField
from annotation.core.records import LETTERS, Record, Wording
from annotation.core.stored_messages import reworded
from annotation.files.reports.text import field_name
from annotation.items.evidence import find_evidence
from annotation.models import Draft, Image, Item, Locale, Revision, User
from annotation.models.versions import Version, Versioned

register = template.Library()
register.filter(rendered)
register.filter(field_name)
register.filter(reworded)
register.filter(number)
register.filter(formatting.day)
register.filter(formatting.day_and_time)
register.filter(writing_direction)
CLIP = 200


@register.simple_tag
def language_of(locale: Locale | None, suffix: str | None = "") -> SafeString:
    """The `lang` and `dir` attributes for one side of an item."""
    if suffix == "_en":
        return mark_safe('lang="en" dir="ltr"')
    if suffix is None or not locale:
        return mark_safe('dir="auto"')
    return format_html('lang="{}" dir="{}"', locale.language, locale.direction)


@register.filter
def option_rows(record: Record) -> list[tuple[str, list[tuple[str, str]]]]:
    """(letter, [(suffix, text), ...]): each option beside its translation."""
    sides = record.sides()
    rows = zip_longest(*(side.wording.options for side in sides), fillvalue="")
    suffixes = [side.suffix for side in sides]
    return [
        (letter, list(zip(suffixes, row, strict=True))) for letter, row in zip(LETTERS, rows, strict=False)
    ]


@register.filter
def written(wording: Wording, text: TextField) -> Any:
    return getattr(wording, text.name)


@register.filter
def part(kind: Kind, name: str) -> str:
    """The template in which this kind draws its own part of a page."""
    return f"kinds/{kind.code}/{name}.html"


@register.filter
def asked(item: Item, suffix: str = "") -> str:
    return item.draft.text.get(item.item_kind.asked.name + suffix) or ""


@register.filter
def clip(text: str) -> str:
    """`truncatechars` walks even a short text letter by letter."""
    return text if len(text) <= CLIP else Truncator(text).chars(CLIP)


@register.filter
def image_url(image: Image, size: str = "original") -> str:
    return reverse("image", args=[image.sha256, size])


@register.simple_tag
def highlight(passage: str, marked: Draft | Revision | None) -> SafeString:
    span = find_evidence(passage, marked.evidence, marked.evidence_occurrence) if marked else None
    if not span:
        return format_html("{}", passage)
    return format_html("{}<mark>{}</mark>{}", passage[: span.start], passage[span], passage[span.stop :])


@register.filter
def marked_changes(pieces: Iterable[tuple[str, str]]) -> SafeString:
    """The pieces of a diff as one text, with what went struck out and what came underlined."""
    marks = {"delete": "<del>{}</del>", "insert": "<ins>{}</ins>", "equal": "{}"}
    return format_html_join("", "{}", ([format_html(marks[kind], text)] for kind, text in pieces))


def state_badge(tone: str, label: str) -> SafeString:
    """A word behind a coloured dot. `tone` is the CSS class that gives the colour."""
    return format_html('<span class="state {}">{}</span>', tone, label)


@register.filter
def who_says(giver: str | None) -> str:
    """The words before the reason for which a warning was dismissed. Older reasons name no giver."""
    phrases = {
        "author": _("The author says:"),
        "translator": _("The translator says:"),
        "admin": _("An admin says:"),
    }
    return phrases.get(giver or "", _("The reason given:"))


@register.filter
def done_by(phrase: str, actor: User) -> SafeString:
    return mark_safe(escape(phrase) % {"name": format_html("<strong><bdi>{}</bdi></strong>", actor)})


@register.filter
def way_back(request: HttpRequest) -> str:
    """This page's address. A page that answers a form may have none that can be opened."""
    return request.get_full_path() if request.method == "GET" else request.headers.get("Referer", "")


@register.filter
def markdown(text: str) -> SafeString:
    from markdown_it import MarkdownIt

    # Raw HTML stays text, unsafe links are refused by the parser, and no picture is fetched.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    tokens = parser.parse(text)
    # One text may have paragraphs in Arabic and in English.
    for token in tokens:
        if token.level == 0 and token.nesting == 1:
            token.attrSet("dir", "auto")
    return mark_safe(parser.renderer.render(tokens, parser.options, {}))


@register.filter
def ago(moment: datetime) -> SafeString:
    elapsed, exact = timezone.now() - moment, formatting.day_and_time(moment)
    words = _("just now") if elapsed < timedelta(minutes=1) else formatting.time_since(elapsed)
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exact, words)


@register.filter
def version(row: Versioned, field: str) -> Version:
    return row.version(field)


@register.filter
def worded(row: Versioned, field: str) -> str:
    return row.worded(field)


@register.simple_tag(takes_context=True)
def term_label(context: template.Context, axis: str, code: str) -> SafeString:
    return format_html("<bdi>{}</bdi>", context["member"].vocabulary.label(axis, code))


@register.filter
def counted(phrase: str, n: int) -> str:
    """Fills in one of a project's phrases that has a plural."""
    return phrase % {"n": n, "shown": number(n)}


@register.filter
def get(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key)


@register.filter
def any_has(rows: Iterable[Any], attribute: str) -> bool:
    return any(getattr(row, attribute) for row in rows)


@dataclass(frozen=True)
class Segment:
    kind: str
    start: str
    width: str


@register.inclusion_tag("parts/bar.html")
def stacked_bar(parts: Iterable[tuple[str, int]], whole: int) -> dict[str, Any]:
    """Drawn as SVG, because the content security policy allows no inline style."""
    parts = list(parts)
    whole = max(whole, sum(count for _kind, count in parts), 1)
    segments, start = [], 0.0
    for kind, count in parts:
        width = 100 * count / whole
        if count:
            segments.append(Segment(kind, f"{start:.2f}", f"{width:.2f}"))
        start += width
    return {"segments": segments}


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, route: str, label: str, *also: str) -> SafeString:
    """A link to one of the project's pages, marked as current there and on the routes in `also`."""
    current = context["request"].resolver_match.url_name in (route, *also)
    url = reverse(route, args=[context["project"].slug])
    return format_html('<a href="{}"{}>{}</a>', url, mark_safe(' aria-current="page"' * current), label)


@register.simple_block_tag(takes_context=True)
def menu_group(context: template.Context, content: SafeString, label: str) -> SafeString:
    """Folds links under one word, for those who have many."""
    if not context["member"].oversees or content.count("<a ") < 2:
        return content
    return format_html('<details name="menu"><summary>{}</summary><div>{}</div></details>', label, content)
