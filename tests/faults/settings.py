"""The real settings, with a lease that spares the tests most of their wait for a dead worker."""

from annotation.jobs.chores import CHORES
from nrityam.settings import *  # noqa: F403
from nrityam.settings import DATA_DIR, STORAGES

JOB_LEASE_SECONDS = 4
# Nor do they wait for static files to be compressed.
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
CHORES.append(f"{__name__}.note_chores")


def note_chores():
    (DATA_DIR / "chores-done").touch()
