"""An import's findings, as a summary and as a workbook."""

from collections import Counter
from typing import BinaryIO

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation.checks import Finding
from annotation.checks.labels import LABELS, OF_SKIPPED_ROWS
from annotation.core.records import Record, Wording
from annotation.files import LintedRow, Report, Row, write_findings
from annotation.items.corrections import Effect
from annotation.models import Batch, BatchLine
from annotation.models.chunks import in_chunks


def lines(batch: Batch, code: str = "") -> QuerySet[BatchLine]:
    """Rows with errors come first, and then those that cost an item its reviews."""
    keeps_reviews = ~Q(effect=Effect.REVIEWED_AGAIN)
    found = batch.lines.select_related("item").alias(keeps_reviews=keeps_reviews)
    found = found.order_by("-has_errors", "keeps_reviews", "pk")
    return found.filter(findings__icontains=f'"code": "{code}"') if code else found


def counts_by_code(batch: Batch) -> list[tuple[str, str, int]]:
    """Each code, its name, and how many rows have it. Errors come first."""
    rows = in_chunks(batch.lines.values_list("findings", flat=True))
    counts = Counter(code for findings in rows for code in {finding["code"] for finding in findings})
    labels = LABELS[batch.project.item_kind] | OF_SKIPPED_ROWS
    summary = [(code, _(labels.get(code, code)), count) for code, count in counts.most_common()]
    return sorted(summary, key=lambda each: not Finding(each[0]).is_error)


def write_workbook(batch: Batch, stream: BinaryIO) -> None:
    items = [
        LintedRow(
            Row(Record(native=Wording(line.question)), line.file, line.sheet, line.number),
            list(map(Finding.from_stored, line.findings)),
        )
        for line in batch.lines.order_by("pk")
    ]
    write_findings(Report(items, batch.notes), stream)
