"""After a takedown, no byte of the data directory holds what was removed. The text is model-written."""

import importlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from annotation.core.errors import Conflict
from annotation.importing import batches, lists
from annotation.items.history import add_comment
from annotation.items.sending import reopen_item
from annotation.jobs.running import finish_job, run_job
from annotation.management.migrating import COPIES
from exports.takedowns import erasing, taking_down
from exports.takedowns.taking_down import take_down
from exports.verifying import CHECKS, run_checks
from review.quality.sensitivity import flag_item
from tests.exports.making import built, finish_jobs, imported, sourced
from tests.world import question

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps its own files")
WORDING, PROSE = "Libellous wording?", " ".join(["Copied prose."] * 500)


@pytest.fixture
def other_connection(live_world, settings):
    """While it is open, as the server's are, SQLite keeps its write-ahead log."""
    with connection.cursor() as cursor:
        # Some builds of SQLite overwrite deleted rows, and others do not.
        cursor.execute("PRAGMA secure_delete=OFF")
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("SELECT 1 FROM annotation_item")
        yield other


def holding(folder, trace):
    return {path.name for path in folder.rglob("*") if path.is_file() and trace in path.read_bytes()}


def upload(world, row):
    file = SimpleUploadedFile("again.jsonl", json.dumps(row).encode())
    batch = batches.upload_batch(world.admin, world.project, [file])
    return batches.adjust_batch(world.admin, batch, locale=world.india)


def test_no_file_holds_the_text(live_world, other_connection, settings):
    world, data = live_world, settings.DATA_DIR
    settings.MEDIA_ROOT = data / "scrubbed-media"
    row = {"question": "", "options": [], "question_en": WORDING, "source": sourced(1, passage=PROSE)}
    item, _kept = imported(world, [row, {}])
    built(world)
    checked = batches.check_batch(world.admin, upload(world, question(**row)))
    finish_jobs(world)
    assert checked.lines.get().question == WORDING
    table = SimpleUploadedFile("sources.csv", f"kind,passage\nwikipedia,{PROSE}".encode())
    lists.start_list(world.admin, world.project, "sources", [table], world.india)
    finish_jobs(world)
    add_comment(world.analyst, item, f"It says “{WORDING}”")
    flag_item(world.analyst, item, WORDING)
    reopen_item(world.analyst, item, WORDING, "in_review")
    world.review("revise", defects=["insensitive"], note=WORDING)
    (data / COPIES).mkdir(exist_ok=True)
    with closing(sqlite3.connect(data / COPIES / "schema-9.sqlite3")) as copy:
        other_connection.backup(copy)

    log = Path(connection.settings_dict["NAME"]).name + "-wal"
    assert {"schema-9.sqlite3", log} <= holding(data, b"ibellous")
    for kind, trace in (("question", b"ibellous"), ("passage", b"opied prose")):
        assert holding(data, trace)
        take_down(world.admin, world.project, kind, item.public_id, "A court order.")
        finish_jobs(world)
        assert holding(data, trace) == set()
    with pytest.raises(Conflict, match="Upload them again"):
        batches.sheets(type(checked).objects.get(pk=checked.pk))
    assert [outcome for outcome in run_checks(list(CHECKS)) if outcome.faults] == []


def test_the_upgrade_finishes_an_earlier_takedown(live_world, other_connection, settings, monkeypatch):
    world, data = live_world, settings.DATA_DIR
    settings.MEDIA_ROOT = data / "upgraded-media"
    item = world.draft(question_en="Defamatory wording?")
    add_comment(world.analyst, item, "Is this defamatory?")
    upload(world, question(question_en="Defamatory wording?"))
    with monkeypatch.context() as earlier:
        earlier.setattr(erasing, "erase_notes", lambda item: None)
        earlier.setattr(taking_down, "_drop_uploads", lambda takedown, items: [])
        earlier.setattr(taking_down, "scrub_database", lambda attempt: None)
        take_down(world.admin, world.project, "question", item.public_id, "A court order.")
        finish_jobs(world)
    later = upload(world, question())
    assert len(holding(data, b"efamatory")) > 1
    importlib.import_module("exports.migrations.0005_finish_takedowns").queue_jobs(apps, None)
    finish_jobs(world)
    assert holding(data, b"efamatory") == set() and batches.sheets(type(later).objects.get(pk=later.pk))


def test_the_job_waits_for_a_reader_that_keeps_the_old_pages_alive(live_world, other_connection, settings):
    item = live_world.draft(question_en="Slanderous wording?")
    other_connection.execute("BEGIN")
    other_connection.execute("SELECT 1 FROM annotation_item").fetchall()
    take_down(live_world.admin, live_world.project, "question", item.public_id, "A court order.")
    jobs = live_world.project.jobs
    run_job(jobs.get().pk)
    assert jobs.get().state == "queued" and holding(settings.DATA_DIR, b"landerous")
    other_connection.rollback()
    jobs.update(lease_until=None)
    assert finish_job(jobs.get()).state == "done"
    assert holding(settings.DATA_DIR, b"landerous") == set()
