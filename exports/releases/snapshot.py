"""Reading what a release will hold, at one moment."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Count, F, QuerySet, Subquery

from annotation.core.answer_formats import FORMATS
from annotation.core.kinds import KINDS
from annotation.core.records import ENGLISH, SOURCE_FIELDS, Record, SourceInfo, Wording
from annotation.items.lineage import in_outer_lineage
from annotation.items.records import WORDING_FIELDS
from annotation.models import Item
from annotation.models.chunks import one_moment
from review.models import Decision, Verdict

WORDING = ("language", *WORDING_FIELDS)
COLUMNS = {
    **{name: f"locale__{name}" for name in ("country", "continent", "language")},
    **{f"home_{name}": f"original__locale__{name}" for name in ("country", "continent")},
    "home_id": "original__public_id",
    **{f"text_{name}": f"revision__renditions__{name}" for name in WORDING},
    **{f"from_{name}": f"revision__source__{name}" for name in ("public_id", *SOURCE_FIELDS[1:])},
    **{f"image_{name}": f"revision__source__image__{name}" for name in ("sha256", "extension")},
    **{f"pinned_{name}": f"revision__{name}" for name in ("tags", "answer_index", "findings")},
    "extra_cells": "draft__extra",
    "guideline": "revision__guideline__version",
}
OWN = (
    *("id", "public_id", "external_id", "kind", "format", "revision_id", "author_id"),
    *("confirmed_difficulty", "imported_as_approved"),
)
_wording_of = attrgetter(*(f"text_{name}" for name in WORDING_FIELDS))
# Such as "Option B is right" or "(B)". A shuffle would make that explanation wrong.
NAMES_A_LETTER = re.compile(r"\b(?i:options?|choices?|answer(?: is)?):? [A-J]\b|\([A-J]\)")


class Pin(NamedTuple):
    item_id: int
    revision_id: int
    record: Record
    held_back: str
    position_dependent: bool
    author_id: int
    imported_as_approved: bool
    approvals: int
    guideline: int | None


def approvers(verdicts: QuerySet[Verdict]) -> Subquery:
    """How many validators approved the outer row's revision, or another of its lineage."""
    approving = verdicts.filter(
        in_outer_lineage("claim__revision"), claim__stage="validation", decision=Decision.APPROVE
    )
    counts = approving.values("decision").annotate(n=Count("claim__user", distinct=True))
    return Subquery(counts.values("n"))


def read_pins(candidates: QuerySet[Any], chunk: int = 500) -> Iterator[Pin]:
    """From one moment, and nobody's work waits for it. The caller must not write until the last is read.

    All originals come before the translations.
    """
    order = (
        F("original__locale__country").asc(nulls_first=True),
        "locale__country",
        "locale__language",
        "pk",
    )
    rows = (
        Item.objects.annotate(**{name: F(path) for name, path in COLUMNS.items()})
        .annotate(approvals=approvers(Verdict.objects.all()))
        .order_by(*order)
        .values_list(*OWN, *COLUMNS, "approvals", named=True)
    )
    with one_moment():
        # Asked once, and not for each chunk: the reasons' subqueries read the whole project.
        reasons = dict(candidates.order_by(*order).values_list("pk", "reason"))
        ids = list(reasons)
        for start in range(0, len(ids), chunk):
            for pk, renditions in groupby(rows.filter(pk__in=ids[start : start + chunk]), attrgetter("id")):
                yield _pin(list(renditions), reasons[pk])


def _pin(renditions: list[Any], reason: str) -> Pin:
    row = renditions[0]
    return Pin(
        item_id=row.id,
        revision_id=row.revision_id,
        record=_record(renditions),
        held_back=reason,
        position_dependent=depends_on_position(row.pinned_findings, [t.text_explanation for t in renditions]),
        author_id=row.author_id,
        imported_as_approved=row.imported_as_approved,
        approvals=row.approvals or 0,
        guideline=row.guideline,
    )


def depends_on_position(findings: list[dict[str, Any]], explanations: list[str]) -> bool:
    flagged = any(found["code"] == "position-dependent" for found in findings)
    return flagged or any(map(NAMES_A_LETTER.search, explanations))


def _record(renditions: list[Any]) -> Record:
    row = renditions[0]
    record = Record(row.public_id, row.country, row.continent, row.language, kind=KINDS[row.kind])
    record.format = FORMATS[row.format]
    record.answer_index, record.tags = row.pinned_answer_index, row.pinned_tags
    record.external_id, record.extra = row.external_id, row.extra_cells
    if row.home_id:
        record.original_id, record.country, record.continent = (
            row.home_id,
            row.home_country,
            row.home_continent,
        )
    if row.confirmed_difficulty:
        record.tags["difficulty"] = row.confirmed_difficulty
    if row.from_public_id:
        details = (getattr(row, f"from_{name}") for name in SOURCE_FIELDS[1:])
        record.source = SourceInfo(row.from_public_id, *details)
    if row.image_sha256:
        record.image = f"images/{row.image_sha256}.{row.image_extension}"
    for text in renditions:
        wording = Wording(*_wording_of(text))
        setattr(record, "english" if text.text_language == ENGLISH and not row.home_id else "native", wording)
    return record
