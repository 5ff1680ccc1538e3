"""Only `serve`, `demo`, `upgrade` and `restore` create or migrate a database."""

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from nrityam.cli import own_commands

CALLS = {
    "beat": ["--check"],
    "endpoints": [],
    "evaluate": ["--project", "dance", "--release", "v1", "--model", "hf:none", "--output", "out"],
    "export_items": ["--project", "dance", "--output", "out.csv"],
    "import_items": ["rows.csv", "--project", "dance", "--author", "admin"],
    "import_predictions": ["theirs.csv", "--project", "dance", "--release", "v1"],
    "password_link": ["admin"],
    "release": ["--project", "dance", "--name", "v1", "--output", "out"],
    "remove_totp": ["admin"],
    "verify": [],
    "worker": [],
}


def test_a_mistyped_directory_is_refused_and_nothing_is_left_there(installation):
    assert "run `nrityam upgrade`" in installation.run("verify", expect=2).stderr
    assert "run `nrityam upgrade`" in installation.run("migrate", expect=2).stderr
    assert not installation.folder.exists()
    installation.folder.mkdir()
    for command in (["verify"], ["worker", "--check"], ["clearsessions"]):
        done = installation.run(*command, expect=2)
        assert ("There is no NRITYAM data in" in done.stderr, done.stdout) == (True, "")
    assert not list(installation.folder.iterdir())


def test_no_other_command_migrates_an_older_database(db):
    others = {"serve", "demo", "upgrade", "restore", "backup", "catalogues", "judge", "lint"}
    assert set(own_commands()) - others == set(CALLS)
    MigrationRecorder(connection).record_unapplied("sessions", "0001_initial")
    for command, arguments in CALLS.items():
        with pytest.raises(CommandError, match=r"older version.*run `nrityam upgrade`") as caught:
            call_command(command, *arguments)
        assert caught.value.returncode == 2
