"""Dividing a run into shards, and asking one shard's questions. A job and the command both do this."""

import functools
import time
from collections import Counter
from collections.abc import Callable
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Image
from evaluation import protocol
from evaluation.models import Prediction, Run, Shard
from evaluation.protocol import NATIVE, Cancelled, CapReached, Limits, Outcome, Question
from evaluation.providers import Fatal, Options, Provider, open_provider
from evaluation.runs import states
from evaluation.runs.erasing import quotes_taken_down
from evaluation.runs.scope import Pinned, pinned, scope_of
from evaluation.runs.stored import ERROR
from exports.models import Release, ReleaseItem

# Fewer questions than this are not worth a worker of their own.
SMALLEST_SHARD = 50
STORE_SECONDS = 0.2
# Called with each batch, inside the transaction that stores it.
Checkpoint = Callable[[], None]


def provider_for(run: Run) -> Provider:
    return open_provider(run.spec, Options(**run.options), run.settings)


def plan(run: Run, provider: Provider, most: int) -> list[Shard]:
    """This round's shards, not yet saved. The cap is dealt out, so that they cannot pass it together."""
    scope, items = scope_of(run), pinned(run.release)
    # Asking a server about images costs a request, so it is asked only if the answer matters.
    if any(each.record.image for each in scope.choose(items, images=True)):
        protocol.sees_images(provider)
    chosen = scope.choose(items, images=bool(provider.sees_images))
    if not chosen:
        raise Fatal(_("The release has no such items for this model. A text model gets text items."))
    positions = {each.record.id: each.position for each in chosen}
    pending = _pending(run, chosen)
    count = max(1, min(most, len(pending) // SMALLEST_SHARD))
    sizes = Counter(positions[question.item] % count for question in pending)
    questions = scope.questions(chosen)
    longest = max((each.max_tokens for each in questions), default=None)
    run.total, run.settings = len(questions), _settings(run, provider) | {"max_tokens": longest}
    states.live(run).update(total=run.total, settings=run.settings)
    caps = _deal(run, [sizes[number] for number in range(count)])
    return [
        Shard(run=run, round=run.round, number=number, out_of=count, max_requests=cap)
        for number, cap in enumerate(caps)
    ]


def _deal(run: Run, sizes: list[int]) -> list[int | None]:
    if run.max_requests is None:
        return [None] * len(sizes)
    left = max(0, run.max_requests - run.requests)
    parts = [left * size // max(sum(sizes), 1) for size in sizes]
    return [parts[0] + left - sum(parts), *parts[1:]]


@functools.cache
def _version() -> str:
    return version("nrityam")


def _settings(run: Run, provider: Provider) -> dict[str, Any]:
    used = provider.settings()
    versions = used["versions"] | {"nrityam": _version()}
    scope = scope_of(run)
    instruction = None if scope.template or scope.instruction == NATIVE else scope.preamble
    return run.settings | used | {"instruction": instruction, "versions": versions}


def _pending(run: Run, items: list[Pinned]) -> list[Question]:
    pins = {each.record.id: each.pk for each in items}
    settled = run.predictions.filter(~ERROR | Q(round=run.round))
    stored = set(settled.values_list("pin", "language", "variant"))
    questions = scope_of(run).questions(items)
    return [each for each in questions if (pins[each.item], each.language, each.variant) not in stored]


def _read_image(name: str) -> bytes:
    path = PurePosixPath(name)
    with default_storage.open(Image(sha256=path.stem, extension=path.suffix[1:]).storage_name) as file:
        return bytes(file.read())


def ask_shard(run: Run, shard: Shard, provider: Provider, checkpoint: Checkpoint) -> None:
    """Returns when finished, capped or no longer wanted. Raises `RetryLater`, `QuotaSpent` or `Fatal`."""
    while not shard.finished and states.wanted(run).exists():
        try:
            _Sitting(run, shard, provider, checkpoint).ask()
        except Cancelled:
            # If it was a takedown, the next sitting leaves its questions out.
            continue
        except CapReached:
            return
        shard.finished = True
        shard.save(update_fields=["finished"])


class _Sitting:
    """Replies are stored in small batches: a commit for each would keep the server waiting."""

    def __init__(self, run: Run, shard: Shard, provider: Provider, checkpoint: Checkpoint) -> None:
        self.run, self.shard, self.provider, self.checkpoint = run, shard, provider, checkpoint
        self.edition = Release.objects.get(pk=run.release_id).edition
        chosen = scope_of(run).choose(pinned(run.release), images=bool(provider.sees_images))
        own = [each for each in chosen if each.position % shard.out_of == shard.number]
        self.items = {each.record.id: each for each in own}
        self.unsaved: list[Prediction] = []
        self.still_wanted = states.wanted(run).filter(release__edition=self.edition)
        self.counted, self.looked_at, self.wanted = 0, 0.0, True
        left = None if shard.max_requests is None else max(0, shard.max_requests - shard.requests)
        self.asking = protocol.ask(
            provider,
            _pending(run, own),
            Limits(run.concurrency, left),
            read_image=_read_image,
            cancelled=self._between_replies,
            read=scope_of(run).read,
        )

    def ask(self) -> None:
        try:
            for prediction in self.asking:
                self.unsaved.append(self._row(prediction))
        finally:
            self._store()

    def _between_replies(self) -> bool:
        if len(self.unsaved) >= self.run.concurrency or time.monotonic() - self.looked_at > STORE_SECONDS:
            if self.unsaved:
                self._store()
            else:
                self._look()
            self.looked_at = time.monotonic()
        return not self.wanted

    def _look(self) -> None:
        self.wanted = self.still_wanted.exists()

    def _row(self, prediction: protocol.Prediction) -> Prediction:
        data, item = prediction.as_dict(), self.items[prediction.question.item]
        return Prediction(
            run=self.run,
            pin_id=item.pk,
            round=self.run.round,
            correct=prediction.is_right(item.record),
            **{name: data[name] for name in ("language", "variant", "prompt", "option", "outcome")},
            **{name: data[name] for name in ("logprobs", "letter_mass", "reply")},
            **{name: data[name] or "" for name in ("choice", "method", "follow_up", "error")},
            followed_up=prediction.follow_up is not None,
        )

    @transaction.atomic
    def _store(self) -> None:
        rows, self.unsaved = self.unsaved, []
        sent, self.counted = self.asking.requests - self.counted, self.asking.requests
        run = Run.objects.filter(pk=self.run.pk)
        # This takes the lock that a takedown takes, so the look after it sees any that came first.
        run.update(requests=F("requests") + sent, active_at=timezone.now())
        self._look()
        if not self.wanted:
            gone = ReleaseItem.objects.filter(pk__in={row.pin_id for row in rows}, taken_down=True)
            erased = set(gone.values_list("pk", flat=True))
            rows = [row for row in rows if row.pin_id not in erased]
            if quotes_taken_down(self.run):
                for row in rows:
                    row.prompt = ""
        if rows:
            Prediction.objects.bulk_create(rows, ignore_conflicts=True)
            run.update(**self._progress(rows))
        self.shard.requests += sent
        self.shard.save(update_fields=["requests"])
        self.checkpoint()

    def _progress(self, rows: list[Prediction]) -> dict[str, Any]:
        errors = sum(row.outcome == Outcome.ERROR for row in rows)
        fields: dict[str, Any] = {"done": F("done") + (len(rows) - errors), "waits": 0}
        if errors:
            fields["errors"] = F("errors") + errors
        # A shard that has learnt nothing must not undo what another has recorded.
        if (settings := _settings(self.run, self.provider)) != self.run.settings:
            fields["settings"] = self.run.settings = settings
        return fields
