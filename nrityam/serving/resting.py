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

    def __init__(self, lock: threading.Lock) -> None:
        super().__init__(lock)
        self.asked_at = 0.0
        self.thread = threading.local()

    def notify(self, n: int = 1) -> None:
        """Wakes the thread that worked last. Its connection's cache is warm, and the others can rest."""
        self.asked_at = time.monotonic()
        self._waiters.rotate()  # type: ignore[attr-defined]
        super().notify(n)

    def wait(self, timeout: float | None = None) -> bool:
        rested = getattr(self.thread, "rested", False)
        woken = super().wait(timeout if rested else IDLE_SECONDS)
        self.thread.rested = not woken
        if not woken:
            self._let_go()
        return woken

    def _let_go(self) -> None:
        # Each thread maps the SQLite file, and holds every page that it read.
        if connection.vendor == "sqlite":
            connection.close()
        if time.monotonic() - self.asked_at >= IDLE_SECONDS:
            give_back_memory()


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
    dispatcher.queue_cv = _Rest(dispatcher.lock)
    dispatcher.set_thread_count(count)
    return dispatcher
