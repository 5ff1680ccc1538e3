"""What an audit and its spot checks have found in each item."""

from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from annotation.access import Member
from annotation.items.lineage import reviewed
from annotation.models import User
from evaluation import access
from evaluation.audit.models import Audit, AuditItem
from review.models import Decision, Sample, Verdict
from review.quality import results

Status = AuditItem.Status


class Finding(NamedTuple):
    status: str = Status.UNREVIEWED.value
    defects: tuple[str, ...] = ()
    # A position in the released order, if the key was wrong.
    corrected_answer: int | None = None
    # The id of the revision that holds the fix.
    corrected: int | None = None


def find_audit(actor: User, slug: str, name: str) -> tuple[Member, Audit]:
    member, release = access.release(actor, slug, name)
    audit = get_object_or_404(Audit, release=release)
    audit.release = release
    return member, audit


def spot_checks(audit: Audit) -> list[Sample]:
    """Newest first."""
    drawn = results.spot_checks(audit.release.project).filter(limits__has_key=results.AUDIT)
    return [sample for sample in drawn if sample.limits[results.AUDIT] == audit.release.name]


def checks(audit: Audit) -> QuerySet[Verdict]:
    """Its spot checks' verdicts on items as they were released. One that was edited since is another text."""
    given = results.checks(sample.pk for sample in spot_checks(audit))
    pins = audit.release.items.filter(item=OuterRef("claim__revision__item")).annotate(sent=reviewed())
    return given.alias(sent=reviewed("claim__revision")).filter(sent=Subquery(pins.values("sent")))


def findings(audit: Audit) -> dict[int, Finding]:
    """By item. Those that are left out are unreviewed."""
    found = {
        item: Finding(Status.SOUND if decision == Decision.APPROVE else Status.DEFECTIVE, tuple(defects))
        for item, decision, defects in checks(audit).values_list(
            "claim__revision__item", "decision", "defects"
        )
    }
    rows = audit.items.exclude(status=Status.UNREVIEWED)
    for item, status, defects, *fix in rows.values_list("pin__item", *Finding._fields):
        if item not in found or status == Status.DEFECTIVE:
            found[item] = Finding(status, tuple(defects), *fix)
    return found
