"""The report as one self-contained web page."""

from pathlib import Path
from typing import Any

from annotation.checks.translation import gettext as _
from annotation.core.countries import writing_direction
from annotation.core.records import LETTERS
from annotation.files.lint import LintedRow, Report
from annotation.files.reports.text import by_sheet, field_name, headline, longest_option_sentence


def as_html(report: Report) -> str:
    from django.template import Context, Engine

    summary = report.summary
    keyed = sum(summary["key_positions"].values()) or 1
    most = max(summary["codes"].values(), default=1)
    context = {
        "words": _words(),
        "headline": headline(report),
        "summary": summary,
        "longest": longest_option_sentence(report),
        "keys": [_bar(letter, count, keyed) for letter, count in summary["key_positions"].items()],
        "codes": [_bar(code, count, most) for code, count in summary["codes"].items()],
        "sheets": [
            {"title": title, "items": [_item(item) for item in items if item.findings]}
            for title, items in by_sheet(report)
        ],
    }
    template = Engine().from_string(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return template.render(Context(context, use_l10n=False, use_tz=False))


def _words() -> dict[str, str]:
    return {
        "title": _("File report"),
        "keys": _("Where the right answer is"),
        "codes": _("Findings by kind"),
        "refused": _("Files that could not be read"),
        "across": _("Repeats across files"),
        "notes": _("Notes"),
        "row": _("Row"),
        "clean": _("Nothing to mend here."),
        "right": _("right answer"),
    }


def _bar(label: str, count: int, whole: int) -> dict[str, str]:
    return {"label": label, "count": str(count), "percent": f"{count / whole:.0%}"}


def _item(item: LintedRow) -> dict[str, Any]:
    record = item.row.record
    sides = [
        {
            "language": language,
            "direction": writing_direction(language) if language else "auto",
            "question": side.wording.question,
            "notes": list(filter(None, [side.wording.norm, side.wording.good_reply])),
            "options": [
                {"letter": letter, "text": text, "right": letter == record.answer}
                for letter, text in zip(LETTERS, side.wording.options, strict=False)
            ],
        }
        for side in record.sides()
        for language in [side.language or item.row.defaults.get("language", "")]
    ]
    findings = [finding.as_dict() | {"field": field_name(finding.field)} for finding in item.findings]
    return {"number": str(item.row.number), "findings": findings, "sides": sides}
