"""Bringing the database up to this version: once, whoever else starts, and with a way back."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from annotation.errors import Conflict
from annotation.models import User

COPIES = "before-upgrade"
ADVISORY_LOCK = int.from_bytes(b"nrityam")


@contextmanager
def schema_lock() -> Iterator[None]:
    """Make the data directory, and hold the lock under which the schema changes."""
    settings.DATA_DIR.mkdir(parents=True, exist_ok=True, mode=0o700)
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    # Processes on several machines share nothing but the database.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def has_accounts() -> bool:
    """Under any version's schema, and without making a database where there is none."""
    if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
        return False
    return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()


def database_name() -> str:
    name = connection.settings_dict["NAME"]
    return str(name) if connection.vendor == "sqlite" else f"the PostgreSQL database {name}"


def prepare_database() -> int:
    """Returns how many migrations it applied."""
    with schema_lock():
        executor = MigrationExecutor(connection)
        refuse_newer(executor.loader)
        plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
        if plan:
            if connection.vendor == "sqlite" and (applied := executor.loader.applied_migrations):
                _keep_copy(settings.DATA_DIR / COPIES / f"schema-{len(applied)}.sqlite3")
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    return len(plan)


def refuse_newer(loader: MigrationLoader) -> None:
    """Older code would write rows that lack the newer columns, and back up only the tables that it knows."""
    known = {
        *loader.disk_migrations,
        *(old for new in loader.disk_migrations.values() for old in new.replaces),
    }
    if unknown := sorted(
        key for key in loader.applied_migrations if key[0] in loader.migrated_apps and key not in known
    ):
        raise Conflict(
            f"A newer version of NRITYAM has migrated this database ({'.'.join(unknown[-1])}). "
            "Run that version, or restore a backup from before the upgrade."
        )


def _keep_copy(path: Path) -> None:
    """Named for its schema, so that a failed upgrade that is tried again cannot replace the good copy."""
    path.parent.mkdir(exist_ok=True, mode=0o700)
    partial = path.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    try:
        partial.touch(0o600)
        # Not a file copy, which would miss what is still in the write-ahead log.
        with closing(sqlite3.connect(partial)) as copy:
            connection.connection.backup(copy)
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    except sqlite3.Error as error:
        raise Conflict(
            f"The database was not migrated, because {path} cannot be written: {error}."
        ) from error
    finally:
        partial.unlink(missing_ok=True)
