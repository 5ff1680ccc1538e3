import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.http import Http404

from annotation import access, files
from annotation.activity.events import record_event
from annotation.files.errors import place
from annotation.files.reports.text import printable
from annotation.importing.batches import STATES
from annotation.importing.loading import Loader
from annotation.importing.placing import NoCountry
from annotation.management.base import DatabaseCommand, find_project, find_user, progress_bar, unusable
from annotation.management.reading import add_reading_arguments, reading_options
from annotation.models import Batch, BatchLine, Locale, Project, State


class Command(DatabaseCommand):
    help = "Load question files into a project."

    def add_arguments(self, parser: CommandParser) -> None:
        add_reading_arguments(parser)
        parser.add_argument("--project", required=True, help="the project's short name")
        parser.add_argument("--author", required=True, help="an annotator's or an admin's username")
        parser.add_argument(
            "--locale", help="such as IN-hi; without it, each row's country and language decide"
        )
        parser.add_argument("--state", default=State.DRAFT.value, choices=[state.value for state in STATES])
        parser.add_argument(
            "--no-defaults", action="store_true", help="take nothing from file and sheet names"
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="report what would happen, and store no item"
        )
        parser.add_argument("--json", action="store_true", help="print the three counts as JSON")

    def run(self, **options: Any) -> None:
        batch = _batch(options)
        with ExitStack() as open_files, progress_bar("Importing") as watch:
            rows = _read(batch, options, open_files)
            try:
                loader = Loader(batch, rows, lambda row: {} if options["no_defaults"] else row.defaults)
            except NoCountry as refusal:
                raise unusable(f"{printable(str(refusal))} Give it with --locale.") from refusal
            if options["dry_run"]:
                lines = loader.rehearse(watch)
            else:
                batch.save()
                record_event(
                    batch.author,
                    batch.project,
                    "import_started",
                    batch=batch.pk,
                    state=batch.state,
                    by_command=True,
                )
                loader.load(watch)
                lines = list(batch.lines.order_by("pk"))
        self.report(batch, lines, options)
        if batch.errors:
            sys.exit(1)

    def report(self, batch: Batch, lines: list[BatchLine], options: dict[str, Any]) -> None:
        details = self.stderr if options["json"] else self.stdout
        for text in (*batch.notes, *(said for line in lines for said in _told(line))):
            details.write(printable(text), style_func=str)
        if options["json"]:
            self.print_json({"created": batch.created, "skipped": batch.skipped, "errors": batch.errors})
        else:
            verb = "Would create" if options["dry_run"] else "Created"
            self.stdout.write(
                f"{verb} {batch.created} items, {batch.errors} of them as drafts with errors. "
                f"Skipped {batch.skipped} repeats."
            )


def _batch(options: dict[str, Any]) -> Batch:
    """Whoever runs commands runs the server, so any state is open to them."""
    project, author = find_project(options["project"]), find_user(options["author"])
    try:
        access.get_member(author, project.pk)
    except Http404:
        raise unusable(f"{author.username} is not a member of {project.slug}.") from None
    return Batch(
        project=project,
        created_by=author,
        author=author,
        locale=_locale(project, options["locale"]) if options["locale"] else None,
        state=options["state"],
        step=Batch.Step.IMPORT,
        files=[{"name": Path(path).name, "stored": ""} for path in options["paths"]],
    )


def _locale(project: Project, code: str) -> Locale:
    locales = {locale.code: locale for locale in project.locales.all()}
    for known, locale in locales.items():
        if known.casefold() == code.casefold().replace("_", "-"):
            return locale
    raise unusable(f"{project.slug} has no locale {code!r}. Its locales: {', '.join(locales) or 'none'}.")


def _read(batch: Batch, options: dict[str, Any], open_files: ExitStack) -> list[files.Row]:
    rows, refusals = [], []
    reading = reading_options(options, batch.project.item_kind)
    for result in files.read_paths([Path(path) for path in options["paths"]], reading):
        if isinstance(result, files.Refusal):
            refusals.append(printable(str(result)))
        else:
            rows += open_files.enter_context(result).rows
            batch.notes += result.notes
    if refusals:
        raise unusable("\n".join([*refusals, "Nothing was imported."]))
    return rows


def _told(line: BatchLine) -> list[str]:
    where = place(line.file, line.sheet, line.number)
    return [
        f"{where}: {'skipped' if line.skipped else f['level']} [{f['code']}] {f['message']}"
        + (f" ({f['about']})" if f.get("about") else "")
        for f in line.findings
    ]
