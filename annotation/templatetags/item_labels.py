"""Wording that depends on the state of an item, an import or a worker."""

from django import template
from django.utils.translation import gettext as _

from annotation.models.jobs import Heartbeat

register = template.Library()


@register.filter
def duty_help(duty: Heartbeat.Duty) -> str:
    if duty == Heartbeat.Duty.DEFAULT:
        return _("Imports, exports, releases and runs of hosted models.")
    if duty == Heartbeat.Duty.LOCAL:
        return _("Needed only to run models on your own machines.")
    return _("Daily emails, new pay rates and activating trainees.")
