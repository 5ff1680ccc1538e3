"""The rules for starting, cancelling and continuing runs."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.jobs.queue import enqueue
from annotation.jobs.retrying import current
from annotation.models import Job, User, Verb
from annotation.models.base import fill
from annotation.projects.configuration import require_key
from evaluation import access
from evaluation.baseline.answers import PEOPLE
from evaluation.endpoints import baseline_endpoints, named_endpoints, offered
from evaluation.models import ModelEndpoint, Run
from evaluation.providers import parse_spec
from evaluation.runs import jobs, states
from evaluation.runs.scope import Scope, pinned
from exports.models import Release
from exports.releases.building import lock_release

# Options that change no answer, so that a run can go on after the operator has changed them.
MENDABLE = ("key_variable", "timeout", "allow_remote_code")


def same_model(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Whether two sets of options give the same answers."""
    return all(one.get(name) == other.get(name) for name in {*one, *other} - set(MENDABLE))


@dataclass(frozen=True)
class RunEstimate:
    """Requests without retries. The two differ until it is known whether the model takes images."""

    model: str
    fewest: int
    most: int
    max_requests: int | None
    # The most that may be added: one for each reply that does not give its letter plainly.
    follow_ups: int = 0
    # The length of the `most` prompts together, examples included.
    characters: int = 0


def estimate(
    actor: User, release: Release, models: Iterable[str], scope: Scope, max_requests: int | None = None
) -> list[RunEstimate]:
    require_key(access.evaluator(actor, release.project_id).project)
    endpoints, items = _endpoints(release, models), pinned(release)
    text, whole = (scope.size(items, images=images) for images in (False, True))
    if not whole.requests:
        raise ValidationError(_("This release has no such items."))
    estimates = []
    for each in endpoints:
        own = scope.for_model(each.spec)
        blind, seeing = (
            (text, whole) if own is scope else (own.size(items, images=it) for it in (False, True))
        )
        sizes = {False: (blind, blind), True: (seeing, seeing), None: (blind, seeing)}
        fewest, most = sorted(sizes[each.options.get("sees_images")])
        added = (0, 0) if parse_spec(each.spec).is_baseline else most
        estimates.append(
            RunEstimate(each.name, fewest.requests, most.requests, cap_for(each, max_requests), *added)
        )
    return estimates


@transaction.atomic
def start_runs(
    actor: User, release: Release, models: Iterable[str], scope: Scope, max_requests: int | None = None
) -> list[Run]:
    """Asking again for a run that is under way returns that run."""
    require_key(access.evaluator(actor, release.project_id).project)
    lock_release(release.pk)
    return [_start(actor, release, each, scope, max_requests) for each in _endpoints(release, models)]


def _start(actor: User, release: Release, endpoint: ModelEndpoint, scope: Scope, cap: int | None) -> Run:
    stored, scope = endpoint if endpoint.pk else None, scope.for_model(endpoint.spec)
    for run in access.runs(release).filter(endpoint=stored, spec=endpoint.spec):
        if run.running and not run.in_terminal and run.scope == scope.as_dict():
            return run
    copied = {name: getattr(endpoint, name) for name in ("spec", "options", "concurrency")}
    run = create_run(
        actor, release, endpoint.name, scope, endpoint=stored, max_requests=cap_for(endpoint, cap), **copied
    )
    return queue_run(actor, run)


def create_run(actor: User, release: Release, name: str, scope: Scope, **fields: Any) -> Run:
    """The release must be locked."""
    taken = {PEOPLE, *release.runs.values_list("label", flat=True)}
    labels = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
    run = Run(release=release, created_by=actor, scope=scope.as_dict())
    fill(run, {"label": next(label for label in labels if label not in taken), **fields})
    run.save()
    record_event(actor, release.project, Verb.RUN_STARTED, run=run.pk, model=run.label)
    return run


@transaction.atomic
def cancel_run(actor: User, run: Run) -> Run:
    """Replies that are under way are still stored."""
    access.evaluator(actor, run.release.project_id)
    run = states.lock_run(run.pk)
    if run.running:
        states.stop(run, Run.State.CANCELLED)
        record_event(actor, run.release.project, Verb.RUN_CANCELLED, run=run.pk, model=run.label)
    return states.lock_run(run.pk)


@transaction.atomic
def resume_run(actor: User, run: Run, max_requests: int | None = None) -> Run:
    """Asks what has no answer yet, errors included. `max_requests` replaces the cap."""
    access.evaluator(actor, run.release.project_id)
    run = states.lock_run(run.pk)
    if run.running or run.state == Run.State.DONE:
        return run
    if run.in_terminal:
        raise Conflict(_("This run was started in a terminal. Give the same command again to continue it."))
    choices = (*offered(run.release.project), *baseline_endpoints())
    endpoint = next((each for each in choices if (each.pk, each.spec) == (run.endpoint_id, run.spec)), None)
    if not endpoint:
        raise Conflict(_("The operator no longer offers this model."))
    now = endpoint.options
    if not same_model(now, run.options):
        raise Conflict(_("The operator has changed this model's settings. Start a new run."))
    if run.job and not run.job.finished:
        raise Conflict(_("It is still storing its last replies. Try again in a moment."))
    cap = cap_for(endpoint, max_requests or run.max_requests)
    if cap is not None and cap <= run.requests:
        message = _("%(sent)d requests were sent, and the cap is %(cap)d. Raise it to continue.")
        raise ValidationError({"max_requests": message % {"sent": run.requests, "cap": cap}})
    run = next_round(actor, run, max_requests=cap, options=now, concurrency=endpoint.concurrency)
    return queue_run(actor, run)


def next_round(actor: User, run: Run, **fields: Any) -> Run:
    """`run` must be locked."""
    fresh = {"state": Run.State.RUNNING, "message": "", "errors": 0, "waits": 0}
    fill(run, {**fresh, "round": run.round + 1, **fields})
    run.save()
    record_event(actor, run.release.project, Verb.RUN_RESUMED, run=run.pk, model=run.label)
    return run


@transaction.atomic
def hide_run(actor: User, run: Run, hidden: bool) -> Run:
    """A hidden run keeps its predictions, and is left out of the release's results."""
    access.evaluator(actor, run.release.project_id)
    run = states.lock_run(run.pk)
    if run.hidden != hidden:
        run.hidden = hidden
        run.save(update_fields=["hidden"])
        verb = Verb.RUN_HIDDEN if hidden else Verb.RUN_SHOWN
        record_event(actor, run.release.project, verb, run=run.pk, model=run.label)
    return run


def queue_run(actor: User, run: Run) -> Run:
    queue = Job.Queue.LOCAL if parse_spec(run.spec).local else Job.Queue.DEFAULT
    run.job = enqueue(actor, run.release.project, jobs.RUN_JOB, queue=queue, run=run.pk, round=run.round)
    run.save(update_fields=["job"])
    return run


def _endpoints(release: Release, names: Iterable[str]) -> list[ModelEndpoint]:
    # Naming none is refused as naming an unknown one is.
    return named_endpoints(release.project, "models", list(names) or [""], baseline_endpoints())


def cap_for(endpoint: ModelEndpoint, wanted: int | None) -> int | None:
    return min((cap for cap in (endpoint.max_requests, wanted) if cap is not None), default=None)


def retry_run(actor: User, job: Job) -> Job | None:
    return resume_run(actor, current(Run.objects.all(), job)).job
