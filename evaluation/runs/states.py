"""How a run waits, stops and ends. A worker's writes count only in the round that it began in."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.jobs.queue import hurry
from annotation.models import Job
from evaluation.models import Run
from evaluation.protocol import Outcome
from evaluation.providers import LOW_LETTER_MASS, Method, RetryLater
from evaluation.runs.stored import current

MOST_WAITS = 6


def lock_run(pk: int) -> Run:
    locked = Run.objects.select_for_update(no_key=True, of=("self",))
    return locked.select_related("release__project", "job", "endpoint").get(pk=pk)


def live(run: Run) -> QuerySet[Run]:
    """The run's row, for as long as this round of it is wanted."""
    return Run.objects.filter(pk=run.pk, round=run.round, state=Run.State.RUNNING)


def wanted(run: Run) -> QuerySet[Run]:
    """For reading only. A run whose own job has failed shows as stopped, so its shards must stop too."""
    return live(run).exclude(job__state=Job.State.FAILED)


def stop(run: Run, state: str, message: str = "") -> None:
    """The first reason stands."""
    if live(run).update(state=state, message=message):
        wake(run)


def wake(run: Run) -> None:
    """Have its postponed jobs look again now."""
    shard_jobs = run.shards.filter(round=run.round).values_list("job", flat=True)
    hurry([pk for pk in (run.job_id, *shard_jobs) if pk])


@transaction.atomic
def wait_or_stop(run: Run, failure: RetryLater, longest: float) -> None:
    """The wait is the whole run's: a limit that one shard met holds for the others too."""
    locked, now, seconds = lock_run(run.pk), timezone.now(), max(failure.seconds, 1)
    # Shards that meet one limit together have waited once, and for the longest time that any was told.
    earlier = max(locked.waiting_until or now, now)
    waits = locked.waits + (earlier == now)
    if seconds > longest:
        message = _("The server asks for a wait of %(seconds)d seconds. Continue the run later. %(said)s")
        stop(run, Run.State.STOPPED, message % {"seconds": seconds, "said": failure})
    elif waits > MOST_WAITS:
        message = _("The server has said to wait %(n)d times in a row. Continue the run later. %(said)s")
        stop(run, Run.State.STOPPED, message % {"n": waits, "said": failure})
    else:
        until = max(earlier, now + timedelta(seconds=seconds))
        live(run).update(waits=waits, waiting_until=until, message=str(failure))


def seconds_to_wait(run: Run) -> float:
    until = live(run).values_list("waiting_until", flat=True).first()
    return max(0, (until - timezone.now()).total_seconds()) if until else 0


def recount(run: Run) -> None:
    error = Q(outcome=Outcome.ERROR)
    doubtful = Q(method=Method.LETTER_PROBABILITY, letter_mass__lt=LOW_LETTER_MASS)
    counts = current(run).aggregate(
        done=Count("pk", filter=~error),
        errors=Count("pk", filter=error),
        cut_off=Count("pk", filter=Q(outcome=Outcome.CUT_OFF)),
        low_letter_mass=Count("pk", filter=doubtful),
    )
    Run.objects.filter(pk=run.pk, round=run.round).update(**counts)


@transaction.atomic
def conclude(run: Run) -> Run:
    """Call when no shard of this round is at work any more."""
    lock_run(run.pk)
    recount(run)
    counted = lock_run(run.pk)
    shards = run.shards.filter(round=run.round)
    if shards and all(shard.finished for shard in shards):
        # A takedown may have removed questions since they were counted.
        live(run).update(total=counted.asked)
    if failed := shards.exclude(job=None).exclude(job__error="").values_list("job__error", flat=True).first():
        stop(run, Run.State.STOPPED, failed)
    elif shards.filter(finished=False).exists():
        message = _("The cap of %(cap)d requests was reached. Raise it to continue.")
        stop(run, Run.State.STOPPED, message % {"cap": counted.max_requests or 0})
    elif counted.errors:
        stop(run, Run.State.INCOMPLETE, _("Some items ended in an error. They can be asked again."))
    else:
        stop(run, Run.State.DONE)
    return lock_run(run.pk)
