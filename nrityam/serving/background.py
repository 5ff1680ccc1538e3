"""What the worker and beat share: their logs, their loops and their signs of life."""

import logging
import os
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NoReturn

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from annotation.core.outages import DATABASE_DOWN
from annotation.jobs import health
from annotation.jobs.running import hand_back
from nrityam import logs

PAUSE_AFTER_FAULT = 2

logger = logging.getLogger(__name__)


def start_celery(duties: Sequence[str]) -> Any:
    """Returns the Celery app. From here on, the process shows as alive."""
    from celery.signals import setup_logging

    from nrityam.celery import app

    logs.log_uncaught()
    # It advises a flag that our commands do not have.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    logging.getLogger("annotation.jobs").setLevel(logging.INFO)
    # With a receiver here, Celery leaves our handler alone and adds none that would show secrets.
    setup_logging.connect(lambda **_: None, weak=False)
    # Celery's Django support would run the system checks, which load every page and its libraries.
    os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
    app.loader.import_default_modules()
    app.finalize()
    started_at = timezone.now()
    repeat(lambda: health.pulse(duties, started_at, reaches_broker=broker_answers()), health.PULSE_SECONDS)
    return app


def repeat(step: Callable[[], object], pause: float, *, first_after: float = 0) -> None:
    """In a thread of its own, which no fault ends."""

    def loop() -> None:
        time.sleep(first_after)
        while True:
            time.sleep(pause if _survive(step) else max(pause, PAUSE_AFTER_FAULT))

    threading.Thread(target=loop, daemon=True).start()


def _survive(step: Callable[[], object]) -> bool:
    try:
        step()
    except DATABASE_DOWN as error:
        logger.warning("The database cannot be used: %s", error)
    except Exception:
        logger.exception("A background step failed")
    else:
        return True
    connection.close()
    return False


def broker_answers() -> bool:
    if not settings.REDIS_URL:
        return True
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1) as client:
            # A Redis that is full, or read-only, still answers a ping.
            return bool(client.set("nrityam.probe", 1, ex=60))
    except redis.RedisError:
        return False


def leave(*_: object, **__: object) -> NoReturn:
    """Jobs are built to survive a kill, so there is nothing to wait for."""
    with suppress(*DATABASE_DOWN):
        hand_back()
        health.sign_off()
    os._exit(0)


def check_alive(duties: Sequence[str]) -> None:
    try:
        alive = health.done_here(duties)
    except DATABASE_DOWN as error:
        raise CommandError(f"The database cannot be used: {error}") from error
    if not alive:
        raise CommandError("No such process is alive on this host.")
