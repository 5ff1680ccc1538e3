"""Wording that depends on the state of a release."""

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.pages.display import state_badge
from exports.models import Release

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
        "Included, but for %(n)d that has no licence", "Included, but for %(n)d that have no licence", n
    ) % {"n": n}
