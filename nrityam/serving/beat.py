"""Celery beat, which has one of the workers do the chores every few minutes."""

import signal

from annotation.jobs.chores import CHORE_SECONDS
from annotation.jobs.queue import broker_queue
from annotation.models import Job
from annotation.models.jobs import Heartbeat
from nrityam.serving.background import leave, start_celery


def run_beat() -> None:
    from celery.beat import Scheduler, Service

    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, leave)
    app = start_celery([Heartbeat.Duty.CHORES])
    options = {"queue": broker_queue(Job.Queue.DEFAULT), "expires": CHORE_SECONDS}
    app.conf.beat_schedule = {"chores": {"task": "run_chores", "schedule": CHORE_SECONDS, "options": options}}
    # The plain scheduler keeps no file, which a kill could damage.
    Service(app, scheduler_cls=Scheduler).start()
