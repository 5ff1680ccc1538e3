"""What review has shown about a set of revisions, for a release's datasheet and errata."""

import sys
from collections.abc import Collection, Iterator
from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.db.models import BigIntegerField, Exists, OuterRef, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce

from annotation.core.answer_formats import CHOICE
from annotation.items.lineage import in_outer_lineage
from annotation.items.records import WORDING_FIELDS
from annotation.models import Event, Project, Rendition, Revision, State
from annotation.models.chunks import in_chunks
from review import statistics
from review.models import Decision, Sample, Verdict
from review.quality import post_editing, results
from review.quality.figures import BLIND_MEASURES, BlindAgreement, Figures, proportion_dict
from review.quality.reviews import Review, counted_claims, reviews, rounds

ITEMS_AT_A_TIME = 500


def evidence_for(project: Project, revision_ids: Collection[int]) -> dict[str, Any]:
    """Every spot check ever drawn is listed, so that a failed one cannot be left out. It names nobody."""
    wanted, amended = _with_lineages(project, set(revision_ids))
    checks = [
        {**result.as_dict(), "covered": _covered(result.sample.population, wanted)}
        for result in results.results(results.spot_checks(project).order_by("pk"))
    ]
    return (
        _agreement(project, wanted)
        | amended
        | _post_edited(project, set(revision_ids))
        | {"spot_checks": checks}
    )


def narrowed(evidence: dict[str, Any], project: Project, revisions: set[int], at: datetime) -> dict[str, Any]:
    """What `evidence_for` gave at that moment, for fewer revisions."""
    wanted, amended = _with_lineages(project, revisions)
    populations = Sample.objects.values_list("population", flat=True)
    checks = [
        check | {"covered": _covered(populations.get(pk=check["id"]), wanted)}
        for check in evidence["spot_checks"]
    ]
    return (
        _agreement(project, wanted, at) | amended | _post_edited(project, revisions) | {"spot_checks": checks}
    )


def _post_edited(project: Project, revisions: set[int]) -> dict[str, Any]:
    figures = post_editing.of_revisions(project, revisions)
    return {"post_editing": figures} if figures else {}


def _with_lineages(project: Project, revisions: set[int]) -> tuple[dict[int, int], dict[str, Any]]:
    """Each revision of their lineages with the one that was sent, and how many are amendments, if any."""
    amendments = Revision.objects.filter(item__project=project, amends__isnull=False)
    sent_as = dict(amendments.values_list("pk", "amends"))
    sent = {sent_as.get(pk, pk) for pk in revisions}
    wanted = {pk: pk for pk in sent} | {pk: first for pk, first in sent_as.items() if first in sent}
    if not (amended := revisions & sent_as.keys()):
        return wanted, {}
    same = {name: OuterRef(name) for name in ("language", *WORDING_FIELDS)}
    as_sent = Rendition.objects.filter(revision=OuterRef("revision__amends"), **same)
    reworded = Rendition.objects.filter(~Exists(as_sent), revision__in=amendments).values_list(
        "revision", flat=True
    )
    return wanted, {"amended": len(amended), "amended_in_words": len(amended.intersection(reworded))}


def _agreement(project: Project, wanted: dict[int, int], until: datetime | None = None) -> dict[str, Any]:
    validated = 0
    blind = {format: BlindAgreement(format, statistics.Proportion(0, 0)) for format in BLIND_MEASURES}
    overlaps: list[tuple[str | None, ...]] = []
    for so_far in _reviews_by_item(project, wanted):
        everything = [row for row in so_far if not until or row.taken_at <= until]
        rows = [row for row in everything if row.revision in wanted]
        validated += len({wanted[row.revision] for row in rows if row.decision})
        for each in Figures(rows).blind_by_format:
            blind[each.format] += each
        # Verdicts on the final revisions alone would all be approvals, so earlier ones count too.
        units = (unit for unit in rounds(everything) if len(unit) > 1)
        overlaps += (tuple(row.decision and sys.intern(row.decision) for row in unit) for unit in units)
    by_format = {format.code: each.as_dict() for format, each in blind.items() if each.share.n}
    return {
        "revisions": len(set(wanted.values())),
        "validated": validated,
        "blind_agreement": proportion_dict(blind[CHOICE].share),
        **({"blind_agreement_by_format": by_format} if by_format.keys() - {CHOICE.code} else {}),
        "kappa": asdict(statistics.cohen_kappa(unit[:2] for unit in overlaps)),
        "alpha": asdict(statistics.krippendorff_alpha(overlaps)),
    }


def _reviews_by_item(project: Project, revisions: Collection[int]) -> Iterator[list[Review]]:
    """Every review of the items whose wanted revision has one, a few items at a time: memory stays flat."""
    claimed = counted_claims(project).values_list("revision__item", "revision")
    items = sorted({item for item, revision in in_chunks(claimed) if revision in revisions})
    for start in range(0, len(items), ITEMS_AT_A_TIME):
        yield reviews(project, items[start : start + ITEMS_AT_A_TIME])


def defects_found(project_id: int) -> QuerySet[Verdict]:
    """Verdicts that found a defect in a revision after its lineage had been approved."""
    sent_at = Coalesce(
        OuterRef("claim__revision__amends__created_at"), OuterRef("claim__revision__created_at")
    )
    approved_before = Event.objects.filter(
        item=OuterRef("claim__revision__item"),
        data__state=State.APPROVED.value,
        created_at__range=(sent_at, OuterRef("created_at")),
    )
    overruled = Verdict.objects.filter(
        in_outer_lineage("claim__revision", "claim__revision"),
        claim__stage="adjudication",
        decision=Decision.APPROVE,
        pk__gt=OuterRef("pk"),
    )
    found = Verdict.objects.exclude(decision=Decision.APPROVE).filter(Exists(approved_before))
    found = found.exclude(Exists(overruled), claim__stage="validation")
    # Of an audit's verdicts only the one that settled the item counts, since the others may be overruled.
    settled = Event.objects.filter(item=OuterRef("claim__revision__item")).alias(
        verdict=Cast(KT("data__verdict"), BigIntegerField())
    )
    found = found.exclude(~Exists(settled.filter(verdict=OuterRef("pk"))), claim__stage="audit")
    return found.filter(claim__project=project_id).order_by("pk")


def _covered(population: dict[str, list[int]], wanted: Collection[int]) -> int:
    return sum(pk in wanted for ids in population.values() for pk in ids)
