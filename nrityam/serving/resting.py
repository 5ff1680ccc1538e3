"""Giving memory back while nobody is using the server."""

import threading
import time
from typing import Any

from django.db import connection
from waitress.task import ThreadedTaskDispatcher

IDLE_SECONDS = 3.0
WORKER_IDLE_SECONDS = 30.0


class _Rest(threading.Condition):
    """What a request thread waits on. Each thread maps the SQLite file, and holds every page that it read."""

    def notify(self, n: int = 1) -> None:
        """Wakes the thread that worked last. Its connection's cache is warm, and the others can rest."""
        self._waiters.rotate()  # type: ignore[attr-defined]
        super().notify(n)

    def wait(self, timeout: float | None = None) -> bool:
        if connection.vendor != "sqlite" or connection.connection is None:
            return super().wait(timeout)
        if not (woken := super().wait(IDLE_SECONDS)):
            connection.close()
        return woken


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
