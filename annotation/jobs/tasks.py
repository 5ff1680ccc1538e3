"""Celery's view of the job table."""

from celery import shared_task
from django.db import connection

from annotation.jobs.chores import run_chores
from annotation.jobs.queue import RUN_JOB
from annotation.jobs.running import run_job


@shared_task(name=RUN_JOB)
def run_job_task(job_id: int) -> None:
    try:
        run_job(job_id)
    finally:
        connection.close()


@shared_task(name="run_chores")
def chores_task() -> None:
    run_chores()
