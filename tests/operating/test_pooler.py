"""Behind PgBouncer in transaction mode, where no two transactions need meet the same session."""

import os
import subprocess
from contextlib import ExitStack

import pytest

from tests.faults.servers import PgBouncer
from tests.operating.facts import facts_of
from tests.operating.keeping import KEPT
from tests.world import question

pytestmark = pytest.mark.skipif(
    not os.environ.get("DATABASE_URL"), reason="it needs PostgreSQL: see .ci/with-servers"
)


def open_connections(pooler, count):
    with ExitStack() as held:
        for _ in range(count):
            held.enter_context(pooler.connect()).execute("BEGIN")


def test_upgrades_a_restore_pages_and_reviews_work(installation):
    with PgBouncer(installation.env["DATABASE_URL"], pool_size=5) as pooler:
        installation.env["DATABASE_URL"] = pooler.url
        open_connections(pooler, 5)
        command = [*installation.command, "upgrade"]
        both = [subprocess.Popen(command, env=installation.env, stdout=subprocess.PIPE) for _ in range(2)]
        assert sum(b"up to date" in each.communicate(timeout=180)[0] for each in both) == 1
        with pooler.connect() as connection:
            here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
            locks = connection.execute(f"SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND {here}")
            assert not locks.fetchall()

        installation.run("restore", KEPT / "0.1.0/backup.zip")
        facts = facts_of(installation, "--use")
        assert (facts["faults"], facts["failed_pages"]) == ([], [])

        installation.demo("--empty")
        installation.serve("--no-worker")
        # More than the five runs after which the driver could prepare a statement.
        for number in range(8):
            item = installation.call("in-annotator-1", "projects/demo/items/", question(number))
            installation.call("in-annotator-1", f"items/{item['id']}/submit/", {})
            claim = installation.call("in-validator", "projects/demo/claims/", {})
            installation.call("in-validator", f"claims/{claim['id']}/answer/", {"choice": 0})
            verdict = {"decision": "approve", "note": "A test."}
            installation.call("in-validator", f"claims/{claim['id']}/verdict/", verdict)


def test_a_pool_of_one_is_named_as_the_cause(installation):
    with PgBouncer(installation.env["DATABASE_URL"], pool_size=1) as pooler:
        installation.env["DATABASE_URL"] = pooler.url
        assert "Raise its pool size" in installation.run("upgrade", expect=2).stderr
