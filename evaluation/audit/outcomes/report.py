"""A line for each item of an audited release: what it was, and what became of it."""

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import Q

from annotation.core.answer_formats import FORMATS
from annotation.core.records import LETTERS
from annotation.items.records import revision_record
from annotation.models import Revision
from annotation.models.chunks import in_chunks
from evaluation.audit.models import Audit
from evaluation.audit.outcomes.findings import Finding, approved_again, findings
from exports.releases.arranging import reorder

IDS = ("id", "external_id", "original_id", "language")


def report_columns(audit: Audit) -> list[str]:
    paired = ("answer", *_texts(audit))
    return [
        *IDS,
        "status",
        "defects",
        *(f"{when}_{name}" for name in paired for when in ("original", "corrected")),
    ]


def _texts(audit: Audit) -> list[str]:
    """With the keys that are typed, where the release has such questions."""
    held = set(audit.release.held().order_by().values_list("item__format", flat=True).distinct())
    typed = [text.name for code, each in FORMATS.items() if code in held for text in each.key_texts]
    return [
        name + suffix for suffix in ("", "_en") for name in ("question", "options", *typed, "explanation")
    ]


def report_lines(audit: Audit) -> Iterator[dict[str, Any]]:
    """Options and letters are in the released order. A `corrected_` field is None unless it changed."""
    found, fixes, texts = findings(audit), _fixes(audit), _texts(audit)
    for item, line in in_chunks(audit.release.held().values_list("item", "line")):
        record, finding = json.loads(line), found.get(item, Finding())
        key, fixed = finding.corrected_answer, fixes.get(item, record)
        row = {name: record.get(name) for name in IDS}
        row |= {"status": str(finding.status), "defects": list(finding.defects)}
        row["original_answer"], row["corrected_answer"] = record["answer"], None
        if fixed["answer"] != record["answer"]:
            row["corrected_answer"] = fixed["answer"]
        elif key is not None:
            row["corrected_answer"] = LETTERS[key]
        for name in texts:
            was, now = record.get(name), fixed.get(name)
            row |= {f"original_{name}": was, f"corrected_{name}": None if now == was else now}
        yield row


def _fixes(audit: Audit) -> dict[int, dict[str, Any]]:
    """The corrected records, by item."""
    fixed, mended = audit.items.exclude(corrected=None), approved_again(audit).filter(mended=True)
    orders = dict(
        pair for rows in (fixed, mended) for pair in rows.values_list("pin__item", "pin__option_order")
    )
    revisions = Revision.objects.filter(
        Q(pk__in=fixed.values("corrected")) | Q(pk__in=mended.values("pin__item__revision"))
    )
    related = revisions.select_related("item__locale", "item__original", "source__image")
    records = {}
    for revision in in_chunks(related.prefetch_related("renditions")):
        if revision.item_id in orders:
            record = revision_record(revision.item, revision)
            # Its author may have added or removed an option.
            if len(order := orders[revision.item_id]) == len(record.sides()[0].wording.options):
                reorder(record, [int(position) for position in order])
            records[revision.item_id] = record.as_dict()
    return records
