"""What a datasheet says of the process. It is stored at freezing, because the project moves on."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Max, Min

from annotation.models import Project
from annotation.records import SourceInfo
from exports.models import Release
from exports.releases.snapshot import Pin
from review.models import LedgerEntry
from review.quality.evidence import evidence_for


def is_licensed(source: SourceInfo) -> bool:
    return bool(source.licence.strip())


@dataclass
class Tally:
    revision_ids: list[int] = field(default_factory=list)
    held_back: Counter[str] = field(default_factory=Counter)
    approvals: Counter[str] = field(default_factory=Counter)
    authors: set[int] = field(default_factory=set)
    guidelines: set[int] = field(default_factory=set)
    imported_as_approved: int = 0
    position_dependent: int = 0
    unlicensed_passages: set[str] = field(default_factory=set)

    def add(self, pin: Pin) -> None:
        self.revision_ids.append(pin.revision_id)
        self.approvals[str(pin.approvals)] += 1
        self.authors.add(pin.author_id)
        self.guidelines.update([pin.guideline] if pin.guideline else [])
        self.imported_as_approved += pin.imported_as_approved
        self.position_dependent += pin.position_dependent
        if (source := pin.record.source) and source.passage and not is_licensed(source):
            self.unlicensed_passages.add(source.id)

    def facts(self, project: Project) -> dict[str, Any]:
        return {
            **project.item_kind.mark,
            "title": project.name,
            "demo": project.is_demo,
            "option_count": project.option_count,
            "frozen_items": len(self.revision_ids),
            "held_back": dict(self.held_back),
            "items_by_approvals": dict(self.approvals),
            "authors": len(self.authors),
            "guideline_versions": sorted(self.guidelines),
            "imported_as_approved": self.imported_as_approved,
            "position_dependent": self.position_dependent,
            "unlicensed_passages": len(self.unlicensed_passages),
            "evidence": evidence_for(project, self.revision_ids),
        }


def pay_rates(release: Release) -> list[dict[str, Any]]:
    """The rates that priced work on these items, in minor units. A rate nobody earned is not listed."""
    priced = LedgerEntry.objects.filter(item__released__release=release, work__isnull=False)
    names = ("item__locale__country", "activity", "currency")
    rows = priced.values_list(*names).annotate(Count("pk"), Min("amount"), Max("amount")).order_by()
    keys = ("country", "activity", "currency", "payments", "lowest", "highest")
    return [dict(zip(keys, row, strict=True)) for row in sorted(rows)]
