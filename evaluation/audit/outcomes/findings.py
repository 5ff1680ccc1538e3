"""What an audit and its spot checks have found in each item."""

from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from annotation.access import Member
from annotation.families.queries import IN_STEP
from annotation.items.filters import tag_in
from annotation.items.lineage import reviewed
from annotation.models import Item, State, User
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


def spot_checks(audit: Audit) -> QuerySet[Sample]:
    """Newest first."""
    drawn = results.spot_checks(audit.release.project)
    return drawn.alias(audited=tag_in("limits", results.AUDIT)).filter(audited=audit.release.name)


def checks(audit: Audit) -> QuerySet[Verdict]:
    """Its spot checks' verdicts on items as they were released. One that was edited since is another text."""
    given = results.checks(sample.pk for sample in spot_checks(audit))
    pins = audit.release.items.filter(item=OuterRef("claim__revision__item")).annotate(sent=reviewed())
    return given.alias(sent=reviewed("claim__revision")).filter(sent=Subquery(pins.values("sent")))


def approved_again(audit: Audit) -> QuerySet[Any]:
    """Defective items that went back with no fix. Each is `mended`, or its defect was overruled."""
    releasable = Item.objects.filter(IN_STEP, pk=OuterRef("pin__item"), state=State.APPROVED)
    revised = Q(revision__created_at__gt=OuterRef("decided_at")) | Q(
        original__revision__created_at__gt=OuterRef("decided_at")
    )
    rows = audit.items.filter(Exists(releasable), status=Status.DEFECTIVE, corrected=None)
    return rows.annotate(mended=Exists(releasable.filter(revised)))


def findings(audit: Audit) -> dict[int, Finding]:
    """By item. Those that are left out are unreviewed."""
    found, decided = {}, {}
    rows = audit.items.exclude(status=Status.UNREVIEWED)
    for item, at, status, defects, *fix in rows.values_list("pin__item", "decided_at", *Finding._fields):
        found[item], decided[item] = Finding(status, tuple(defects), *fix), at
    again = approved_again(audit).values_list("pin__item", "pin__item__revision", "mended")
    for item, revision, mended in again:
        fixed = Finding(Status.DEFECTIVE, found[item].defects, corrected=revision)
        found[item] = fixed if mended else Finding(Status.SOUND)
    # A check of an item that had changed or was settled meanwhile has no row of its own.
    given = checks(audit).values_list("claim__revision__item", "created_at", "decision", "defects")
    for item, at, decision, defects in given:
        if decision == Decision.APPROVE:
            found.setdefault(item, Finding(Status.SOUND))
        elif item not in found or (found[item].status == Status.SOUND and at > (decided.get(item) or at)):
            found[item] = Finding(Status.DEFECTIVE, tuple(defects))
    return found
