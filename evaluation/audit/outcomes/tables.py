"""An audit's downloads."""

from collections.abc import Callable, Iterator
from typing import Any

from annotation.files.writing import json_text
from evaluation.audit.models import Audit
from evaluation.audit.outcomes import report
from evaluation.audit.outcomes.rescoring import rescored
from evaluation.audit.outcomes.tag_rates import TagRate, tag_rates
from review.downloads import Rows


def _report(audit: Audit) -> Rows:
    yield (columns := report.report_columns(audit))
    yield from ([line[column] for column in columns] for line in report.report_lines(audit))


def _tags(audit: Audit) -> Rows:
    yield TagRate._fields
    yield from tag_rates(audit)


def _scores(audit: Audit) -> Rows:
    measures = ("n", "accuracy", "low", "high")
    rows = rescored(audit.release)
    more = ("format", "note") if any(row.format for row in rows) else ()
    yield [
        "modality",
        "model",
        *(f"{each}_{when}" for when in ("before", "after") for each in (*measures, "rank")),
        *more,
    ]
    for row in rows:
        before, after = (
            [getattr(score, each, None) for each in measures] for score in (row.before, row.after)
        )
        ranked = [row.modality, row.model, *before, row.rank_before, *after, row.rank_after]
        yield [*ranked, *(getattr(row, name) for name in more)]


TABLES: dict[str, Callable[[Audit], Rows]] = {"report": _report, "tags": _tags, "scores": _scores}


def as_lines(rows: Rows) -> Iterator[bytes]:
    header = next(rows)
    return (json_text(dict(zip(header, row, strict=True))).encode() + b"\n" for row in rows)


def as_cells(rows: Rows) -> Rows:
    """A list is JSON, as in exports, and an empty one is an empty cell."""
    return ([_cell(value) for value in row] for row in rows)


def _cell(value: Any) -> Any:
    return (json_text(value) if value else None) if isinstance(value, list) else value
