from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from annotation.management.base import DatabaseCommand, progress_bar, unusable
from annotation.schema import is_empty, prepare_database
from nrityam.backup.saving import save_backup


class Command(DatabaseCommand):
    help = "Write the database and the media to one archive, while people keep working."
    # A backup that is taken for safety before an upgrade must not do the upgrade.
    migrates_first = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def run(self, **options: Any) -> None:
        path: Path = options["file"]
        if path.is_dir():
            raise unusable(f"{path} is a folder. Name a file.")
        if path.resolve().is_relative_to(settings.MEDIA_ROOT) or _is_own_file(path):
            raise unusable(f"{path} is part of what is backed up. Name another place.")
        path.parent.mkdir(parents=True, exist_ok=True)
        if is_empty():
            prepare_database()
        with progress_bar("Backing up") as watch:
            manifest, damaged = save_backup(path, watch)
        if options["json"]:
            size, media = path.stat().st_size, len(manifest.media)
            self.print_json({"file": str(path), "bytes": size, "media": media, "damaged": sorted(damaged)})
        else:
            self.stdout.write(f"Wrote the database and {len(manifest.media)} media files to {path}.")
        if damaged:
            raise CommandError(
                f"Files that are missing or changed in storage, and so in this backup: {len(damaged)}. "
                "Keep the older backups. `nrityam verify` names the files.",
                returncode=1,
            )


def _is_own_file(path: Path) -> bool:
    return path.resolve().parent == settings.DATA_DIR and path.name.startswith(
        ("nrityam.sqlite3", "secret-key")
    )
