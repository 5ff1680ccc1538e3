import sys
from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from annotation import files
from annotation.checks import Rules
from annotation.core.kinds import KINDS
from annotation.files.reports.text import printable
from annotation.management.reading import (
    PASSAGES,
    add_passages_argument,
    add_reading_arguments,
    reading_options,
)

TO_OUTPUT = "-"


class Command(BaseCommand):
    help = "Read and check question files. Needs no database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_reading_arguments(parser, nargs="*")
        parser.add_argument("--kind", choices=list(KINDS), help="of the items; default: as the headers show")
        parser.add_argument(
            "--options",
            type=_counts,
            metavar="N[-M]",
            help="how many options a question may have, such as 3-5",
        )
        add_passages_argument(parser)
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


def _counts(text: str) -> range:
    fewest, _dash, most = text.partition("-")
    if not (fewest + most).isdecimal() or not 2 <= int(fewest or 0) <= int(most or fewest):
        raise ArgumentTypeError(f"write {text!r} as a number from 2, or as a range such as 3-5")
    return range(int(fewest), int(most or fewest) + 1)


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
    rules = Rules(passage_in_question=bool(PASSAGES.get(options["passages"])))
    if counts := options["options"]:
        rules = replace(rules, fewest_options=counts[0], option_count=counts[-1])
        reading = replace(reading, fewest_options=counts[0])
    rows, notes, refusals = [], [], []
    for result in files.read_paths([Path(path) for path in options["paths"]], reading):
        if isinstance(result, files.Refusal):
            refusals.append(str(result))
        else:
            result.close()
            rows += result.rows
            notes += result.notes
    report = files.lint_rows(rows, rules, notes=notes)
    report.refusals = refusals
    return report
