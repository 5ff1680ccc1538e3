"""Results as files."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation import scores
from evaluation.models import Run
from evaluation.results import languages, sections
from evaluation.results.answers import Results
from evaluation.results.breakdowns import breakdown
from evaluation.results.facets import Cut
from evaluation.runs.scope import MODALITIES
from evaluation.runs.stored import follow_ups, methods_used
from evaluation.scores import Answers, Table

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "tex": "application/x-tex; charset=utf-8",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
}
FORMATS = {
    "leaderboard": ("csv", "tex"),
    "table": ("csv", "tex"),
    "heat": ("svg", "pdf"),
    "bars": ("svg", "pdf"),
}
FILES = [f"{name}.{format}" for name, formats in FORMATS.items() for format in formats]
# Past this, a figure is unreadable and slow to draw.
MOST_CELLS = 1500


def results_file(results: Results, file: str, cut: Cut) -> bytes:
    """`file` is one of `FILES`."""
    name = file.partition(".")[0]
    if name == "leaderboard":
        table = leaderboard(results, cut.modality)
    elif name == "bars" and cut.within:
        raise ValidationError(_("A bar chart shows one thing at a time. Download the heat table instead."))
    else:
        table = breakdown(results, cut).table(drawn=name != "table", name=partial(named, results))
    return rendered(results, table, file)


def file_name(results: Results, file: str, cut: Cut) -> str:
    parts = [cut.modality]
    if not file.startswith("leaderboard"):
        parts = [cut.modality * (cut.by != "modality"), cut.by, cut.within and f"within-{cut.within}"]
        parts.append("filtered" * bool(cut.only))
    return "-".join(
        filter(None, [results.format.code * results.names_format, *parts, "errata" * results.corrected, file])
    )


def rendered(results: Results, table: Table, file: str) -> bytes:
    name, _dot, format = file.partition(".")
    if results.names_format:
        table = replace(table, title=f"{_(results.format.label)}. {table.title}")
    if results.corrected:
        table = replace(table, title=_("%(title)s, with errata applied") % {"title": table.title})
    if format in ("csv", "tex"):
        return scores.to_csv(table) if format == "csv" else scores.to_latex(table).encode()
    if len(table.rows) * len(table.header) > MOST_CELLS:
        raise ValidationError(_("This table is too large to draw. Download it as CSV."))
    draw = scores.heat_table if name == "heat" else scores.bar_chart
    return draw(table, "svg" if format == "svg" else "pdf")


def named(results: Results, label: str) -> str:
    """A file is read without its page, so a partial score must say so itself."""
    caveat = results.runs[label].caveat if label in results.runs else ""
    if not results.format.has_options:
        caveat = "; ".join(filter(None, [caveat, sections.grading_notes(results).get(label)]))
    return f"{label} [{caveat}]" if caveat else label


def leaderboard(results: Results, modality: str) -> Table:
    rows = [row for board in sections.boards(results) if board.modality == modality for row in board.rows]
    classes = {label: run.model_class for label, run in results.runs.items()}
    table = scores.leaderboard_table(rows, str(MODALITIES[modality]), classes)
    return replace(table, rows=[[named(results, str(label)), *cells] for label, *cells in table.rows])


def run_summary(run: Run) -> dict[str, Any]:
    """results.json. A release with other formats than choice has its scores under "formats", and no total."""
    results, corrected = Results(run.release, runs=[run]), Results(run.release, True, [run])
    how = {
        "complete": run.state == Run.State.DONE,
        "low_letter_mass": run.low_letter_mass,
        "methods": methods_used(run),
        "reader": run.reader,
        "follow_ups": follow_ups(run),
    }
    if not results.names_format:
        return _scores(results, corrected, how) | {"run": _provenance(run)}
    pairs = zip(results.by_format(), corrected.by_format(), strict=True)
    found = {each.format.code: _scores(each, mended, {}) for each, mended in pairs}
    asked = {code: summary for code, summary in found.items() if summary["modalities"]}
    return how | {"formats": asked, "run": _provenance(run)}


def _scores(results: Results, corrected: Results, how: dict[str, Any]) -> dict[str, Any]:
    """The first figures are over all questions of the format, and the breakdowns are by modality."""
    answers = results.of_models()
    gaps = {each.modality: each for each in sections.gaps(results)}
    controls = {each.modality: each for each in sections.controls(results)}
    across = languages.compared(results) if results.release.has_translations else []
    more = {each.modality: {"languages": asdict(each)} for each in across}
    groups = answers.by("modality")
    return {
        **asdict(scores.accuracy(answers)),
        **how,
        "with_errata": asdict(scores.accuracy(corrected.of_models())) if corrected.errata else None,
        "modalities": {
            name: _modality(groups[name], gaps.get(name), controls.get(name)) | more.get(name, {})
            for name in MODALITIES
            if name in groups
        },
    }


def _modality(
    answers: Answers, gaps: sections.Gaps | None, controls: sections.Controls | None
) -> dict[str, Any]:
    axes = [
        axis
        for axis in answers.items.axes
        if axis != "model" and any(answers.facet(f"tags.{axis}").present())
    ]
    facets = {"locale": "locale", "origin": "origin"} | {axis: f"tags.{axis}" for axis in axes}
    facets = {name: name for name in ("language", "country", "continent")} | facets
    return {
        **asdict(scores.accuracy(answers)),
        "macro": asdict(scores.accuracy(answers, macro_over="language")),
        "by": {
            name: {value: asdict(score) for (value,), score in scores.accuracy_by(answers, facet).items()}
            for name, facet in facets.items()
        },
        "language_gap": asdict(gaps) if gaps else None,
        "controls": asdict(controls) if controls else None,
    }


def _provenance(run: Run) -> dict[str, Any]:
    release = run.release
    names = ("label", "spec", "options", "settings", "state", "message", "total", "requests", "concurrency")
    return {
        "id": run.pk,
        "project": release.project.slug,
        "release": release.name,
        "sha256": release.sha256,
        "external": run.external,
        "missing": run.missing,
        "started_at": run.created_at.isoformat(),
        **run.scope,
        **{name: getattr(run, name) for name in names},
    }
