"""A run as jobs. Its own job plans it, takes the first shard, and ends when the other shards' jobs have."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.jobs.queue import enqueue
from annotation.jobs.running import Attempt, JobError, Postponed
from annotation.models import Job
from evaluation.models import Run, Shard
from evaluation.providers import Failure, Provider, RetryLater
from evaluation.results.preparing import prepare_results
from evaluation.runs import shards, states
from evaluation.runs.scope import scope_of

RUN_JOB, SHARD_JOB = "run", "run_shard"
LOOK_AGAIN_SECONDS = 2
LONGEST_WAIT_SECONDS = 24 * 3600
# A worker asks one model at a time. So its other thread stays free for imports and releases, and it never
# holds two models' weights.
_SEAT = threading.Lock()


def lead_run(attempt: Attempt) -> dict[str, Any]:
    run = _run_of(attempt)
    first = run.shards.filter(round=run.round, number=0).first()
    # A shard that met its cap is not finished, and must not be begun again each time this looks.
    if not attempt.job.result.get("asked") and states.live(run).exists():
        with _turn(run), closing(shards.provider_for(run)) as provider:
            shards.ask_shard(run, first or _divide(attempt, run, provider), provider, attempt.write)
        attempt.write(result={"asked": True})
    busy = run.shards.filter(round=run.round, job__state__in=[Job.State.QUEUED, Job.State.RUNNING])
    if busy.exists():
        raise Postponed(LOOK_AGAIN_SECONDS)
    run = states.conclude(run)
    scope_of(run).follow(run)
    prepare_results(run.release)
    if run.state == Run.State.STOPPED:
        raise JobError(run.message)
    return {"state": run.state, "predictions": run.done, "errors": run.errors}


def work_on_shard(attempt: Attempt) -> dict[str, Any]:
    run = _run_of(attempt)
    shard = run.shards.get(job=attempt.job)
    if states.wanted(run).exists():
        with _turn(run), closing(shards.provider_for(run)) as provider:
            shards.ask_shard(run, shard, provider, attempt.write)
    return {"requests": shard.requests}


def _run_of(attempt: Attempt) -> Run:
    run = Run.objects.select_related("release", "endpoint").get(pk=attempt.job.params["run"])
    run.round = attempt.job.params["round"]
    return run


@contextmanager
def _turn(run: Run) -> Iterator[None]:
    """Waiting is done in the job table, where it holds no thread."""
    if seconds := states.seconds_to_wait(run):
        raise Postponed(seconds)
    with ExitStack() as afterwards, model_seat():
        # Once the seat is free, or a shard that wakes would find it taken.
        afterwards.callback(states.wake, run)
        try:
            states.live(run).filter(waiting_until__lte=timezone.now()).update(waiting_until=None, message="")
            yield
        except RetryLater as failure:
            states.wait_or_stop(run, failure, LONGEST_WAIT_SECONDS)
            raise Postponed(states.seconds_to_wait(run)) from None
        except Failure as failure:
            states.stop(run, Run.State.STOPPED, str(failure))


@contextmanager
def model_seat() -> Iterator[None]:
    if not _SEAT.acquire(blocking=False):
        raise Postponed(LOOK_AGAIN_SECONDS)
    try:
        yield
    finally:
        _SEAT.release()


def _divide(attempt: Attempt, run: Run, provider: Provider) -> Shard:
    job, planned = attempt.job, shards.plan(run, provider, run.endpoint.shards if run.endpoint else 1)
    with transaction.atomic():
        attempt.write()
        for shard in planned:
            if shard.number:
                params = job.params | {"shard": shard.number, "part_of": job.pk}
                shard.job = enqueue(job.created_by, job.project, SHARD_JOB, queue=job.queue, **params)
            shard.save()
    return planned[0]
