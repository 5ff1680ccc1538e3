import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.http import Http404

from annotation import access, files
from annotation.activity.events import record_event
from annotation.checks import Finding
from annotation.files.errors import place
from annotation.files.reports.text import field_name, printable
from annotation.importing import passages
from annotation.importing.batches import STATES, for_project
from annotation.importing.loading import Loader, open_loader
from annotation.importing.placing import NoCountry
from annotation.importing.updating import Updater
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.corrections import Effect
from annotation.jobs.running import Watcher
from annotation.management.base import (
    DatabaseCommand,
    counted,
    find_project,
    find_user,
    progress_bar,
    unusable,
)
from annotation.management.reading import (
    PASSAGES,
    add_passages_argument,
    add_reading_arguments,
    reading_options,
)
from annotation.models import Batch, BatchLine, Locale, Project, State, Verb
from annotation.projects.locales import locale_with_code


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
        parser.add_argument(
            "--update", action="store_true", help="change the stored items that the rows name by their ids"
        )
        parser.add_argument(
            "--translations", action="store_true", help="each row translates the stored item with its id"
        )
        add_passages_argument(parser)
        parser.add_argument("--reason", default="", help="of an update; it is kept in each item's history")
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def run(self, **options: Any) -> None:
        batch = _batch(options)
        readings = _asking_of_passages(batch, _readings(batch, options))
        try:
            with (
                progress_bar("Importing") as watch,
                open_loader(
                    batch, readings, lambda row: {} if options["no_defaults"] else row.defaults
                ) as loader,
            ):
                lines = loader.rehearse(watch) if options["dry_run"] else _load(loader, watch)
        except NoCountry as refusal:
            raise unusable(f"{printable(str(refusal))} Give it with --locale.") from refusal
        self.report(loader, lines, options)
        if batch.errors:
            sys.exit(1)

    def report(self, loader: Loader | Updater, lines: list[BatchLine], options: dict[str, Any]) -> None:
        batch = loader.batch
        details = self.stderr if options["json"] else self.stdout
        for text in (*batch.notes, *(said for line in lines for said in _told(line))):
            details.write(printable(text), style_func=str)
        if options["json"]:
            self.print_json(loader.counts)
        elif batch.is_update:
            verb = "Would update" if options["dry_run"] else "Updated"
            again = sum(line.effect == Effect.REVIEWED_AGAIN for line in lines)
            self.stdout.write(
                f"{verb} {counted(batch.updated, 'item')}, "
                f"of which {counted(again, 'goes', 'go')} back to review. "
                f"Rows unchanged: {batch.skipped}. Rows not applied: {batch.errors}."
            )
        else:
            if batch.skipped and loader.rows[0].record.fingerprint:
                self.stdout.write("This file is an export. To apply its edits to the items, give --update.")
            verb = "Would create" if options["dry_run"] else "Created"
            unmatched = sum(line.skipped and line.has_errors for line in lines)
            self.stdout.write(
                f"{verb} {counted(batch.created, 'item')}, "
                f"{batch.errors - unmatched} of them as drafts with errors. "
                f"Skipped {counted(batch.skipped - unmatched, 'repeat')}."
                + (f" Translations that match no item: {unmatched}." if unmatched else "")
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
        options={
            "update": options["update"],
            "translations": options["translations"],
            passages.OPTION: PASSAGES.get(options["passages"]),
            "reason": clean_text("reason", options["reason"], MAX_NOTE),
        },
        files=[{"name": Path(path).name, "stored": ""} for path in options["paths"]],
    )


def _locale(project: Project, code: str) -> Locale:
    if locale := locale_with_code(project.locales.all(), code):
        return locale
    known = ", ".join(locale.code for locale in project.locales.all())
    raise unusable(f"{project.slug} has no locale {code!r}. Its locales: {known or 'none'}.")


def _readings(batch: Batch, options: dict[str, Any]) -> Iterator[files.Reading]:
    """Every file is tried, so that one run names all that cannot be used."""
    refusals = []
    reading = for_project(reading_options(options, None), batch)
    for result in files.read_paths([Path(path) for path in options["paths"]], reading):
        if isinstance(result, files.Refusal):
            refusals.append(printable(str(result)))
        else:
            yield result
    if refusals:
        raise unusable("\n".join([*refusals, "Nothing was imported."]))


def _asking_of_passages(batch: Batch, readings: Iterator[files.Reading]) -> Iterator[files.Reading]:
    """A script cannot be asked. It is told what was assumed."""
    for reading in readings:
        if (
            sys.stdin.isatty()
            and passages.is_open(batch, reading.rows)
            and not passages.is_settled(batch.project)
        ):
            sys.stderr.write("Are the passages part of their questions, as in a reading test? [y/n] ")
            if (answer := input().strip().lower()[:1]) not in ("y", "n"):
                raise unusable("Answer y or n, or give --passages. Nothing was imported.")
            batch.options[passages.OPTION] = answer == "y"
        yield reading
    passages.check_answer(access.get_member(batch.author, batch.project_id), batch)


def _load(loader: Loader | Updater, watch: Watcher) -> list[BatchLine]:
    batch = loader.batch
    passages.adopt_answer(access.get_member(batch.author, batch.project_id), batch)
    batch.save()
    record_event(
        batch.author, batch.project, Verb.IMPORT_STARTED, batch=batch.pk, state=batch.state, by_command=True
    )
    loader.load(watch)
    return list(batch.lines.select_related("item").order_by("pk"))


def _told(line: BatchLine) -> list[str]:
    where = place(line.file, line.sheet, line.number)
    if line.effect:
        cells = (f"{each['field']}: “{each['old']}” → “{each['new']}”" for each in line.changes)
        named = f" {line.item.public_id}" if line.item else ""
        return [f"{where}: {line.effect}{named}: {said}" for said in (line.refusal, *cells) if said]
    return [
        f"{where}: {'skipped' if line.skipped else finding.level} [{finding.code}] {finding.message}"
        + (f" ({about})" if (about := field_name(finding.field)) else "")
        for finding in map(Finding.from_stored, line.findings)
    ]
