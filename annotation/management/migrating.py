"""Bringing the database up to this version: once, whoever else starts, and with a way back."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from annotation.core.atomic_write import PARTIAL, replacing
from annotation.core.errors import Conflict
from annotation.models import User

COPIES = "before-upgrade"
ADVISORY_LOCK = int.from_bytes(b"NRITYAM")
POOL_WAIT_SECONDS = 10


@contextmanager
def schema_lock() -> Iterator[None]:
    """Make the data directory, and hold the lock under which the schema changes."""
    settings.DATA_DIR.mkdir(parents=True, exist_ok=True, mode=0o700)
    # On PostgreSQL, processes on several machines share nothing but the database.
    with FileLock(settings.DATA_DIR / "migrate.lock") if connection.vendor == "sqlite" else _advisory_lock():
        yield


@contextmanager
def _advisory_lock() -> Iterator[None]:
    """Held by a transaction on a second connection: a pooler would pass a session's lock on to a stranger."""
    with closing(connection.copy()) as holder:
        holder.set_autocommit(False)
        with holder.cursor() as cursor:
            while not _try_lock(cursor):
                # Whoever waits must not use up a pool.
                holder.rollback()
                time.sleep(0.2)
            _require_room_in_pool(cursor)
        yield
        holder.rollback()


def _try_lock(cursor: Any) -> bool:
    # So that a restore does not take this connection for a server's.
    cursor.execute("SET LOCAL application_name = 'nrityam schema lock'")
    cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [ADVISORY_LOCK])
    return bool(cursor.fetchone()[0])


def _require_room_in_pool(holder: Any) -> None:
    """If the lock has a pool's only connection, PostgreSQL ends it, and our waiting query goes on."""
    holder.execute("SET LOCAL idle_in_transaction_session_timeout = %s", [POOL_WAIT_SECONDS * 1000])
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    try:
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
    except DatabaseError as error:
        raise Conflict(
            "Migrating needs two connections at once, and the connection pooler gave only one. "
            "Raise its pool size, or point DATABASE_URL straight at PostgreSQL."
        ) from error


def _can_connect() -> bool:
    """Connecting to a SQLite file that is not there would create it."""
    return connection.vendor != "sqlite" or Path(connection.settings_dict["NAME"]).exists()


def has_accounts() -> bool:
    """Under any version's schema, and without making a database where there is none."""
    return (
        _can_connect()
        and User._meta.db_table in connection.introspection.table_names()
        and User.objects.exists()
    )


def database_id() -> str:
    """The microsecond of its first migration, or "" if it has had none. A restored backup gets a new one."""
    applied = MigrationRecorder(connection).applied_migrations() if _can_connect() else {}
    return min(row.applied for row in applied.values()).isoformat() if applied else ""


def database_name() -> str:
    name = connection.settings_dict["NAME"]
    return str(name) if connection.vendor == "sqlite" else f"the PostgreSQL database {name}"


def require_database() -> None:
    if not database_id():
        raise Conflict(
            f"There is no NRITYAM data in {database_name()}. Set NRITYAM_DATA_DIR and DATABASE_URL as they "
            "are for the server or, to start a new installation there, run `nrityam upgrade`."
        )


def require_current_database() -> None:
    """For every command that must neither create a database nor migrate one under a running server."""
    require_database()
    if _pending(MigrationExecutor(connection)):
        raise Conflict(
            f"An older version of NRITYAM wrote {database_name()}. "
            "Take a backup, stop its servers and workers, and run `nrityam upgrade`."
        )


def prepare_database() -> int:
    """Create or migrate it. Returns how many migrations it applied."""
    with schema_lock():
        executor = MigrationExecutor(connection)
        count, applied = _pending(executor), executor.loader.applied_migrations
        if not applied:
            create_schema(executor, executor.loader.graph.leaf_nodes(), executor.loader.project_state().apps)
        elif count:
            if connection.vendor == "sqlite":
                _keep_copy(settings.DATA_DIR / COPIES / f"schema-{len(applied)}.sqlite3")
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    return count


def create_schema(executor: MigrationExecutor, migrations: list[tuple[str, str]], registry: Apps) -> None:
    """An empty database's tables, straight from the models. Running each migration takes many seconds."""
    plan = executor.migration_plan(migrations, clean_start=True)
    executor.recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in registry.get_models():
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        for migration, _backwards in plan:
            executor.recorder.record_applied(migration.app_label, migration.name)


def _pending(executor: MigrationExecutor) -> int:
    refuse_newer(executor.loader)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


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
    # An upgrade that was killed here left most of a database.
    for leftover in path.parent.glob(f"*{PARTIAL}"):
        leftover.unlink()
    try:
        # Not a file copy, which would miss what is still in the write-ahead log.
        with replacing(path, private=True) as partial, closing(sqlite3.connect(partial)) as copy:
            connection.connection.backup(copy)
    except sqlite3.Error as error:
        raise Conflict(
            f"The database was not migrated, because {path} cannot be written: {error}."
        ) from error
