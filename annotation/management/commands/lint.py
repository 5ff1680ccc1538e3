import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from annotation import files
from annotation.core.kinds import KINDS
from annotation.files.reports.text import printable
from annotation.management.reading import add_reading_arguments, reading_options

TO_OUTPUT = "-"


class Command(BaseCommand):
    help = "Read and check question files. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_reading_arguments(parser, nargs="*")
        parser.add_argument("--kind", choices=list(KINDS), help="of the items; default: as the headers show")
        parser.add_argument("--json", action="store_true", help="print one JSON document")
        parser.add_argument(
            "--html",
            nargs="?",
            const=TO_OUTPUT,
            metavar="PAGE",
            help="print a web page, or write it to PAGE.html",
        )
        parser.add_argument(
            "--xlsx", type=Path, metavar="WORKBOOK", help="also write the findings to a new workbook"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        _settle(options)
        report = _lint(options)
        if report.items:
            self._show(report, options)
        if report.refusals:
            raise CommandError("\n".join(map(printable, report.refusals)), returncode=2)
        if report.has_errors:
            sys.exit(1)

    def _show(self, report: files.Report, options: dict[str, Any]) -> None:
        page = options["html"]
        try:
            if page and page != TO_OUTPUT:
                Path(page).write_text(files.as_html(report), encoding="utf-8")
            if options["xlsx"]:
                with options["xlsx"].open("xb") as stream:
                    files.write_findings(report, stream)
        except OSError as error:
            raise CommandError(
                f"{error.filename} cannot be written: {error.strerror}.", returncode=2
            ) from error
        render = files.as_json if options["json"] else files.as_html if page == TO_OUTPUT else files.as_text
        self.stdout.write(render(report))


def _settle(options: dict[str, Any]) -> None:
    # In "--html a.csv", a.csv is a file to read and must not be written over.
    if options["html"] not in (None, TO_OUTPUT) and not options["html"].lower().endswith((".html", ".htm")):
        options["paths"], options["html"] = [options["html"], *options["paths"]], TO_OUTPUT
    if not options["paths"]:
        raise CommandError("Name at least one file or folder.", returncode=2)
    if options["json"] and options["html"] == TO_OUTPUT:
        raise CommandError("--json and --html both print. Give --html a file to write.", returncode=2)


def _lint(options: dict[str, Any]) -> files.Report:
    reading = reading_options(options, KINDS.get(options["kind"]))
    rows, notes, refusals = [], [], []
    for result in files.read_paths([Path(path) for path in options["paths"]], reading):
        if isinstance(result, files.Refusal):
            refusals.append(str(result))
        else:
            result.close()
            rows += result.rows
            notes += result.notes
    report = files.lint_rows(rows, notes=notes)
    report.refusals = refusals
    return report
