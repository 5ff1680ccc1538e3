import errno
import re
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import OperationalError, connection, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.core import outages
from annotation.jobs import queue, running
from annotation.jobs.chores import CHORES
from annotation.jobs.kinds import JOB_KINDS, JobKind
from annotation.models import Job
from tests.world import together


@pytest.fixture
def handle(monkeypatch):
    monkeypatch.setitem(JOB_KINDS, "test", JobKind(f"{__name__}.handler", "Test", lambda job: "/", ""))
    return lambda handler: monkeypatch.setattr(f"{__name__}.handler", handler, raising=False)


def start(world):
    return queue.enqueue(world.admin, world.project, "test")


def lapse(job, attempts=1):
    Job.objects.filter(pk=job.pk).update(
        state="running", attempts=attempts, lease_until=timezone.now() - timedelta(seconds=1)
    )


def test_a_job_delivered_to_several_workers_runs_once(live_world, handle):
    runs = []
    handle(lambda attempt: runs.append(1) or {"ok": True})
    job = start(live_world)
    assert together(*[lambda: running.run_job(job.pk)] * 5) == [None] * 5
    job.refresh_from_db()
    assert (runs, job.state, job.result) == ([1], "done", {"ok": True})


def test_asking_twice_queues_one_job(world):
    assert start(world) == start(world)


def test_a_dead_worker_s_job_is_run_again_until_the_cap(world, handle):
    handle(lambda attempt: {"attempt": attempt.job.attempts})
    job = start(world)
    lapse(job)
    assert running.finish_job(job).result == {"attempt": 2}
    lapse(job, queue.MAX_ATTEMPTS)
    assert "stopped" in running.finish_job(job).error


def test_a_worker_that_lost_its_lease_cannot_write(world, handle):
    def overtaken(attempt):
        Job.objects.update(attempts=2)
        return {"stale": True}

    handle(overtaken)
    running.run_job(start(world).pk)
    assert Job.objects.values_list("state", "result").get() == ("running", {})


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        (running.JobError("Row 3 is odd."), "Row 3 is odd."),
        (OSError(errno.ENOSPC, "No space left on device"), "no space left"),
        (PermissionError(errno.EACCES, "Permission denied", "/a secret"), "file: Permission denied"),
        (ValidationError("Choose a country."), "Choose a country."),
        (KeyError("a secret"), "(KeyError)"),
    ],
)
def test_a_failure_is_shown_with_its_cause(world, handle, error, shown):
    def fail(attempt):
        raise error

    handle(fail)
    job = running.finish_job(start(world))
    assert (job.state, shown in job.error, "secret" in job.error) == ("failed", True, False)


def test_a_job_that_loses_the_database_is_run_again_and_in_the_end_says_why(world, handle):
    def fail(attempt):
        raise OperationalError("the server closed the connection")

    handle(fail)
    job = start(world)
    running.run_job(job.pk)
    assert Job.objects.get().state == "running"
    lapse(job, queue.MAX_ATTEMPTS - 1)
    assert "cannot use its database" in running.finish_job(job).error


@pytest.mark.postgresql
def test_a_database_s_own_words_are_part_of_the_cause(world, handle):
    @transaction.atomic
    def fail(attempt):
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET LOCAL statement_timeout = 50")
            cursor.execute("SELECT pg_sleep(5)")

    handle(fail)
    job = start(world)
    lapse(job, queue.MAX_ATTEMPTS - 1)
    assert re.search("no such function|statement timeout", running.finish_job(job).error)


def test_a_failure_that_cannot_be_stored_is_shown_meanwhile_and_stored_later(world, handle, monkeypatch):
    def full(*arguments):
        raise OperationalError("database or disk is full")

    def shown():
        job = world.api(world.admin).get(f"/api/jobs/{pk}/").json()
        return job["state"], "no space left" in job["error"]

    handle(full)
    pk = start(world).pk
    with monkeypatch.context() as disk:
        disk.setattr(outages, "LEAST_FREE_BYTES", 2**70)
        disk.setattr(running, "announce_job", full)
        running.run_job(pk)
        Job.objects.update(lease_until=timezone.now())
        assert (Job.objects.filter(state="running").count(), shown()) == (1, ("failed", True))
    queue.requeue_lapsed(running.jobs_under_way())
    running.record_failures()
    assert (shown(), running.jobs_under_way()) == (("failed", True), [])


def test_a_job_that_cannot_start_on_a_full_disk_says_so_until_there_is_room(world, monkeypatch):
    def shown():
        job = world.api(world.admin).get(f"/api/jobs/{pk}/").json()
        return job["state"], "disk is full" in job["obstacle"]

    pk = start(world).pk
    with monkeypatch.context() as disk:
        disk.setattr(outages, "LEAST_FREE_BYTES", 2**70)
        assert shown() == ("queued", True)
        assert "disk is full" in world.browser(world.admin).get(reverse("job", args=[pk])).text
    assert shown() == ("queued", False)


def test_a_worker_sends_only_for_its_own_queues(world, monkeypatch):
    sent = []
    monkeypatch.setattr(queue, "wake_worker", lambda *message: sent.append(message) or True)
    plain, local = start(world), queue.enqueue(world.admin, world.project, "other", queue="local")
    queue.sweep(["default"])
    queue.sweep(["local"])
    assert sent == [(plain.pk, "default"), (local.pk, "local")]


def test_every_registered_name_leads_to_a_function():
    paths = [*CHORES, *(path for kind in JOB_KINDS.values() for path in (kind.handler, kind.retry) if path)]
    assert len(paths) > 10 and all(callable(import_string(path)) for path in paths)


def test_a_worker_does_not_take_its_own_job_for_dead(world, handle):
    def delayed(attempt):
        lapse(attempt.job)
        queue.requeue_lapsed(running.jobs_under_way())
        return {}

    handle(delayed)
    running.run_job(start(world).pk)
    assert (Job.objects.get().state, running.jobs_under_way()) == ("done", [])
