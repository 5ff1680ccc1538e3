"""How fast the ranked reviews are finding defects. None of this is a defect rate."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from evaluation.audit.models import Audit
from evaluation.audit.outcomes.findings import Finding, Status, checks, findings

RECENT = 50
MOST_POINTS = 200


@dataclass(frozen=True)
class Progress:
    # Of all the release's items, with what spot checks found.
    statuses: dict[str, int]
    corrected: int
    # Unreviewed items that have a verdict, and wait for the rest of their quorum.
    begun: int
    # For each item that was reviewed in order of doubt, oldest first: whether it was defective.
    hits: list[bool]

    @property
    def items(self) -> int:
        return sum(self.statuses.values())

    @property
    def reviewed(self) -> int:
        return len(self.hits)

    @property
    def found(self) -> int:
        return sum(self.hits)

    @property
    def recent_reviewed(self) -> int:
        return min(RECENT, self.reviewed)

    @property
    def recent_found(self) -> int:
        return sum(self.hits[-RECENT:])

    @property
    def curve(self) -> list[tuple[int, int]]:
        """(items reviewed, defects found), from none to all."""
        points = list(enumerate(accumulate(self.hits, initial=0)))
        return [*points[: -1 : len(points) // MOST_POINTS + 1], points[-1]]


def progress(audit: Audit) -> Progress:
    found = findings(audit)
    held = [found.get(item, Finding()) for item in audit.release.held().values_list("item", flat=True)]
    counts = Counter(finding.status for finding in held)
    ranked = audit.items.exclude(found_defect=None).filter(status__in=[Status.SOUND, Status.DEFECTIVE])
    ranked = ranked.exclude(pin__item__in=checks(audit).values("claim__revision__item")).filter(
        pin__taken_down=False
    )
    hits = ranked.order_by("decided_at", "pk").values_list("pin__item", "found_defect")
    return Progress(
        {status: counts[status] for status in Status.values},
        sum(finding.corrected is not None for finding in held),
        audit.items.filter(status=Status.UNREVIEWED, pin__taken_down=False).count(),
        [bool(hit) and found[item].status == Status.DEFECTIVE for item, hit in hits if item in found],
    )
