"""The spot check of what an audit has left, and the bound that it gives the corrected release."""

from dataclasses import dataclass

from annotation.models import State, User
from evaluation import access
from evaluation.audit.models import Audit
from evaluation.audit.outcomes.findings import Status, checks, findings, spot_checks
from exports.releases.selection import Filters, Preview, candidates, forecast
from review import statistics
from review.models import Sample
from review.quality.results import AUDIT, Result, results
from review.quality.samples import Design, draw_sample

# With no defect among them, the bound is under 2%.
SIZE = 150


@dataclass(frozen=True)
class Bound:
    """With 95% confidence, at most `defects` of the corrected release's `items` are defective."""

    sample: int
    items: int
    defects: int
    # Those of `defects` that are only assumed: items with no verdict that the spot check could not draw.
    uncovered: int

    @property
    def rate(self) -> float:
        return self.defects / self.items


def corrected_filters(audit: Audit) -> Filters:
    """The release's other filters chose its items already, and a mended tag must not drop one."""
    return {"items_of": audit.release.name, "complete_in": audit.release.filters.get("complete_in", [])}


def planned(audit: Audit) -> Preview:
    """What a corrected release would hold, and hold back."""
    return forecast(audit.release.project, corrected_filters(audit), audit.release.has_hidden_test)


def check_remainder(actor: User, audit: Audit, size: int = SIZE) -> Sample:
    """Draw from the items that have no verdict. While one spot check is open, it is returned instead."""
    access.evaluator(actor, audit.release.project_id)
    decided = audit.items.exclude(status=Status.UNREVIEWED).values("pin__item")
    checked = checks(audit).values("claim__revision__item")
    releasable = candidates(audit.release.project, corrected_filters(audit)).filter(reason="")
    left = releasable.exclude(pk__in=decided).exclude(pk__in=checked)
    design = Design(size=size, limits={AUDIT: audit.release.name}, only_checkable=True)
    return draw_sample(actor, audit.release.project, design, among=left, rivals=spot_checks(audit))


def last_finished(audit: Audit) -> tuple[Result | None, set[int]]:
    """That spot check, and the revisions that it was drawn from."""
    for result in results(spot_checks(audit)):
        if result.estimate:
            return result, set(result.sample.population[""])
    return None, set()


def bound(audit: Audit) -> Bound | None:
    """None until a spot check is finished."""
    result, population = last_finished(audit)
    if not result:
        return None
    found, held_back = findings(audit), planned(audit).held
    approved = audit.release.held().filter(item__state=State.APPROVED)
    rows = approved.values_list("item__public_id", "item", "item__revision")
    kept = [(item, revision) for public_id, item, revision in rows if public_id not in held_back]
    uncovered = sum(item not in found and revision not in population for item, revision in kept)
    left = statistics.most_defects_left(statistics.Stratum(len(population), result.checked, result.defective))
    return Bound(result.sample.pk, len(kept), min(left + uncovered, len(kept)), uncovered) if kept else None
