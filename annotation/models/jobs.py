from collections.abc import Collection
from typing import Any, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.core.outages import DISK_FULL, disk_is_full
from annotation.models.people import User
from annotation.models.projects import Project


class Job(models.Model):
    """Durable background work. The row is the truth; Celery only wakes a worker."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    class Queue(models.TextChoices):
        DEFAULT = "default", _("Jobs")
        LOCAL = "local", _("Local models")

    project = models.ForeignKey(Project, models.PROTECT, related_name="jobs")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=40)
    params = models.JSONField(default=dict)
    queue = models.CharField(max_length=10, choices=Queue, default=Queue.DEFAULT)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    # Also the fencing token: a worker writes only while this is the attempt that it started.
    attempts = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    lease_until = models.DateTimeField(null=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    retried_as = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")

    @classmethod
    def from_db(
        cls, db: str | None, field_names: Collection[str], values: Collection[Any], **more: Any
    ) -> Self:
        """A worker on a full disk cannot store that its job has failed. Every reader is told all the same."""
        job = super().from_db(db, field_names, values, **more)
        if {"state", "lease_until"} <= {*field_names} and job.lapsed and disk_is_full():
            job.state, job.error, job.finished_at = cls.State.FAILED, str(DISK_FULL), job.lease_until
        return job

    @property
    def lapsed(self) -> bool:
        return self.state == self.State.RUNNING and bool(
            self.lease_until and self.lease_until < timezone.now()
        )

    @property
    def obstacle(self) -> str:
        """Why it cannot start. Unlike a failed job, it needs no retry once that is mended."""
        if self.state == self.State.QUEUED and disk_is_full():
            return str(_("The server's disk is full. This job will start once there is room."))
        return ""

    @property
    def finished(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)


class Heartbeat(models.Model):
    """A process's sign of life, one for each duty. Kept in the database, it outlasts the broker."""

    class Duty(models.TextChoices):
        DEFAULT = "default", _("Jobs")
        LOCAL = "local", _("Local models")
        CHORES = "chores", _("Chores")

    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    duty = models.CharField(max_length=10, choices=Duty)
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField()
    reaches_broker = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["host", "pid", "duty"], name="one_heartbeat_a_duty")]
