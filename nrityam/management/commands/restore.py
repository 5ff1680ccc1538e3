from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotation.management.base import DatabaseCommand, progress_bar, unusable
from annotation.management.migrating import prepare_database, schema_lock
from nrityam.backup import archive, restoring
from nrityam.serving.web import only_server

OTHER_KEY = (
    "NRITYAM_SECRET_KEY is not the backup's key, so other items will be picked for second reviews and gold. "
    "To keep the picks, set it to the content of secret-key in the archive."
)


class Command(DatabaseCommand):
    help = "Load a backup into a new data directory or database."
    needs_current_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--check", action="store_true", help="only check that the archive is whole")
        parser.add_argument(
            "--take-over",
            action="store_true",
            help="take the bucket's folder from the old installation",
        )
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def run(self, **options: Any) -> None:
        path: Path = options["file"]
        try:
            backup = restoring.checked_backup(path)
        except archive.BadArchive as error:
            raise unusable(f"{path}: {error} Nothing was changed.") from error
        manifest = backup.manifest
        if options["check"]:
            self._report(manifest, "The backup of {} UTC is whole. Nothing was changed.", options["json"])
            return
        with only_server(), schema_lock(), progress_bar("Restoring") as watch:
            restoring.restore_backup(backup, watch, take_over=options["take_over"])
        prepare_database()
        if restoring.key_is_overridden():
            self.stderr.write(OTHER_KEY)
        self._report(manifest, "Restored the backup of {} UTC.", options["json"])

    def _report(self, manifest: archive.Manifest, sentence: str, as_json: bool) -> None:
        if as_json:
            self.print_json({"created_at": manifest.created_at, "media": len(manifest.media)})
        else:
            self.stdout.write(sentence.format(str(manifest.created_at)[:19]))
