"""Holding a process at one chosen write, so that a fault lands there however slow the machine is.

A trigger makes the write wait for a lock that the test holds. The product knows nothing of it.
"""

import itertools

from tests.installation import wait_for

_NUMBERS = itertools.count(7_000_001)
_FUNCTION = """
    CREATE OR REPLACE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN PERFORM pg_advisory_xact_lock_shared(TG_ARGV[0]::bigint); RETURN NULL; END $$
"""
_WAITING = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objid = %s AND NOT granted"


class Gates:
    """They all open when the `with` block ends, or when the database crashes."""

    def __init__(self, postgres):
        self.postgres = postgres

    def __enter__(self):
        self.connection = self.postgres.connect()
        self.connection.execute(_FUNCTION)
        return self

    def __exit__(self, *exception):
        self.connection.close()

    def shut(self, write, when="true", at_commit=False):
        """`write` is like "INSERT ON review_work". Shut every gate before anything waits at one."""
        number = next(_NUMBERS)
        self.connection.execute("SELECT pg_advisory_lock(%s)", [number])
        self.connection.execute(
            f"CREATE CONSTRAINT TRIGGER gate_{number} AFTER {write} {'INITIALLY DEFERRED' * at_commit} "
            f"FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION wait_at_gate({number})"
        )
        return number

    def reached(self, gate, by=1):
        wait_for(lambda: len(self.connection.execute(_WAITING, [gate]).fetchall()) >= by)
