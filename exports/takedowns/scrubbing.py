"""Erased text stays in SQLite's free pages, in its write-ahead log and in the copies made before upgrades."""

import sqlite3
from contextlib import closing

from django.conf import settings
from django.db import connection

from annotation.jobs.running import Attempt, Postponed
from annotation.management.migrating import COPIES

RETRY_SECONDS = 10


def scrub_database(attempt: Attempt) -> None:
    """Call outside any transaction."""
    # They have older schemas, so nothing can be erased within them.
    for copy in (settings.DATA_DIR / COPIES).glob("schema-*"):
        copy.unlink(missing_ok=True)
    if connection.vendor != "sqlite":
        return
    if not attempt.job.result.get("vacuumed"):
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
        attempt.write(result={"vacuumed": True})
    # Writers wait for as long as this waits for a reader, such as a backup. So it gives up soon.
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=1)) as impatient:
        busy = impatient.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    if busy:
        raise Postponed(RETRY_SECONDS)
