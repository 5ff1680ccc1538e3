from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from annotation.management.base import DatabaseCommand, counted, find_project
from evaluation.external.files import logs_in
from evaluation.external.importing import Coverage, check_answers, store_answers
from evaluation.management.options import find_release
from exports.management.admins import acting_admin


class Command(DatabaseCommand):
    help = "Store a model's answers that were made elsewhere, as an external run of a release."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("files", nargs="+", type=Path, metavar="FILE", help="JSONL, CSV, or lm-eval's or Inspect's logs")
        add("--project", required=True, help="the project's short name")
        add("--release", required=True, metavar="NAME")
        add(
            "--label",
            default="",
            metavar="NAME",
            help="the model's name in results; default: as the files say",
        )
        add("--dry-run", action="store_true", help="only report what the files hold")
        add("--admin", help="who is recorded as importing them; default: the first admin")
        add(
            "--json", action="store_true", help="print the counts of runs, stored answers and unmatched lines"
        )

    def run(self, **options: Any) -> None:
        project = find_project(options["project"])
        actor, release = acting_admin(project, options["admin"]), find_release(project, options["release"])
        paths = [
            path for given in options["files"] for path in (logs_in(given) if given.is_dir() else [given])
        ]
        checked = check_answers(
            actor, release, [(path, str(path)) for path in paths], options["label"].strip()
        )
        report = checked.report
        for line in (*map(_describe, report.models), *report.notes, *report.examples):
            self.stderr.write(line, style_func=str)
        if not options["dry_run"]:
            store_answers(actor, checked)
        if options["json"]:
            self.print_json(report.counts)
        else:
            self.stdout.write(
                "Runs: {runs}. Answers stored: {stored}. Unmatched: {unmatched}.".format(**report.counts)
            )
        if report.unmatched:
            raise CommandError(f"Lines that name no question of {release}: {report.unmatched}.", returncode=1)


def _describe(each: Coverage) -> str:
    parts = [f"{each.model}: {each.answered} of {counted(each.questions, 'question')} answered"]
    parts += [f"{each.languages[0]} only"] if len(each.languages) == 1 else []
    parts += [f"{each.split} split only"] if each.split else []
    parts += [f"{each.missing} missing, which count as wrong"] if each.missing else []
    parts += [f"{each.unparsed} unparsed"] if each.unparsed else []
    if each.repeats:
        differing = counted(each.conflicts, "differs", "differ")
        parts.append(f"{counted(each.repeats, 'repeat')} left out, of which {differing}")
    parts += ["stored before"] if each.stored_before else []
    return f"{'; '.join(parts)}. {each.doubt}".strip()
