"""Every kind of job, with someone else's commit before each of its statements."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, connections
from django.utils import timezone

from annotation import access
from annotation.importing import batches, lists
from annotation.importing.undoing import undo_batch
from annotation.items.bulk_changes import BulkChange, start_bulk_change
from annotation.jobs import running
from annotation.jobs.kinds import JOB_KINDS
from annotation.jobs.queue import enqueue, hurry
from annotation.machine_drafts.importing import import_drafts
from annotation.models import Job, User
from evaluation.drafting.asking import Order, start_drafts
from evaluation.external.uploading import confirm_answers, upload_answers
from evaluation.results.answers import Results
from evaluation.results.archive import start_archive
from exports.exporting import FORMATS, start_export
from exports.takedowns.taking_down import take_down
from review.quality.samples import Design, draw_sample
from tests.evaluation.making import knows, offer, released, start, work
from tests.evaluation.server import ModelServer
from tests.evaluation.test_external_uploads import sheet
from tests.exports.making import built, imported
from tests.families.drafting import hindi_only, translates, words
from tests.matrix.scene import CSV

# More than one fetch brings, so that a statement which was left open is still open at the first write.
MANY = 1100


def uploaded(world):
    imported(world, 2)
    return batches.upload_batch(world.annotator, world.project, [SimpleUploadedFile("a.csv", CSV)])


def check_import(world, server):
    batches.check_batch(world.annotator, uploaded(world))


def run_import(world, server):
    batches.confirm_batch(world.annotator, uploaded(world))


def import_list(world, server):
    sources = SimpleUploadedFile("sources.csv", b"passage,kind\nDancers tie bells to their ankles.,other\n")
    preview = lists.start_list(world.admin, world.project, "sources", [sources], world.india, dry_run=True)
    lists.confirm_list(world.admin, running.finish_job(preview))
    sources.seek(0)
    lists.start_list(world.admin, world.project, "sources", [sources], world.india, dry_run=True)


def export(world, server):
    imported(world, MANY)
    for format in FORMATS:
        start_export(world.admin, world.project, format)


def bulk_change(world, server):
    imported(world, MANY)
    admin = access.get_member(world.admin, world.project.pk)
    start_bulk_change(admin, access.items(admin), BulkChange("set_tag", "dance", "Odissi"), "Retagged")


def ask_translations(world, server):
    first, last = imported(world, 2)
    enqueue(
        world.admin, world.project, "ask_translations", items=[[first.pk, last.pk]], locales=[world.egypt.pk]
    )


def release(world, server):
    released(world)


def takedown(world, server):
    item, _other = imported(world, 2)
    built(world)
    take_down(world.admin, world.project, "question", item.public_id, "A court's order")


def run(world, server):
    server.respond = knows
    offer(server, shards=2)
    start(world, released(world, 80))


def results_archive(world, server):
    frozen = released(world, 2)
    work(start(world, frozen, "baseline:first"))
    start_archive(world.admin, Results(frozen))


def import_predictions(world, server):
    frozen = released(world, 3)
    file = SimpleUploadedFile("theirs.csv", sheet(frozen).encode())
    confirm_answers(world.admin, running.finish_job(upload_answers(world.admin, frozen, [file], "a", True)))
    file.seek(0)
    upload_answers(world.admin, frozen, [file], "b", dry_run=True)


def machine_drafts(world, server):
    item, _other = hindi_only(world), hindi_only(world)
    file = SimpleUploadedFile("drafts.jsonl", json.dumps(words("en", id=item.public_id)).encode())
    import_drafts(world.admin, world.project, [file], "en")
    server.respond = translates
    start_drafts(world.admin, world.project, Order(offer(server).name))


def undo_import(world, server):
    undo_batch(world.admin, imported(world, MANY)[0].batch, wait=False)


def send_back(world, server):
    imported(world, 2)
    enqueue(
        world.admin,
        world.project,
        "send_back",
        sample=draw_sample(world.admin, world.project, Design(size=1)).pk,
    )


def freeze(world, server):
    imported(world, 2)
    enqueue(world.admin, world.project, "freeze", name="v1")


def open_audit(world, server):
    enqueue(world.admin, world.project, "open_audit", release=released(world, 2).pk)


QUEUE_ONE = {
    **{kind.__name__: kind for kind in (undo_import, send_back, freeze, open_audit)},
    "machine_drafts": machine_drafts,
    "import_drafts": machine_drafts,
    "results_archive": results_archive,
    "preview_predictions": import_predictions,
    "import_predictions": import_predictions,
    "check_import": check_import,
    "import": run_import,
    "preview_list": import_list,
    "import_list": import_list,
    "export": export,
    "bulk_change": bulk_change,
    "ask_translations": ask_translations,
    "release": release,
    "takedown": takedown,
    "run": run,
    "run_shard": run,
}


@contextmanager
def beside_a_writer(world):
    def write():
        User.objects.filter(pk=world.validator.pk).update(last_login=timezone.now())

    def after_a_write(execute, *statement):
        # Inside a transaction the job holds the lock, and writers wait for it.
        if not connection.in_atomic_block and not statement[0].startswith("BEGIN"):
            writer.submit(write).result()
        return execute(*statement)

    with ThreadPoolExecutor(1) as writer, connection.execute_wrapper(after_a_write):
        try:
            yield
        finally:
            writer.submit(connections.close_all)


def test_every_kind_of_job_is_tried_here():
    assert QUEUE_ONE.keys() == JOB_KINDS.keys()


@pytest.mark.parametrize("queue_one", dict.fromkeys(QUEUE_ONE.values()))
@pytest.mark.either_database
def test_a_job_finishes_at_its_first_attempt_while_others_write(live_world, queue_one):
    waiting = Job.objects.filter(state="queued").values_list("pk", flat=True)
    with ModelServer() as server:
        queue_one(live_world, server)
        earlier = list(Job.objects.filter(state="done").values_list("pk", flat=True))
        with beside_a_writer(live_world):
            while pks := list(waiting.all()):
                hurry(pks)
                for pk in pks:
                    running.run_job(pk)
    jobs = Job.objects.exclude(pk__in=earlier)
    assert {(job.state, job.attempts, job.error) for job in jobs} == {("done", 1, "")}
    assert {job.kind for job in jobs} >= {kind for kind, how in QUEUE_ONE.items() if how is queue_one}
