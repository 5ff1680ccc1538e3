"""Showing figures with their intervals, and review's part of an item's page."""

from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils.translation import gettext as _

from annotation.core import formatting
from annotation.core.defects import Defect
from annotation.core.diffs import record_changes
from annotation.items import fixes
from annotation.items.changes import changed_record
from annotation.items.drafts import is_editor
from annotation.items.history import HistoryEntry
from annotation.items.records import revision_record
from annotation.models import Item, Revision
from annotation.models.verbs import THROUGH_TRANSLATION
from annotation.projects.terms import Vocabulary
from review.models import Decision, Gold
from review.quality import appeals, gold, staffing
from review.quality.results import Result
from review.quality.sensitivity import uncleared
from review.stages import STAGES

register = template.Library()
MOST_DIGITS = 4


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    """Only none reads 0%, and only all reads 100%: a rate near either end gets more digits."""
    if share is None:
        return "–"
    while digits < MOST_DIGITS and 0 < min(share, 1 - share) * 100 < 10**-digits:
        digits += 1
    return formatting.percent(share, digits)


@register.filter
def staffing_warning(result: Result) -> str:
    return staffing.sample_warning(result)


@register.filter
def goal(share: float) -> str:
    return formatting.percent(share, -MOST_DIGITS)


@register.filter
def defect_label(code: str) -> str:
    return str(Defect(code).label)


@register.filter
def decision_label(code: str) -> str:
    return str(Decision(code).label)


@register.filter
def stage_label(name: str) -> str:
    if name == THROUGH_TRANSLATION:
        return _("Found in a translation")
    return str(STAGES[name].label) if name in STAGES else ""


@register.filter
def revision_numbered(item: Item, number: int) -> Revision:
    return item.revisions.get(number=number)


@register.simple_tag(takes_context=True)
def drilldown_url(context: template.Context, measure: str) -> str:
    """The row is the context's `group`, `code` and `language`, where it has them."""
    row = {name: context[name] for name in ("group", "code", "language") if context.get(name)}
    return (
        f"{reverse('quality_items', args=[context['project'].slug])}?{urlencode({'measure': measure, **row})}"
    )


@register.inclusion_tag("quality/interval.html")
def interval(
    value: float, low: float, high: float, mark: float | None = None, top: float = 1.0
) -> dict[str, Any]:
    """Drawn as SVG, because the content security policy allows no inline style."""
    places = {"value": value, "low": low, "high": high, "mark": mark}
    return {name: f"{100 * min(max(at / top, 0), 1):.1f}%" for name, at in places.items() if at is not None}


@register.inclusion_tag("quality/share.html", takes_context=True)
def share(
    context: template.Context, proportion: Any, measure: str, chance: float | None = None
) -> dict[str, Any]:
    return {"share": proportion, "url": drilldown_url(context, measure), "chance": chance}


@register.inclusion_tag("review/offers.html", takes_context=True)
def fix_offers(context: template.Context, item: Item, entry: HistoryEntry | None = None) -> dict[str, Any]:
    """The fixes that the reader can accept: all of them, or the one in `entry`."""
    offers = fixes.offers(item) if is_editor(context["member"], item) else []
    return {"item": item, "offers": [offer for offer in offers if entry in (None, offer.entry)]}


@register.inclusion_tag("review/differences.html")
def differences(item: Item, feedback: list[HistoryEntry]) -> dict[str, Any]:
    ticked = {tuple(entry.defects) for entry in feedback if entry.defects}
    return {"ticks": len(ticked) > 1, "fixes": len(feedback) > 1 and fixes.in_conflict(fixes.offers(item))}


@register.inclusion_tag("review/item_notices.html", takes_context=True)
def item_notices(context: template.Context, item: Item) -> dict[str, Any]:
    member = context["member"]
    this = Item.objects.filter(pk=item.copy_of_id or item.pk)
    return {
        **fix_offers(context, item),
        "can_appeal": appeals.can_appeal(member, item),
        "uncleared": bool(item.revision_id) and uncleared(this, member.project).exists(),
        "gold": member.browses_all and Gold.objects.filter(item=item.copy_of_id or item.pk).first(),
    }


@register.inclusion_tag("review/item_actions.html", takes_context=True)
def item_actions(context: template.Context, item: Item) -> dict[str, Any]:
    return {"item": item, "can_make_gold": context["member"].browses_all and gold.can_become_gold(item)}


@register.inclusion_tag("parts/changes.html")
def proposed(item: Item, revision: Revision, fix: dict[str, Any]) -> dict[str, Any]:
    record = revision_record(item, revision)
    changed = changed_record(record, fix, Vocabulary(item.project_id))
    return {"changes": record_changes(record, changed), "locale": item.locale}


@register.filter
def nth(values: Any, position: int) -> Any:
    return values[position] if position < len(values) else None
