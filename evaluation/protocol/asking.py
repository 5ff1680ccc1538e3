"""Sending many prompts: bounded concurrency, backoff, a cap, and cancelling."""

import random
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice, takewhile
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from evaluation.providers import Failure, Fatal, Prompt, Provider, Reply, RetryLater
from evaluation.providers.failures import Adjusted, RateLimited, Unreachable

Result = TypeVar("Result")
POLL_SECONDS = 0.2
# A server that has answered nothing yet is given up on sooner.
ERRORS_AT_FIRST = 8


class CapReached(Failure):
    pass


class Cancelled(Failure):
    pass


@dataclass(frozen=True, slots=True)
class Limits:
    concurrency: int = 8
    # Every request counts, retries too. For a local model, a prompt is a request.
    max_requests: int | None = None
    # Tries for one prompt before it is an error. Being rate limited uses none up.
    attempts: int = 4
    first_backoff: float = 0.5
    # A prompt that would wait longer than this in all hands the wait back to the caller.
    longest_wait: float = 30
    # So many prompts in a row that the server fails on mean that it is down.
    errors_in_a_row: int = 50
    # Seconds for which a server that has never replied is tried again. It may be loading its model.
    first_silence: float = 180

    def __post_init__(self) -> None:
        if min(self.concurrency, self.attempts, self.errors_in_a_row) < 1 or self.first_backoff <= 0:
            raise ValueError("Concurrency, attempts, errors in a row and the backoff must be above zero.")


@dataclass(slots=True)
class _Call:
    indexes: list[int]
    due: float = 0
    retries: int = 0
    failures: int = 0
    waited: float = 0


class Asking(Generic[Result]):
    """Iterate once, for each result as it completes. `requests` counts what has been sent.

    If it cannot finish, it yields the replies still under way and then raises `RetryLater`, `QuotaSpent`,
    `Fatal`, `CapReached` or `Cancelled`. To resume, ask for what was not yielded.
    `cancelled` is called in the iterating thread, at least five times a second.
    `follow_up` may return a prompt to send in place of yielding a reply.
    """

    def __init__(
        self,
        provider: Provider,
        prompts: Sequence[Prompt],
        result: Callable[[int, Reply], Result],
        limits: Limits | None,
        cancelled: Callable[[], bool] | None,
        follow_up: Callable[[int, Reply], Prompt | None] = lambda index, reply: None,
    ) -> None:
        self.requests = 0
        self._provider, self._prompts, self._result = provider, list(prompts), result
        self._follow_up = follow_up
        self._limits, self._cancelled = limits or Limits(), cancelled or (lambda: False)
        self._fresh = deque(range(len(prompts)))
        if provider.batch_size > 1:
            # Prompts of like length need little padding.
            order = [(not prompt.letters, len(prompt.text)) for prompt in prompts]
            self._fresh = deque(sorted(self._fresh, key=order.__getitem__))
        self._waiting: list[_Call] = []
        self._flying: dict[Future[list[Reply]], _Call] = {}
        self._landed: SimpleQueue[Future[list[Reply]]] = SimpleQueue()
        # One request goes alone at first, so a wrong key or a rejected parameter is met only once.
        self._seats = 1
        self._paused_until = 0.0
        self._errors = 0
        self._reached = False
        self._begun = time.monotonic()
        self._stop: Exception | None = None

    def __iter__(self) -> Iterator[Result]:
        pool = ThreadPoolExecutor(self._limits.concurrency, thread_name_prefix="asking")
        try:
            self._heed_cancel()
            while self._flying or (not self._stop and (self._fresh or self._waiting)):
                self._dispatch(pool)
                # After dispatching, so that the server works while the caller does.
                self._heed_cancel()
                for future in self._completed():
                    call = self._flying.pop(future)
                    for index, reply in zip(call.indexes, self._settle(call, future), strict=False):
                        if prompt := self._follow_up(index, reply):
                            self._prompts[index] = prompt
                            self._fresh.appendleft(index)
                        else:
                            yield self._result(index, reply)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        if self._stop and (self._fresh or self._waiting):
            raise self._stop

    def _heed_cancel(self) -> None:
        if self._cancelled():
            self._halt(Cancelled("The run was cancelled."))

    def _halt(self, reason: Exception) -> None:
        """The first reason stands, unless it is a wait and this one is longer or final."""
        stop = self._stop
        if isinstance(stop, RetryLater) and isinstance(reason, RetryLater):
            self._stop = max(stop, reason, key=lambda failure: failure.seconds)
        elif stop is None or isinstance(stop, RetryLater):
            self._stop = reason

    def _dispatch(self, pool: ThreadPoolExecutor) -> None:
        cap = self._limits.max_requests
        while not self._stop and (self._fresh or self._waiting):
            room = self._provider.batch_size if cap is None else cap - self.requests
            if room < (len(self._waiting[0].indexes) if self._waiting else 1):
                self._halt(CapReached(f"The cap of {cap} requests was reached."))
            elif call := self._next_call(min(room, self._provider.batch_size)):
                self.requests += len(call.indexes)
                prompts = [self._prompts[index] for index in call.indexes]
                future = pool.submit(self._provider.reply, prompts)
                self._flying[future] = call
                future.add_done_callback(self._landed.put)
            else:
                return

    def _next_call(self, size: int) -> _Call | None:
        now = time.monotonic()
        if now < self._paused_until:
            return None
        if due := next((call for call in self._waiting if call.due <= now), None):
            self._waiting.remove(due)
            return due
        # A call that is backing off keeps its seat, which slows the run when the server is struggling.
        if self._fresh and len(self._flying) + len(self._waiting) < self._seats:
            # Free text is written one reply at a time, so a batch would keep finished ones from being stored.
            choices = takewhile(lambda index: self._prompts[index].letters, islice(self._fresh, size))
            return _Call([self._fresh.popleft() for _ in range(len(list(choices)) or 1)])
        return None

    def _completed(self) -> list[Future[list[Reply]]]:
        now = time.monotonic()
        moments = [] if self._stop else [max(call.due, self._paused_until) for call in self._waiting]
        timeout = max(0, min([POLL_SECONDS, *(moment - now for moment in moments)]))
        if self._stop and not self._flying:
            return []
        try:
            first = self._landed.get(timeout=timeout)
        except Empty:
            return []
        return [first, *(self._landed.get() for _ in range(self._landed.qsize()))]

    def _settle(self, call: _Call, future: Future[list[Reply]]) -> list[Reply]:
        """The call's replies, or none if it has gone back to wait."""
        try:
            replies = future.result()
        except Adjusted:
            replies = []
        except RetryLater as failure:
            replies = self._back_off(call, failure)
        except Exception as error:
            # Even after a bug, the replies under way are paid for and must reach the caller.
            self._halt(error)
            replies = []
        else:
            self._errors, self._reached = 0, True
            self._open_seats()
        if not replies:
            self._waiting.append(call)
        return replies

    def _open_seats(self) -> None:
        self._seats = 1 if self._provider.local else self._limits.concurrency

    def _back_off(self, call: _Call, failure: RetryLater) -> list[Reply]:
        limits = self._limits
        call.failures += not isinstance(failure, RateLimited)
        silent = isinstance(failure, Unreachable) and not self._reached
        if silent and (
            call.failures >= limits.attempts or time.monotonic() - self._begun > limits.first_silence
        ):
            self._halt(Fatal(str(failure)))
            return []
        if call.failures >= limits.attempts:
            return self._give_up(call, failure)
        # The jitter keeps workers that failed together from returning together.
        seconds = max(failure.seconds, limits.first_backoff * 2**call.retries * random.uniform(1, 1.25))
        call.retries += 1
        call.waited += seconds
        call.due = time.monotonic() + seconds
        if isinstance(failure, RateLimited):
            self._paused_until = max(self._paused_until, call.due)
        if call.waited > limits.longest_wait:
            self._halt(RetryLater(str(failure), seconds))
        return []

    def _give_up(self, call: _Call, failure: RetryLater) -> list[Reply]:
        self._open_seats()
        self._errors += 1
        if self._errors >= self._limits.errors_in_a_row or (
            self._errors >= ERRORS_AT_FIRST and not self._reached
        ):
            self._halt(Fatal(f"{self._errors} prompts in a row failed. The last: {failure}"))
        return [Reply(error=str(failure), transient=True)] * len(call.indexes)
