"""A run in the command's own process. No worker takes it: the key is in this environment, not theirs."""

import hashlib
import os
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from filelock import FileLock

from annotation.jobs.running import Watcher
from annotation.models import User
from evaluation import access
from evaluation.models import Run, Shard
from evaluation.providers import Failure, Fatal, Options, Provider, RetryLater, open_provider
from evaluation.runs import shards, states
from evaluation.runs.rereading import reread_run
from evaluation.runs.scope import Scope
from evaluation.runs.starting import MENDABLE, create_run, next_round, same_model
from exports.models import Release
from exports.releases.building import lock_release


@dataclass(frozen=True)
class Call:
    release: Release
    spec: str
    options: dict[str, Any]
    scope: Scope
    output: Path
    label: str = ""
    concurrency: int = 8
    max_requests: int | None = None
    longest_wait: float = 600
    fresh: bool = False

    @property
    def folder(self) -> str:
        return hashlib.sha256(os.fsencode(self.output.resolve())).hexdigest()


def evaluate(actor: User, call: Call, watch: Watcher, say: Callable[[str], None]) -> Run:
    """Continues the run that the same call began. Raises `Fatal` if the model cannot be opened."""
    access.evaluator(actor, call.release.project_id)
    fixed = {name: value for name, value in call.options.items() if name not in MENDABLE}
    name = hashlib.sha256(repr((call.release.pk, call.spec, fixed, call.scope)).encode()).hexdigest()
    (locks := settings.DATA_DIR / "locks").mkdir(exist_ok=True)
    # The system frees it however its holder dies, so a killed run can go on at once.
    with FileLock(locks / f"run-{name[:16]}.lock"):
        earlier = None if call.fresh else _earlier(call)
        if earlier and earlier.state == Run.State.DONE:
            say(f"Run {earlier.pk} has every answer already. --fresh asks again.")
            return earlier
        opened = open_provider(call.spec, Options(**call.options), earlier.settings if earlier else None)
        with closing(opened) as provider:
            run = _begin(actor, call, earlier)
            if earlier:
                say(f"Continuing run {run.pk}, which has {run.done} answers.")
            try:
                _ask(run, provider, call.longest_wait, watch, say)
            except KeyboardInterrupt:
                states.stop(run, Run.State.CANCELLED)
                states.conclude(run)
                raise
        return states.conclude(run)


def reread(actor: User, call: Call) -> Run:
    """The copy has the same folder, so from now on the same call finds that."""
    if not (earlier := _earlier(call)):
        raise Fatal(
            "This call has made no run to read again. Give the model, options and folder that it had."
        )
    return reread_run(actor, earlier)


def _earlier(call: Call) -> Run | None:
    """Another folder means another experiment, as a server may hold new weights under the same name."""
    same = access.runs(call.release).filter(endpoint=None, job=None, spec=call.spec)
    alike = (
        run for run in same if same_model(run.options, call.options) and run.scope == call.scope.as_dict()
    )
    # With the lock held here, one that says that it is running was killed.
    return next((run for run in alike if run.folder == call.folder or run.running), None)


@transaction.atomic
def _begin(actor: User, call: Call, earlier: Run | None) -> Run:
    fields = {"folder": call.folder, "concurrency": call.concurrency, "max_requests": call.max_requests}
    if earlier:
        return next_round(actor, states.lock_run(earlier.pk), options=call.options, **fields)
    lock_release(call.release.pk)
    name = call.label or call.spec
    return create_run(actor, call.release, name, call.scope, spec=call.spec, options=call.options, **fields)


def _ask(run: Run, provider: Provider, longest: float, watch: Watcher, say: Callable[[str], None]) -> None:
    def report() -> None:
        done, errors = Run.objects.values_list("done", "errors").get(pk=run.pk)
        watch(done + errors, run.total)

    shard: Shard | None = None
    while states.live(run).exists():
        if seconds := states.seconds_to_wait(run):
            time.sleep(min(seconds, 1))
            continue
        try:
            if not shard:
                [shard] = shards.plan(run, provider, 1)
                shard.save()
                say(f"Run {run.pk}: {run.total - run.done} questions to ask {run.spec}.")
            return shards.ask_shard(run, shard, provider, report)
        except RetryLater as failure:
            states.wait_or_stop(run, failure, longest)
            if seconds := states.seconds_to_wait(run):
                say(f"Waiting {seconds:.0f} s. {failure}")
        except Failure as failure:
            states.stop(run, Run.State.STOPPED, str(failure))
    return None
