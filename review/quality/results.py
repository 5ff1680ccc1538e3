"""What a sample has found so far. An unfinished one claims nothing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.models import Project, Rendition
from annotation.models.base import REMOVED
from review import statistics
from review.models import Decision, Sample, SampleEnding, SampleItem, Verdict

SPOT_CHECK = "spot_check"
# The limit of a sample of what an audit has left. Its value is the name of the audited release.
AUDIT = "audit"
STATUSES = {
    "open": _("Open"),
    "abandoned": _("Abandoned"),
    "finished": _("Finished"),
    "passed": _("Passed"),
    "failed": _("Failed"),
}


@dataclass
class Result:
    sample: Sample
    # By stratum.
    drawn: Counter[str] = field(default_factory=Counter)
    checks: Counter[str] = field(default_factory=Counter)
    defects: Counter[str] = field(default_factory=Counter)

    @property
    def checked(self) -> int:
        return self.checks.total()

    @property
    def defective(self) -> int:
        return self.defects.total()

    @property
    def ending(self) -> SampleEnding | None:
        return getattr(self.sample, "ending", None)

    @cached_property
    def estimate(self) -> statistics.Estimate | None:
        """At the goal's confidence."""
        return (
            self._estimate(self.sample.confidence, self.defects) if self.checked == self.sample.size else None
        )

    @property
    def upper_bound(self) -> float | None:
        """One-sided at 95%, whatever the goal. A census gets the bound of a sample of its size."""
        if not self.estimate:
            return None
        if self.estimate.method == "census":
            return statistics.upper_bound(self.defective, self.checked)
        return self._estimate(0.95, self.defects).upper_bound

    @cached_property
    def plan(self) -> statistics.Plan | None:
        """None with no goal, and with unequal strata, where it matters in which of them a defect falls."""
        sample = self.sample
        pooled = statistics.estimate(
            [statistics.Stratum(sample.population_size, sample.size)], sample.confidence
        )
        if not sample.max_rate or self._estimate(sample.confidence, Counter()) != pooled:
            return None
        return statistics.plan_for_size(
            sample.size, sample.max_rate, sample.confidence, sample.population_size
        )

    @property
    def warning(self) -> str:
        best = self._estimate(self.sample.confidence, Counter())
        if not self.sample.max_rate or best.passes(self.sample.max_rate):
            return ""
        message = _(
            "This cannot pass: even with no defects, its bound would be %(bound).2f%%. Check more items."
        )
        return message % {"bound": 100 * best.upper_bound}

    @property
    def passed(self) -> bool | None:
        goal = self.sample.max_rate
        return self.estimate.passes(goal) if self.estimate and goal else None

    @property
    def status(self) -> str:
        if not self.estimate:
            return "abandoned" if self.ending else "open"
        return {None: "finished", True: "passed", False: "failed"}[self.passed]

    @property
    def status_label(self) -> str:
        return str(STATUSES[self.status])

    @property
    def can_send_back(self) -> bool:
        faulty = self.status == "failed" or (self.status == "finished" and self.defective > 0)
        # What an audit has left goes on to be audited.
        return faulty and not self.ending and AUDIT not in self.sample.limits

    def as_dict(self) -> dict[str, Any]:
        """It names nobody, so it can be published."""
        sample, estimate = self.sample, self.estimate
        stored = ("id", "purpose", "size", "max_rate", "confidence", "allocation", "seed")
        return {
            **{name: getattr(sample, name) for name in stored},
            "drawn_at": sample.created_at.isoformat(),
            "population": sample.population_size,
            "left_out": sample.left_out,
            "limited_by": sorted(sample.limits),
            "stratify_by": sample.stratify_by or None,
            "checked": self.checked,
            "defective": self.defective,
            "status": self.status,
            "passed": self.passed,
            "upper_bound": self.upper_bound,
            **{
                name: getattr(estimate, name, None)
                for name in ("rate", "low", "high", "method", "approximate")
            },
            "goal_bound": estimate.upper_bound if estimate else None,
            "exact_rate": estimate.rate if estimate and estimate.method == "census" else None,
            "sent_back": bool(self.ending and self.ending.kind == SampleEnding.Kind.SENT_BACK),
        }

    def _estimate(self, confidence: float, defects: Counter[str]) -> statistics.Estimate:
        strata = (
            statistics.Stratum(size, self.drawn[label], defects[label])
            for label, size in self.sample.strata.items()
        )
        return statistics.estimate(strata, confidence, cast(statistics.Allocation, self.sample.allocation))


def spot_checks(project: Project) -> QuerySet[Sample]:
    drawn = Sample.objects.filter(project=project, purpose=SPOT_CHECK)
    return drawn.select_related("ending", "created_by").defer("population").order_by("-pk")


def checks(sample_ids: Iterable[int]) -> QuerySet[Verdict]:
    ids = list(sample_ids)
    return Verdict.objects.filter(
        claim__revision__in=SampleItem.objects.filter(sample__in=ids).values("revision"),
        claim__stage=SPOT_CHECK,
        claim__subject__in=[str(pk) for pk in ids],
    )


def taken_down() -> Q:
    """Draws that nobody can check any more, because their text or their picture is gone."""
    erased = Rendition.objects.filter(revision=OuterRef("revision"), question=REMOVED)
    return Q(Exists(erased)) | Q(revision__source__missing_image=REMOVED)


def _outcomes(sample_ids: list[int]) -> dict[tuple[int, int], bool]:
    """Whether it was sound, by sample and item. Leaving out what cannot be checked would flatter a batch."""
    lost = SampleItem.objects.filter(taken_down(), sample__in=sample_ids)
    unsound = lost.exclude(sample__ending__kind=SampleEnding.Kind.ABANDONED).values_list("sample", "item")
    decided = (
        checks(sample_ids).order_by("pk").values_list("claim__subject", "claim__revision__item", "decision")
    )
    sound = {(int(sample), item): decision == Decision.APPROVE for sample, item, decision in decided}
    return dict.fromkeys(unsound, False) | sound


def checked_items(sample: Sample) -> list[tuple[int, bool]]:
    """(item id, whether it was sound), the defective ones first."""
    found = ((item, sound) for (_sample, item), sound in _outcomes([sample.pk]).items())
    return sorted(found, key=lambda pair: pair[1])


def results(samples: Iterable[Sample]) -> list[Result]:
    found = {sample.pk: Result(sample) for sample in samples}
    outcomes = _outcomes(list(found))
    drawn = SampleItem.objects.filter(sample__in=list(found)).values_list("sample", "item", "stratum")
    for sample_id, item_id, stratum in drawn:
        result = found[sample_id]
        result.drawn[stratum] += 1
        if (sound := outcomes.get((sample_id, item_id))) is not None:
            result.checks[stratum] += 1
            result.defects[stratum] += not sound
    return list(found.values())


def result_of(sample: Sample) -> Result:
    return results([sample])[0]
