"""What each released version wrote must open whole under this one. keeping.py makes the folders."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from django.core.management import call_command

from tests.commands.test_backup import media, tables
from tests.installation import Installation
from tests.operating.facts import facts_of
from tests.operating.keeping import KEPT

VERSIONS = sorted(path.parent for path in KEPT.glob("*/facts.json"))
each_version = pytest.mark.parametrize("kept", VERSIONS, ids=lambda path: path.name)
# The next three are of the upgrade from this version.
FIRST = VERSIONS[0]
# Columns that a migration puts into a new form. Each of those migrations has its own test.
REWRITTEN = {
    "annotation.draft": ["alignment", "search", "findings", "file_findings"],
    "annotation.batchline": ["findings"],
}
# An upgrade makes these rows again from the text, which the facts check.
INDEX = "annotation.duplicatekey"
# An upgrade queues a job to finish each takedown.
JOBS = "annotation.job"


def on_sqlite(folder):
    installation = Installation(folder)
    for name in ("DATABASE_URL", "REDIS_URL"):
        installation.env.pop(name, None)
    return installation


def opened(kept, folder):
    return on_sqlite(shutil.copytree(kept / "data", folder))


def cut_to(now, then):
    """A later version may add tables, columns and fields."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: cut_to(now[name], value) for name, value in then.items() if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(cut_to, now, then))
    return now


def assert_whole(facts, kept):
    expected = json.loads((kept / "facts.json").read_text())
    assert all(expected[subject] for subject in ("items", "images", "balances", "releases"))
    if kept == FIRST:
        del expected["rows"][INDEX]
        expected["rows"][JOBS] += expected["rows"]["exports.takedown"]
    assert cut_to(facts, expected) == expected


def query(path, script):
    with closing(sqlite3.connect(path)) as database, database:
        return [database.execute(statement).fetchall() for statement in script.split(";")][-1]


@each_version
def test_a_kept_data_directory_opens_whole_and_work_goes_on(kept, tmp_path):
    facts = facts_of(opened(kept, tmp_path / "data"), "--use")
    assert_whole(facts, kept)
    assert facts["failed_pages"] == []


@each_version
def test_a_kept_backup_restores_whole_and_moves_back_to_sqlite(kept, installation, tmp_path):
    """With DATABASE_URL, this is the way from SQLite to PostgreSQL and back."""
    there, back = tmp_path / "there.zip", tmp_path / "back.zip"
    installation.run("restore", kept / "backup.zip")
    installation.run("backup", there)
    assert media(there) == media(kept / "backup.zip")
    lasting, restored = tables(kept / "backup.zip"), tables(there)
    if kept == FIRST:
        lasting = {
            table: [{name: row[name] for name in row if name not in REWRITTEN.get(table, ())} for row in rows]
            for table, rows in lasting.items()
            if table != INDEX
        }
        restored[JOBS] = restored[JOBS][: len(lasting[JOBS])]
    assert cut_to(restored, lasting) == lasting
    facts = facts_of(installation, "--use")
    assert_whole(facts, kept)
    assert facts["failed_pages"] == []
    if installation.database:
        returned = on_sqlite(tmp_path / "back")
        returned.run("restore", there)
        returned.run("backup", back)
        assert tables(back) == tables(there)
        assert_whole(facts_of(returned), kept)


@each_version
def test_a_kept_release_still_verifies(kept, capsys):
    call_command("verify", kept / "release", json=True)
    content = json.loads((kept / "facts.json").read_text())["releases"]["dance v1"]["content"]
    assert json.loads(capsys.readouterr().out)["sha256"] == content


def test_serve_copies_a_database_before_migrating_it_and_backup_leaves_it_alone(tmp_path):
    older = opened(VERSIONS[-1], tmp_path / "data")
    live, sessions = (
        older.folder / "nrityam.sqlite3",
        "SELECT 1 FROM sqlite_master WHERE name = 'django_session'",
    )
    query(live, "DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'")
    older.run("backup", tmp_path / "before.zip")
    assert not query(live, sessions)

    with closing(sqlite3.connect(live)) as database:
        # While this connection is open, the change is only in the write-ahead log.
        with database:
            database.execute("UPDATE annotation_project SET name = 'Latest'")
        try:
            older.serve("--no-worker")
            assert older.fetch("/healthz")[0] == 200
        finally:
            older.stop()
    (copy,) = (older.folder / "before-upgrade").iterdir()
    assert query(live, sessions) and not query(copy, sessions)
    assert query(copy, "SELECT DISTINCT name FROM annotation_project") == [("Latest",)]
    assert copy.stat().st_mode & 0o077 == 0


def test_a_database_from_a_newer_version_is_refused(tmp_path):
    newer = opened(VERSIONS[-1], tmp_path / "data")
    later = "INSERT INTO django_migrations (app, name, applied) VALUES ('review', '9999_later', '2030-01-01')"
    query(newer.folder / "nrityam.sqlite3", later)
    for command in (["upgrade"], ["backup", tmp_path / "backup.zip"]):
        assert "newer version" in newer.run(*command, expect=2).stderr
    assert not list(tmp_path.glob("*.zip")) + list(tmp_path.glob("*.partial"))
