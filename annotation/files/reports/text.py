"""The report for a terminal."""

import re
from collections.abc import Iterator

from annotation.checks.translation import gettext as _
from annotation.checks.translation import ngettext
from annotation.core.records import LETTERS
from annotation.files.errors import place
from annotation.files.lint import LintedRow, Report

BAR_WIDTH = 40
# A cell must not be able to move the cursor, recolour the terminal or reverse the line.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(line: str) -> str:
    return _CONTROL.sub("\ufffd", line)


def field_name(field: str) -> str:
    """Which text a finding is about, as in "option B, English"."""
    field, _dot, position = field.partition(".")
    names = {
        "question": _("question"),
        "options": _("options"),
        "explanation": _("explanation"),
        "accepted": _("accepted answers"),
        "reference": _("reference answer"),
        "points": _("points"),
        "prompt": _("prompt"),
        "norm": _("norm"),
        "good_reply": _("good reply"),
    }
    name = names.get(field.removesuffix("_en"), "")
    if position:
        name = _("option %(letter)s") % {"letter": LETTERS[int(position)]}
    return _("%(field)s, English") % {"field": name} if name and field.endswith("_en") else name


def by_sheet(report: Report) -> Iterator[tuple[str, list[LintedRow]]]:
    sheets: dict[str, list[LintedRow]] = {}
    for item in report.items:
        sheets.setdefault(place(item.row.file, item.row.sheet), []).append(item)
    return iter(sheets.items())


def _item_count(count: int) -> str:
    return ngettext("%(count)d item", "%(count)d items", count) % {"count": count}


def headline(report: Report) -> str:
    items, errors, warnings = len(report.items), report.summary["errors"], report.summary["warnings"]
    return ", ".join(
        [
            _item_count(items),
            ngettext("%(count)d error", "%(count)d errors", errors) % {"count": errors},
            ngettext("%(count)d warning", "%(count)d warnings", warnings) % {"count": warnings},
        ]
    )


def longest_option_sentence(report: Report) -> str:
    longest = report.summary["longest_option"]
    if not longest["items"]:
        return ""
    sentence = _(
        "The longest option is right in %(correct)d of %(items)d items that have one (%(rate)s; "
        "chance is %(chance)s)."
    )
    return sentence % (longest | {"rate": f"{longest['rate']:.0%}", "chance": f"{longest['chance']:.0%}"})


def as_text(report: Report) -> str:
    return "\n".join(map(printable, [*_findings(report), *_notes(report), *_summary(report)]))


def _findings(report: Report) -> Iterator[str]:
    for title, items in by_sheet(report):
        yield f"{title} ({_item_count(len(items))})"
        for item in items:
            for finding in item.findings:
                row = place("", "", item.row.number)
                where = f" ({name})" if (name := field_name(finding.field)) else ""
                yield f"  {row:<10} {finding.level:<8} {finding.code}{where}: {finding.message}"
        yield ""


def _notes(report: Report) -> Iterator[str]:
    if report.notes:
        yield _("Notes")
        yield from (f"  {note}" for note in report.notes)
        yield ""


def _summary(report: Report) -> Iterator[str]:
    summary = report.summary
    if keyed := sum(summary["key_positions"].values()):
        yield _("Where the right answer is")
        for letter, count in summary["key_positions"].items():
            bar = "#" * round(BAR_WIDTH * count / keyed)
            yield f"  {letter} {count:>6} {count / keyed:>5.0%}  {bar}".rstrip()
        yield ""
    if summary["codes"]:
        yield _("Findings by kind")
        yield from (f"  {count:>6}  {code}" for code, count in summary["codes"].items())
        yield ""
    if sentence := longest_option_sentence(report):
        yield sentence
    if any(summary["statements"].values()):
        yield _("Statements that are true: %(true)d. False: %(false)d.") % summary["statements"]
    if translations := sum(bool(item.original) for item in report.items):
        yield _("Items that translate another: %(count)d.") % {"count": translations}
    if across := len(summary["duplicates_across_files"]):
        yield _("Items that repeat one in another file: %(count)d.") % {"count": across}
    yield headline(report)
