"""Defects found in released items. They are listed beside a release, and never change its files."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.defects import Defect, defects_of
from annotation.events import record_event
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.states import lock_item
from annotation.models import Role, User
from exports.models import Erratum, Release
from review.quality.evidence import defects_found

REPORT = "report"


@dataclass(frozen=True)
class Entry:
    """`found_by` is a stage of review, or "report"."""

    item: str
    defects: list[str]
    found_by: str
    found_at: datetime
    note: str

    @property
    def labels(self) -> list[str]:
        return [str(Defect(code).label) for code in self.defects]


def errata(release: Release, *, notes: bool = False) -> list[Entry]:
    """Newest first. Notes are for the team alone: one may give a key away, or name a person."""
    revisions: Any = release.held().order_by().values_list("revision", flat=True)
    later = defects_found(revisions).filter(created_at__gte=release.frozen_at)
    verdicts = later.values_list(
        "claim__revision__item__public_id", "defects", "claim__stage", "created_at", "note"
    )
    reports = Erratum.objects.filter(revision__in=revisions).values_list(
        "revision__item__public_id", "defects", "created_at", "note"
    )
    rows = [*verdicts, *((item, defects, REPORT, at, note) for item, defects, at, note in reports)]
    found = (Entry(item, defects, by, at, note if notes else "") for item, defects, by, at, note in rows)
    return sorted(found, key=lambda entry: (entry.found_at, entry.item), reverse=True)


@transaction.atomic
def report_erratum(actor: User, release: Release, item: str, defects: Iterable[str], note: str = "") -> Entry:
    """It is listed beside every release that holds the same revision."""
    access.standing(actor, release.project_id).require(Role.ADMIN, Role.ANALYST)
    held = release.held().filter(item__public_id=clean_text("item", item, 100).strip()).first()
    if not held:
        raise ValidationError({"item": _("This release holds no question with this id.")})
    codes = sorted(set(defects))
    known = defects_of(release.item_kind)
    if not codes or not set(codes) <= set(known):
        raise ValidationError({"defects": _("Choose among: %s.") % ", ".join(known)})
    note = clean_text("note", note, MAX_NOTE)
    locked = lock_item(held.item_id)
    erratum, is_new = Erratum.objects.get_or_create(
        revision_id=held.revision_id, defects=codes, note=note, defaults={"created_by": actor}
    )
    if is_new:
        record_event(actor, locked, "erratum_reported", erratum=erratum.pk, defects=codes)
    return Entry(locked.public_id, codes, REPORT, erratum.created_at, note)
