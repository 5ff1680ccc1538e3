from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from annotation.management.base import DatabaseCommand, progress_bar, unusable
from annotation.management.migrating import database_name, has_accounts
from nrityam.backup.saving import save_backup


class Command(DatabaseCommand):
    help = "Write the database and the media to one archive, while people keep working."
    # A backup is also taken just before an upgrade.
    needs_current_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def run(self, **options: Any) -> None:
        path: Path = options["file"]
        if path.is_dir():
            raise unusable(f"{path} is a folder. Name a file.")
        if path.resolve().is_relative_to(settings.MEDIA_ROOT) or _is_own_file(path):
            raise unusable(f"{path} is part of what is backed up. Name another place.")
        # A scheduled backup that lacks the server's variables must not report success every night.
        if not has_accounts():
            raise unusable(
                f"There is nothing to back up: {database_name()} has no accounts. "
                "Set NRITYAM_DATA_DIR and DATABASE_URL as they are for the server."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        with progress_bar("Backing up") as watch:
            manifest, damaged = save_backup(path, watch)
        if options["json"]:
            size, media = path.stat().st_size, len(manifest.media)
            self.print_json({"file": str(path), "bytes": size, "media": media, "damaged": sorted(damaged)})
        else:
            self.stdout.write(f"Wrote {database_name()} and {len(manifest.media)} media files to {path}.")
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
