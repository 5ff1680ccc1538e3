"""Restoring a backup into an unused database, whichever database and version made it."""

import io
import os
import zipfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from django.apps.registry import Apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import DataError, IntegrityError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from annotation.core.atomic_write import write_whole
from annotation.core.errors import Conflict
from annotation.core.threads import in_background, shared_zip
from annotation.jobs.running import Watcher
from annotation.management.migrating import create_schema, has_accounts, refuse_newer
from nrityam.backup import archive, tables
from nrityam.storage.bucket_owner import claim_folder

BUFFER = 2**20


class Backup(NamedTuple):
    path: Path
    manifest: archive.Manifest
    migrations: list[tuple[str, str]]
    # The models as they were when it was made.
    registry: Apps


def checked_backup(path: Path) -> Backup:
    """Touches neither the database nor the data directory. Raises BadArchive."""
    manifest, loader = archive.checked_manifest(path), MigrationLoader(None)
    migrations = [(app, name) for app, name in manifest.migrations]
    if any(migration not in loader.graph.nodes for migration in migrations):
        raise archive.BadArchive("It was made by a newer version of NRITYAM. Upgrade first.")
    registry = loader.project_state(migrations).apps
    columns = {tables.label(model): tables.column_names(model) for model in tables.kept_models(registry)}
    for label in sorted({*columns, *manifest.tables}):
        if sorted(columns.get(label, [])) != sorted(manifest.tables.get(label, [])):
            raise archive.BadArchive(f"Its table {label} does not fit the schema that it names.")
    return Backup(path, manifest, migrations, registry)


def restore_backup(backup: Backup, watch: Watcher, *, take_over: bool = False) -> None:
    """The schema is left as it was when the backup was made: the caller migrates it forwards."""
    _require_unused()
    if not take_over:
        claim_folder()
    _migrate_to(backup)
    claim_folder(take_over=take_over)
    with backup.path.open("rb") as file, shared_zip(file) as zipped:
        write_whole(settings.DATA_DIR / "secret-key", [zipped.read(archive.SECRET_KEY)], private=True)
        for name in (name for name in backup.manifest.sha256 if name.startswith(archive.LOCALE)):
            (settings.DATA_DIR / archive.LOCALE).mkdir(exist_ok=True)
            write_whole(settings.DATA_DIR / archive.LOCALE / Path(name).name, [zipped.read(name)])
        media = archive.largest_first(zipped, backup.manifest.media)
        with in_background(partial(_restore_file, zipped), media, watch) as wait_for_files:
            if not isinstance(default_storage, FileSystemStorage):
                # A bucket asks the database whose it is, and a pooler may have no connection to spare.
                wait_for_files()
            # Rows are committed last, all at once: if this is cut short, the database is still unused.
            _load_tables(backup, zipped, before_commit=wait_for_files)


def key_is_overridden() -> bool:
    """Whether the environment hides the key that was just restored."""
    given = os.environ.get("NRITYAM_SECRET_KEY")
    return bool(given) and given != (settings.DATA_DIR / "secret-key").read_text()


def _require_unused() -> None:
    if has_accounts():
        raise Conflict(
            "This database is in use: it has accounts. Restore into a new data directory or database."
        )
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        # A pooler gives a process id of its own, and keeps connections open when their clients have left.
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() "
            "AND application_name = current_setting('application_name') AND backend_type = 'client backend' "
            "AND pg_backend_pid() = %s",
            [connection.connection.info.backend_pid],
        )
        if cursor.fetchone():
            raise Conflict("This database is in use: stop the servers and workers that are connected to it.")


def _migrate_to(backup: Backup) -> None:
    executor = MigrationExecutor(connection)
    refuse_newer(executor.loader)
    if not executor.loader.applied_migrations:
        create_schema(executor, backup.migrations, backup.registry)
        return
    for target in backup.migrations:
        # One at a time, because an unused database may be ahead in one app and behind in another.
        if executor.migration_plan([target]):
            executor.migrate([target])
            executor = MigrationExecutor(connection)


def _restore_file(zipped: zipfile.ZipFile, name: str) -> None:
    # A bucket asks the database whose it is, and this thread's connection would stay open.
    with closing(connection), zipped.open(name) as member:
        file = File(member)
        file.DEFAULT_CHUNK_SIZE = BUFFER
        default_storage.save(name.removeprefix(archive.MEDIA), file)


def _load_tables(backup: Backup, zipped: zipfile.ZipFile, before_commit: Callable[[], None]) -> None:
    try:
        with tables.loading(backup.registry, before_commit):
            for label, names in backup.manifest.tables.items():
                # A ZIP's member finds the ends of its lines in Python.
                with io.BufferedReader(zipped.open(archive.table_member(label)), BUFFER) as lines:  # type: ignore[type-var]
                    tables.load_rows(backup.registry.get_model(label), names, lines)
    except (DataError, IntegrityError, ValidationError, ValueError) as error:
        raise Conflict(f"The database refused a row of the backup, so it took none: {error}") from error
