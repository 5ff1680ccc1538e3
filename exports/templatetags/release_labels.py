"""Wording that depends on the state of a release."""

from datetime import date
from typing import Any

from babel.units import format_unit
from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.core import formatting
from annotation.pages.display import state_badge
from exports.models import Release, Takedown

register = template.Library()


@register.filter
def release_badge(release: Release) -> SafeString:
    if release.ready:
        return state_badge("approved", _("Published")) if release.published else state_badge("", _("Private"))
    if release.job and release.job.error:
        return state_badge("rejected", _("Build failed"))
    return state_badge("pending", _("Being built"))


@register.filter
def what_publishing_opens(release: Release) -> str:
    if release.withhold_keys:
        return _("Publishing lets anyone download the variant without the test keys, and read the errata.")
    if not release.item_kind.has_key:
        return _("Publishing lets anyone download it, and read the errata.")
    return _(
        "Publishing lets anyone download it, keys included, and read the errata. "
        "That includes your own validators and raters."
    )


@register.filter
def passages_label(release: Release) -> str:
    if release.omit_passages:
        return _("Left out")
    if release.passage_in_question:
        return _("Part of the questions")
    if not (n := release.facts.get("unlicensed_passages")):
        return _("Included")
    return ngettext(
        "Included, except %(n)d that has no licence", "Included, except %(n)d that have no licence", n
    ) % {"n": n}


@register.filter
def what_was_taken_down(notice: dict[str, Any]) -> str:
    told = {
        Takedown.Kind.IMAGE: _("A picture was taken down on %(date)s for legal reasons."),
        Takedown.Kind.PASSAGE: _("A source passage was taken down on %(date)s for legal reasons."),
        Takedown.Kind.QUESTION: _("An item's text was taken down on %(date)s for legal reasons."),
    }
    return told[notice["kind"]] % {"date": formatting.day(date.fromisoformat(notice["date"]))}


@register.filter
def file_size(size: int) -> str:
    unit, worth = ("megabyte", 10**6) if size >= 10**6 else ("kilobyte", 10**3)
    return format_unit(round(size / worth, 1), f"digital-{unit}", "short", locale=formatting.reader())
