from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from annotation.management.base import DatabaseCommand, progress_bar, unusable
from annotation.management.migrating import database_name, has_accounts
from exports.formats import manifest
from exports.verifying import CHECKS, run_checks


class Command(DatabaseCommand):
    help = "Check a release folder or, without one, the invariants of the live data."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", nargs="?", type=Path, metavar="DIR")
        parser.add_argument(
            "--check", action="append", choices=list(CHECKS), help="only this check of the live data"
        )
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        """Whoever has downloaded a release has no data directory, and must not be given one."""
        if not options["folder"]:
            super().handle(*args, **options)
        elif options["check"]:
            raise unusable("--check is for the live data. Leave out the folder.")
        else:
            self._verify_folder(options["folder"], options["json"])

    def run(self, **options: Any) -> None:
        if not has_accounts():
            self.stderr.write(f"There is nothing to check: {database_name()} has no accounts.")
        with progress_bar("Checking") as watch:
            outcomes = run_checks(options["check"] or list(CHECKS), watch)
        failed = [outcome.name for outcome in outcomes if outcome.faults]
        if options["json"]:
            self.print_json({"ok": not failed, "checks": [outcome._asdict() for outcome in outcomes]})
        else:
            for name, rule, count, examples in outcomes:
                self.stdout.write(f"{'FAIL' if count else 'ok':<6}{name:<18}{rule}")
                more = [f"and {count - len(examples)} more"] if count > len(examples) else []
                for line in [*examples, *more]:
                    self.stdout.write(f"        {line}")
        if failed:
            raise CommandError(f"These checks failed: {', '.join(failed)}.", returncode=1)

    def _verify_folder(self, folder: Path, as_json: bool) -> None:
        try:
            with progress_bar("Checking") as watch:
                faults = manifest.check(folder, watch)
            document = manifest.read(folder) or {}
        except manifest.NotARelease as error:
            raise unusable(str(error)) from error
        except OSError as error:
            raise unusable(f"{error.filename}: {error.strerror}.") from error
        if as_json:
            about = {name: document.get(name) for name in ("name", "items", "sha256")}
            self.print_json({"ok": not faults, **about, "faults": [fault._asdict() for fault in faults]})
        elif faults:
            for file, problem in faults:
                self.stdout.write(f"{problem}: {file if file.isprintable() else ascii(file)}")
        else:
            self.stdout.write(f"All {len(document['files'])} files match the manifest.")
            self.stdout.write(f"Content hash: {document.get('sha256')}")
        if faults:
            raise CommandError(f"{folder} is not as it was released.", returncode=1)
