"""Wording that depends on the state of an item, an import or a worker."""

from django import template
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.access import Member
from annotation.jobs.health import Duty
from annotation.models import Item, State
from annotation.models.batches import Batch
from annotation.models.jobs import Heartbeat

register = template.Library()


@register.filter
def duty_help(duty: Heartbeat.Duty) -> str:
    if duty == Heartbeat.Duty.DEFAULT:
        return _("Imports, exports, releases and runs of hosted models.")
    if duty == Heartbeat.Duty.LOCAL:
        return _("Needed only to run models on your own machines.")
    return _("Daily emails, new pay rates and activating trainees.")


@register.filter
def duty_standing(duty: Duty) -> str:
    alive, waiting = len(duty.alive), duty.waiting
    parts = [ngettext("%(n)d alive", "%(n)d alive", alive) % {"n": alive} if alive else _("None is running")]
    if waiting:
        parts.append(ngettext("%(n)d job waits", "%(n)d jobs wait", waiting) % {"n": waiting})
    return " · ".join(parts)


@register.filter
def editor_heading(item: Item) -> str:
    """Empty for a first draft, which the project's own phrase names."""
    if item.original_id:
        return _("Translate into %(language)s") % {"language": item.locale.language_name}
    headings: dict[str, str] = {State.IN_TRANSLATION: _("Translate"), State.CHANGES_REQUESTED: _("Revise")}
    return headings.get(item.state, "")


@register.simple_tag
def why_no_items(member: Member, filters: object, search: str) -> str:
    if filters or search:
        return _("Nothing matches. Try fewer words or filters.")
    if member.browses_all or member.open_locale_ids:
        return _("Nothing has been written or imported yet.")
    return _("What you write, translate or review appears here.")


@register.filter
def batch_heading(batch: Batch) -> str:
    checking = batch.step == Batch.Step.CHECK
    undone = batch.step == Batch.Step.UNDONE
    if undone and not (batch.job and batch.job.kind == "undo_import" and batch.job.state != "done"):
        return _("This import was undone")
    if batch.job and batch.job.state == "failed":
        return _("This stopped early")
    if undone:
        return _("Undoing an import")
    if batch.job and not batch.job.finished:
        return _("Checking every row") if checking else _("Importing")
    return _("Checked. Nothing is stored yet") if checking else _("Imported")


@register.filter
def created_label(batch: Batch) -> str:
    """The words under the number of items that an import made."""
    labels: dict[str, str] = {Batch.Step.CHECK: _("to add"), Batch.Step.UNDONE: _("withdrawn")}
    return labels.get(batch.step, _("added"))
