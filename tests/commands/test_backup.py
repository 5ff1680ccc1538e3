import errno
import io
import json
import os
import threading
import zipfile
from contextlib import closing

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from annotation.core.threads import SharedFile, in_threads
from annotation.models import Image, Project
from exports.takedowns.taking_down import take_down
from nrityam.backup import restoring
from nrityam.backup.saving import save_backup
from tests.exports.making import finish_jobs
from tests.installation import Installation
from tests.operating.keeping import KEPT
from tests.world import picture, question


def tables(path):
    with zipfile.ZipFile(path) as archive:
        return {
            label: [
                dict(zip(names, json.loads(line), strict=True))
                for line in archive.read(f"tables/{label}.jsonl").splitlines()
            ]
            for label, names in json.loads(archive.read("manifest.json"))["tables"].items()
        }


def media(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name.startswith("media/")}


def rewritten(path, target, name, change):
    with zipfile.ZipFile(path) as original, zipfile.ZipFile(target, "w") as copy:
        for member in original.namelist():
            content = change(original.read(member)) if member == name else original.read(member)
            if content is not None:
                copy.writestr(member, content)
    return target


def test_a_backup_holds_every_table_but_those_that_django_refills(live_world, tmp_path):
    manifest, _damaged = save_backup(tmp_path / "backup.zip", lambda done, total: None)
    kept = {apps.get_model(label)._meta.db_table for label in manifest.tables}
    assert set(connection.introspection.table_names()) - kept == {
        *("auth_group", "auth_group_permissions", "auth_permission"),
        *("django_content_type", "django_migrations", "django_session"),
    }


def schema(database):
    """Without the names of constraints, which Django looks up when it needs them."""
    look = database.introspection
    with database.cursor() as cursor:
        cursor.execute("SELECT app, name FROM django_migrations")
        found = {"migrations": sorted(cursor.fetchall())}
        for table in look.table_names(cursor):
            columns = look.get_table_description(cursor, table)
            constraints = look.get_constraints(cursor, table).values()
            found[table] = sorted(map(repr, [*columns, *constraints]))
        code = "SELECT name FROM sqlite_master WHERE type IN ('trigger', 'view')"
        if database.vendor == "postgresql":
            code = "SELECT tgname FROM pg_trigger WHERE NOT tgisinternal"
        cursor.execute(code)
        return found | {"triggers": sorted(cursor.fetchall())}


@pytest.mark.parametrize("command", ["restore", "upgrade"])
def test_a_new_database_has_the_schema_that_the_migrations_make(live_world, installation, tmp_path, command):
    """Its tables are made from the models, and so would miss the effect of a RunSQL."""
    save_backup(tmp_path / "backup.zip", lambda done, total: None)
    installation.run(command, *[tmp_path / "backup.zip"] * (command == "restore"))
    assert not (installation.folder / "before-upgrade").exists()
    with closing(connection.copy()) as made:
        made.settings_dict["NAME"] = installation.database or installation.folder / "nrityam.sqlite3"
        assert schema(made) == schema(connection)


def test_a_takedown_during_a_backup_leaves_no_row_without_its_file(live_world, tmp_path, settings):
    world, settings.MEDIA_ROOT = live_world, tmp_path / "media"
    sources = [world.source(image=picture(seed)) for seed in "ab"]
    kept, doomed = sorted(sources, key=lambda source: source.image.sha256)

    def after_each_file(done, total):
        if Image.objects.count() == 2:
            take_down(world.admin, world.project, "image", doomed.public_id, "A court order")
            finish_jobs(world)

    assert save_backup(tmp_path / "backup.zip", after_each_file).damaged == {}
    assert [row["sha256"] for row in tables(tmp_path / "backup.zip")["annotation.image"]] == [
        kept.image.sha256
    ]
    assert list(media(tmp_path / "backup.zip")) == [f"media/{kept.image.storage_name}"]


def test_a_thread_skips_a_zip_header_from_where_it_read_last():
    file = SharedFile(io.BytesIO(b"head..body, another member"))
    assert file.read(4) == b"head"
    in_threads(lambda name: (file.seek(12), file.read(7)), ["another"])
    file.seek(2, os.SEEK_CUR)
    assert file.read(4) == b"body"


def test_no_row_is_restored_unless_every_file_is(live_world, tmp_path, settings, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    settings.DATA_DIR = tmp_path
    live_world.source(image=picture())
    save_backup(tmp_path / "backup.zip", lambda done, total: None)
    Project.objects.update(name="Not in the backup")
    monkeypatch.setattr(restoring, "_require_unused", lambda: None)
    monkeypatch.setattr(restoring, "_restore_file", full)
    with pytest.raises(OSError, match="No space"):
        restoring.restore_backup(restoring.checked_backup(tmp_path / "backup.zip"), lambda done, total: None)
    assert {project.name for project in Project.objects.all()} == {"Not in the backup"}


def test_a_backup_of_damaged_storage_is_written_and_says_so(live_world, tmp_path, capsys, settings):
    settings.MEDIA_ROOT = tmp_path / "media"
    lost, changed = (live_world.source(image=picture(seed)).image.storage_name for seed in "ab")
    default_storage.delete(lost)
    (settings.MEDIA_ROOT / changed).write_bytes(b"rot")
    with pytest.raises(CommandError, match="Keep the older backups") as caught:
        call_command("backup", tmp_path / "backup.zip", json=True)
    assert caught.value.returncode == 1
    assert json.loads(capsys.readouterr().out)["damaged"] == sorted([lost, changed])
    call_command("restore", tmp_path / "backup.zip", check=True)
    for own in (settings.DATA_DIR / "nrityam.sqlite3", settings.MEDIA_ROOT / "backup.zip"):
        with pytest.raises(CommandError, match="another place"):
            call_command("backup", own)


def test_a_backup_taken_during_work_is_of_one_moment(installation, tmp_path):
    installation.demo("--empty")
    installation.serve("--no-worker")
    stop, made = threading.Event(), []

    def write():
        while not stop.is_set():
            item = installation.call("in-annotator-1", "projects/demo/items/", question(len(made)))
            made.append(installation.call("in-annotator-1", f"items/{item['id']}/submit/", {}))

    writer = threading.Thread(target=write)
    (installation.folder / "locale").mkdir()
    (installation.folder / "locale/de.po").write_text("# Corrections")
    writer.start()
    installation.run("backup", tmp_path / "busy.zip")
    stop.set()
    writer.join()
    installation.stop()
    assert "has accounts" in installation.run("restore", tmp_path / "busy.zip", expect=2).stderr
    with Installation(tmp_path / "copy") as copy:
        # A server was started there by mistake, and has left its first-admin link.
        copy.serve("--no-worker")
        copy.fetch("/healthz")
        refusal = copy.run("restore", tmp_path / "busy.zip", expect=2).stderr
        assert ("stop the servers" if copy.database else "already using") in refusal
        copy.stop()
        copy.run("restore", tmp_path / "busy.zip")
        copy.run("verify")
        assert (copy.folder / "locale/de.po").read_text() == "# Corrections"
    held = tables(tmp_path / "busy.zip")
    assert 0 < len(held["annotation.item"]) == len(held["annotation.draft"]) <= len(made)


def test_a_damaged_archive_is_refused_and_nothing_is_touched(tmp_path, settings):
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path / "data", tmp_path / "data/media"
    good, bad, users = max(KEPT.glob("*/backup.zip")), tmp_path / "bad.zip", "tables/annotation.user.jsonl"

    def refusal(path):
        # This test may not use the database, so a restore that reached for it would fail otherwise.
        with pytest.raises(CommandError, match="Nothing was changed") as caught:
            call_command("restore", path)
        assert caught.value.returncode == 2
        return str(caught.value)

    def replacing(old, new):
        return lambda content: content.replace(old, new)

    for name, change, cause in (
        (users, replacing(b"dance-admin", b"dance-odmin"), "has changed"),
        (users, lambda content: None, "is missing"),
        (min(media(good)), lambda content: content[:-1], "has changed"),
        ("manifest.json", lambda content: b"[]", "not a backup"),
        ("manifest.json", replacing(b'"migrations": [', b'"migrations": [7,'), "not a backup"),
        ("manifest.json", replacing(b'"format": 1', b'"format": 2'), "newer version"),
        ("manifest.json", replacing(b'"0001_initial"', b'"9999_later"'), "newer version"),
        ("manifest.json", replacing(b'"pseudonym"', b'"nickname"'), "annotation.user does not fit"),
    ):
        assert cause in refusal(rewritten(good, bad, name, change))
    bad.write_bytes(good.read_bytes()[:-500])
    assert "damaged" in refusal(bad)
    assert not settings.DATA_DIR.exists()


@pytest.mark.either_database
def test_a_backup_of_the_wrong_data_directory_is_refused_and_spares_the_last_one(installation, tmp_path):
    (last := tmp_path / "backup.zip").write_bytes(b"yesterday's")
    assert "nothing to back up" in installation.run("backup", last, expect=2).stderr
    assert last.read_bytes() == b"yesterday's"
    assert not installation.folder.exists()
