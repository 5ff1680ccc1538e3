"""Giving memory back while nobody is using the server."""

import ctypes
import gc
import sys
import threading
import time
from typing import Any

from django.db import connection
from waitress.task import ThreadedTaskDispatcher

IDLE_SECONDS = 3.0
WORKER_IDLE_SECONDS = 30.0


def give_back_memory() -> None:
    """glibc keeps what a large request freed, unless it is asked. Other C libraries have no such call."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(ctypes.c_size_t(0))


class _Rest(threading.Condition):
    """What a request thread waits on."""

    def __init__(self, dispatcher: Any) -> None:
        super().__init__(dispatcher.lock)
        self.dispatcher = dispatcher
        self.resting: set[int] = set()

    def notify(self, n: int = 1) -> None:
        """Wakes the thread that worked last. Its connection's cache is warm, and the others can rest."""
        self._waiters.rotate()  # type: ignore[attr-defined]
        super().notify(n)

    def wait(self, timeout: float | None = None) -> bool:
        thread = threading.get_ident()
        woken = super().wait(timeout if thread in self.resting else IDLE_SECONDS)
        # A request may have come just as the wait ran out.
        if woken or self.dispatcher.queue:
            self.resting.discard(thread)
            return woken
        self.resting.add(thread)
        # Each thread maps the SQLite file, and holds every page that it read.
        if connection.vendor == "sqlite":
            connection.close()
        if len(self.resting) == len(self.dispatcher.threads):
            give_back_memory()
        return False


class Shift:
    """A worker keeps the libraries and models that its jobs loaded. Only a new process is free of them."""

    def __init__(self) -> None:
        self.busy_at: float | None = None

    def is_over(self, busy: bool) -> bool:
        if busy:
            self.busy_at = time.monotonic()
        return self.busy_at is not None and time.monotonic() - self.busy_at > WORKER_IDLE_SECONDS


def request_threads(count: int) -> Any:
    dispatcher = ThreadedTaskDispatcher()
    dispatcher.queue_cv = _Rest(dispatcher)
    dispatcher.set_thread_count(count)
    return dispatcher
