"""What a datasheet says of the process. It is stored at freezing, because the project moves on."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Count, Max, Min
from django.db.models.functions import Coalesce

from annotation.core.answer_formats import CHOICE, FORMATS, Format
from annotation.core.records import SourceInfo
from annotation.models import Project, Rendition
from annotation.models.chunks import in_chunks
from exports.models import Release
from exports.releases.arranging import family_of
from exports.releases.selection import asks_passages
from exports.releases.snapshot import Pin, approvers, depends_on_position
from review.models import LedgerEntry, Verdict
from review.quality.evidence import evidence_for, narrowed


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
    families: set[str] = field(default_factory=set)
    translated: bool = False
    formats: set[Format] = field(default_factory=set)
    option_counts: set[int] = field(default_factory=set)
    position_dependent: set[str] = field(default_factory=set)
    unlicensed_passages: set[str] = field(default_factory=set)

    def add(self, pin: Pin) -> None:
        self.revision_ids.append(pin.revision_id)
        self.approvals[str(pin.approvals)] += 1
        self.authors.add(pin.author_id)
        self.guidelines.update([pin.guideline] if pin.guideline else [])
        self.imported_as_approved += pin.imported_as_approved
        self.families.add(family_of(pin.record))
        self.translated |= bool(pin.record.original_id)
        self.formats.add(pin.record.format)
        if pin.record.has_options and pin.record.format.shuffles:
            self.option_counts.add(len(pin.record.sides()[0].wording.options))
            self.position_dependent.update([family_of(pin.record)] if pin.position_dependent else [])
        if (source := pin.record.source) and source.passage and not is_licensed(source):
            self.unlicensed_passages.add(source.id)

    def facts(self, project: Project) -> dict[str, Any]:
        is_plain = self.formats <= {CHOICE} and self.option_counts <= {project.option_count}
        return {
            **project.item_kind.mark,
            "title": project.name,
            "demo": project.is_demo,
            "option_count": project.option_count,
            **({} if is_plain else {"formats": [code for code in FORMATS if FORMATS[code] in self.formats]}),
            **({"passage_in_question": True} if asks_passages(project) else {}),
            "frozen_items": len(self.revision_ids),
            **({"families": len(self.families)} if self.translated else {}),
            "held_back": dict(self.held_back),
            "items_by_approvals": dict(self.approvals),
            "authors": len(self.authors),
            "guideline_versions": sorted(self.guidelines),
            "imported_as_approved": self.imported_as_approved,
            "position_dependent": len(self.position_dependent),
            "unlicensed_passages": len(self.unlicensed_passages),
            "evidence": evidence_for(project, self.revision_ids),
        }


def remaining_facts(release: Release) -> dict[str, Any]:
    """As they stood at freezing, but of only those items that no takedown has removed."""
    if release.facts["frozen_items"] == release.item_count:
        return dict(release.facts)
    at, held = release.frozen_at, release.held()
    rows = held.annotate(approvals=approvers(Verdict.objects.filter(created_at__lte=at)))
    columns = ("item__author", "revision__guideline__version", "item__imported_as_approved", "approvals")
    pins = list(rows.values_list("revision", *columns, named=True))
    shuffled = held.filter(item__format=CHOICE.code)
    texts = Rendition.objects.filter(revision__in=shuffled.values("revision")).order_by("revision")
    family = Coalesce("revision__item__original", "revision__item")
    explained = groupby(
        in_chunks(texts.values_list(family, "revision__findings", "explanation")), itemgetter(0, 1)
    )
    revisions = {pin.revision for pin in pins}
    return dict(release.facts) | {
        "items_by_approvals": dict(Counter(str(pin.approvals or 0) for pin in pins)),
        "authors": len({pin.item__author for pin in pins}),
        "guideline_versions": sorted({pin.revision__guideline__version for pin in pins} - {None}),
        "imported_as_approved": sum(pin.item__imported_as_approved for pin in pins),
        "position_dependent": len(
            {
                pk
                for (pk, findings), sides in explained
                if depends_on_position(findings, [s[2] for s in sides])
            }
        ),
        "evidence": narrowed(release.facts["evidence"], release.project, revisions, at),
        "pay": pay_rates(release, at),
    }


def pay_rates(release: Release, until: datetime | None = None) -> list[dict[str, Any]]:
    """The rates that priced work on these items, in minor units. A rate nobody earned is not listed."""
    priced = LedgerEntry.objects.filter(item__in=release.held().values("item"), work__isnull=False)
    priced = priced.filter(created_at__lte=until) if until else priced
    names = ("item__locale__country", "activity", "currency")
    rows = priced.values_list(*names).annotate(Count("pk"), Min("amount"), Max("amount")).order_by()
    keys = ("country", "activity", "currency", "payments", "lowest", "highest")
    return [dict(zip(keys, row, strict=True)) for row in sorted(rows)]
