"""Wording for the page of an update."""

from django import template
from django.utils.translation import gettext as _

from annotation.core.diffs import Change, diff
from annotation.importing.updating import CONFLICT, NOTED
from annotation.items.corrections import Effect
from annotation.models import Batch, BatchLine, State

register = template.Library()


@register.filter
def update_heading(batch: Batch) -> str:
    checking = batch.step == Batch.Step.CHECK
    if batch.job and batch.job.state == "failed":
        return _("This stopped early")
    if batch.job and not batch.job.finished:
        return _("Comparing every row") if checking else _("Updating")
    return _("Compared. Nothing is changed yet") if checking else _("Updated")


@register.filter
def effect_label(line: BatchLine) -> str:
    own = {CONFLICT: _("Conflict"), NOTED: _("Needs no review")}
    return own.get(line.effect) or str(Effect(line.effect).label)


@register.filter
def effect_style(line: BatchLine) -> str:
    """The state whose colour it takes."""
    if line.has_errors:
        return State.REJECTED
    return State.IN_REVIEW if line.effect == Effect.REVIEWED_AGAIN else State.APPROVED


@register.filter
def cell_changes(line: BatchLine) -> list[Change]:
    return [
        Change(change["field"], _suffix(change["field"]), diff(change["old"], change["new"]))
        for change in line.changes
    ]


def _suffix(field: str) -> str | None:
    if not field.startswith(("question", "option_", "explanation", "prompt", "norm", "good_reply")):
        return None
    return None if field == "question_type" else "_en" if field.endswith("_en") else ""
