"""Work that waits with nobody on the team who may do it."""

from dataclasses import dataclass

from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.models import Item, Locale, Project, Role, State
from review.quality.results import Result, checks, taken_down
from review.stages import stages_in
from review.stages.base import Stage
from review.stages.spot_check import beyond_every_analyst


@dataclass(frozen=True)
class Gap:
    locale: Locale
    stage: Stage
    count: int

    @property
    def message(self) -> str:
        waits = ngettext(
            "%(locale)s: %(n)d item waits for “%(stage)s”, and nobody may take it.",
            "%(locale)s: %(n)d items wait for “%(stage)s”, and nobody may take them.",
            self.count,
        ) % {"locale": self.locale, "n": self.count, "stage": self.stage.label}
        local = Role.VALIDATOR in self.stage.roles
        return f"{waits} {_('Add a validator for this country.') if local else _('Add an analyst.')}"


def unstaffed(project: Project, stages: list[Stage] | None = None) -> list[Gap]:
    """Each locale and stage where everyone in the role wrote, reviewed or skipped what waits."""
    locales = project.locales.in_bulk()
    return [
        Gap(locales[locale_id], stage, count)
        for stage in (stages_in(project) if stages is None else stages)
        for locale_id, count in stage.unstaffed(project)
        .values_list("locale")
        .annotate(Count("pk"))
        .order_by("locale")
    ]


def sample_warning(result: Result) -> str:
    """One drawn item that nobody may check keeps a sample from ever finishing."""
    sample = result.sample
    if result.status != "open":
        return ""
    barred = Item.objects.filter(beyond_every_analyst())
    if sample.pk:
        unchecked = sample.drawn.exclude(revision__in=checks([sample.pk]).values("claim__revision"))
        count = barred.filter(pk__in=unchecked.exclude(taken_down()).values("item")).count()
        message = ngettext(
            "No analyst may check %(n)d drawn item.", "No analyst may check %(n)d drawn items.", count
        )
        advice = _("Ask an admin to add an analyst, or abandon this sample and draw one without them.")
    else:
        batch = {pk for stratum in sample.population.values() for pk in stratum}
        approved = barred.filter(project=sample.project_id, state=State.APPROVED)
        count = len(batch.intersection(approved.values_list("revision", flat=True)))
        message = ngettext(
            "No analyst may check %(n)d item of this batch, which could be drawn.",
            "No analyst may check %(n)d items of this batch, which could be drawn.",
            count,
        )
        advice = _("Leave them out of the batch, or ask an admin to add an analyst.")
    rule = _("Nobody checks what they wrote, validated or adjudicated.")
    return f"{message % {'n': count}} {rule} {advice}" if count else ""
