from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotation.management.base import DatabaseCommand, progress_bar, unusable
from annotation.schema import prepare_database, schema_lock
from nrityam.backup import archive, restoring
from nrityam.serving.web import only_server


class Command(DatabaseCommand):
    help = "Load a backup into a new data directory or database."
    migrates_first = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def run(self, **options: Any) -> None:
        path: Path = options["file"]
        try:
            manifest = archive.checked_manifest(path)
            restoring.schema_of(manifest)
        except archive.BadArchive as error:
            raise unusable(f"{path}: {error} Nothing was changed.") from error
        with only_server(), schema_lock(), progress_bar("Restoring") as watch:
            restoring.restore_backup(path, manifest, watch)
        prepare_database()
        if options["json"]:
            self.print_json({"created_at": manifest.created_at, "media": len(manifest.media)})
        else:
            self.stdout.write(f"Restored the backup of {manifest.created_at[:19]} UTC.")
