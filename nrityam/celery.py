"""The Celery app that `worker` and `beat` run. Its tasks are in `annotation.jobs.tasks`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "nrityam.settings")
app = Celery("nrityam", include=["annotation.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
