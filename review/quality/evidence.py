"""What review has shown about a set of revisions, for a release's datasheet and errata."""

import sys
from collections.abc import Collection, Iterator
from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Event, Project, State
from annotation.models.chunks import in_chunks
from review import statistics
from review.models import Decision, Sample, Verdict
from review.quality import results
from review.quality.figures import Figures, proportion_dict
from review.quality.reviews import Review, counted_claims, reviews, rounds

ITEMS_AT_A_TIME = 500


def evidence_for(project: Project, revision_ids: Collection[int]) -> dict[str, Any]:
    """Every spot check ever drawn is listed, so that a failed one cannot be left out. It names nobody."""
    wanted = set(revision_ids)
    checks = [
        {**result.as_dict(), "covered": _covered(result.sample.population, wanted)}
        for result in results.results(results.spot_checks(project).order_by("pk"))
    ]
    return _agreement(project, wanted) | {"spot_checks": checks}


def narrowed(evidence: dict[str, Any], project: Project, wanted: set[int], at: datetime) -> dict[str, Any]:
    """What `evidence_for` gave at that moment, for fewer revisions."""
    populations = Sample.objects.values_list("population", flat=True)
    checks = [
        check | {"covered": _covered(populations.get(pk=check["id"]), wanted)}
        for check in evidence["spot_checks"]
    ]
    return _agreement(project, wanted, at) | {"spot_checks": checks}


def _agreement(project: Project, wanted: set[int], until: datetime | None = None) -> dict[str, Any]:
    validated = hits = answers = 0
    overlaps: list[tuple[str | None, ...]] = []
    for so_far in _reviews_by_item(project, wanted):
        everything = [row for row in so_far if not until or row.taken_at <= until]
        rows = [row for row in everything if row.revision in wanted]
        validated += len({row.revision for row in rows if row.decision})
        blind = Figures(rows).blind
        hits, answers = hits + blind.count, answers + blind.n
        # Verdicts on the final revisions alone would all be approvals, so earlier ones count too.
        units = (unit for unit in rounds(everything) if len(unit) > 1)
        overlaps += (tuple(row.decision and sys.intern(row.decision) for row in unit) for unit in units)
    return {
        "revisions": len(wanted),
        "validated": validated,
        "blind_agreement": proportion_dict(statistics.Proportion(hits, answers)),
        "kappa": asdict(statistics.cohen_kappa(unit[:2] for unit in overlaps)),
        "alpha": asdict(statistics.krippendorff_alpha(overlaps)),
    }


def _reviews_by_item(project: Project, revisions: set[int]) -> Iterator[list[Review]]:
    """Every review of the items whose wanted revision has one, a few items at a time: memory stays flat."""
    claimed = counted_claims(project).values_list("revision__item", "revision")
    items = sorted({item for item, revision in in_chunks(claimed) if revision in revisions})
    for start in range(0, len(items), ITEMS_AT_A_TIME):
        yield reviews(project, items[start : start + ITEMS_AT_A_TIME])


def defects_found(revision_ids: Collection[int] | QuerySet[Any]) -> QuerySet[Verdict]:
    """Verdicts that found a defect in one of these revisions after it had been approved."""
    approved_before = Event.objects.filter(
        item=OuterRef("claim__revision__item"),
        data__state=State.APPROVED.value,
        created_at__range=(OuterRef("claim__revision__created_at"), OuterRef("created_at")),
    )
    overruled = Verdict.objects.filter(
        claim__revision=OuterRef("claim__revision"),
        claim__stage="adjudication",
        decision=Decision.APPROVE,
        pk__gt=OuterRef("pk"),
    )
    found = Verdict.objects.exclude(decision=Decision.APPROVE).filter(Exists(approved_before))
    found = found.exclude(Exists(overruled), claim__stage="validation")
    if not isinstance(revision_ids, QuerySet):
        # A release has more revisions than a query has room for parameters.
        revision_ids = set(found.values_list("claim__revision", flat=True)).intersection(revision_ids)
    return found.filter(claim__revision__in=revision_ids).order_by("pk")


def _covered(population: dict[str, list[int]], wanted: set[int]) -> int:
    return sum(len(wanted.intersection(ids)) for ids in population.values())
