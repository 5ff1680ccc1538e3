from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotation.core.atomic_write import replacing
from annotation.management.base import DatabaseCommand, counted, find_project, progress_bar, unusable
from annotation.models import State
from exports.exporting import FORMATS, STATES, authorise_export, write_export
from exports.management.admins import acting_admin


class Command(DatabaseCommand):
    help = "Write a project's items to a JSONL, CSV, XLSX or ZIP file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--project", required=True, help="the project's short name")
        parser.add_argument("--output", required=True, type=Path, help="its extension sets the format")
        parser.add_argument(
            "--state", default=State.APPROVED.value, choices=list(STATES), help="default: approved"
        )
        parser.add_argument("--admin", help="who is recorded as exporting; default: the first admin")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def run(self, **options: Any) -> None:
        project = find_project(options["project"])
        output: Path = options["output"]
        format = output.suffix.lower().lstrip(".")
        if format not in FORMATS:
            raise unusable(f"{output}: end the name with one of {', '.join(f'.{name}' for name in FORMATS)}.")
        if output.is_dir():
            raise unusable(f"{output} is a folder. Name a file.")
        authorise_export(acting_admin(project, options["admin"]), project, format, options["state"])
        output.parent.mkdir(parents=True, exist_ok=True)
        # A failure leaves an older export as it was.
        with replacing(output) as partial, progress_bar("Exporting") as watch:
            counts = write_export(project, options["state"], partial, format, watch)
        if options["json"]:
            self.print_json({**counts, "output": str(output)})
            return
        self.stdout.write(f"Wrote {counted(counts['items'], 'item')} to {output}.")
        if counts["flagged"]:
            self.stdout.write(
                f"Left out: {counts['flagged']} flagged and not cleared. --state all keeps them."
            )
