"""Health, the list of jobs, retrying, and what people are told when the machine fails."""

import errno
import sqlite3
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.utils import timezone

from annotation.core.outages import describe_outage
from annotation.importing import batches
from annotation.jobs import health, queue
from annotation.jobs.running import finish_job
from annotation.models import Job
from annotation.models.jobs import Heartbeat
from exports.exporting import start_export
from tests.evaluation.making import knows, offer, released, start, work
from tests.evaluation.server import ModelServer
from tests.matrix.scene import CSV

PAGE, API = "/p/dance/settings/jobs/", "/api/projects/dance"


def fail(job):
    Job.objects.filter(pk=job.pk).update(state="failed", error="<b>Odd</b>", finished_at=timezone.now())
    return job


def retry(world, job):
    return world.api(world.admin).post(f"/api/jobs/{job.pk}/retry/")


def retried(world, job):
    reply = retry(world, fail(job))
    assert reply.status_code == 202, reply.json()
    return Job.objects.get(pk=reply.json()["id"])


def test_health_follows_the_workers_and_never_fails_for_them(world, client, settings):
    settings.REDIS_URL = ""

    def status():
        reply = client.get("/healthz")
        assert reply.status_code == 200
        assert world.api(world.admin).get(f"{API}/workers/").json()["ok"] == (reply.json()["status"] == "ok")
        return reply.json()["status"], reply.json()["workers"]["default"]

    assert status() == ("degraded", 0)
    health.pulse(["default", "chores"], timezone.now(), reaches_broker=True)
    assert status() == ("ok", 1)
    assert (health.done_here(["default"]), health.done_here(["local"])) == (True, False)
    queue.enqueue(world.admin, world.project, "run", queue="local")
    assert status() == ("degraded", 1)
    Heartbeat.objects.update(seen_at=timezone.now() - timedelta(minutes=5))
    assert status() == ("degraded", 0)
    assert "5 minutes ago" in world.browser(world.admin).get(PAGE).text


def test_a_failed_job_shows_its_cause_until_it_is_retried_once(world, client):
    job, browser = fail(start_export(world.admin, world.project, "csv")), world.browser(world.admin)
    assert "&lt;b&gt;Odd" in browser.get(f"{PAGE}?show=failed").text
    public = client.get("/healthz")
    assert (public.json()["jobs"]["failed_last_day"], "Odd" in public.text) == (1, False)
    assert world.api(world.annotator).get(f"{API}/jobs/").json()["count"] == 0

    assert "started again" in browser.post(f"/jobs/{job.pk}/retry/", follow=True).text
    again = finish_job(Job.objects.latest("pk"))
    assert (again.state, retry(world, job).json()["id"], Job.objects.count()) == ("done", again.pk, 2)
    assert "&gt;Odd" not in browser.get(f"{PAGE}?show=failed").text
    [listed] = world.api(world.admin).get(f"{API}/jobs/?state=failed").json()["results"]
    assert listed["retried_as"] == again.pk
    assert retry(world, again).status_code == 409


def test_an_import_follows_its_retried_jobs_but_not_an_overtaken_one(world):
    batch = batches.upload_batch(world.annotator, world.project, [SimpleUploadedFile("a.csv", CSV)])
    check = retried(world, batches.check_batch(world.annotator, batch).job)
    assert finish_job(check).state == "done"
    loading = retried(world, batches.confirm_batch(world.annotator, batch).job)
    batch.refresh_from_db()
    assert (batch.job, finish_job(loading).result["created"]) == (loading, 1)
    assert retry(world, fail(check)).status_code == 409


def test_a_retried_run_goes_on(world):
    with ModelServer() as server:
        server.respond = knows
        offer(server)
        run = start(world, released(world))
        again = retried(world, run.job)
        run = work(run)
    assert (run.job, run.status, run.done) == (again, "done", 8)


def test_any_other_job_is_repeated_for_whoever_asked(world):
    again = retried(world, queue.enqueue(world.annotator, world.project, "other", queue="local", size=3))
    assert (again.created_by, again.queue, again.params) == (world.annotator, "local", {"size": 3})


def test_work_that_is_asked_for_again_needs_no_retry(world):
    fail(start_export(world.admin, world.project, "csv"))
    other = fail(start_export(world.admin, world.project, "xlsx"))
    start_export(world.admin, world.project, "csv")
    assert list(health.unmended(Job.objects.all())) == [other]


@pytest.mark.parametrize(("path", "field"), [("/p/dance/imports/", "uploads"), (f"{API}/imports/", "files")])
def test_a_full_disk_is_named_on_pages_and_in_the_api(world, monkeypatch, path, field):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("django.core.files.storage.default_storage.save", full)
    browser = world.browser(world.admin)
    browser.raise_request_exception = False
    reply = browser.post(path, {field: SimpleUploadedFile("a.csv", CSV)})
    assert reply.status_code >= 400 and "no space left" in reply.text


def test_a_full_database_counts_as_a_full_disk():
    database = sqlite3.connect(":memory:")
    database.execute("PRAGMA max_page_count=1")
    with pytest.raises(sqlite3.OperationalError) as caught:
        database.execute("CREATE TABLE t (x)")
    database.close()
    error = OperationalError()
    assert describe_outage(error).status == 503
    error.__cause__ = caught.value
    assert describe_outage(error).status == 507
