"""Which background processes are alive, and which jobs need someone's attention."""

import os
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, QuerySet, TextChoices
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation import access
from annotation.core.outages import disk_is_full
from annotation.jobs.queue import LEASE, due
from annotation.models import Job
from annotation.models.jobs import Heartbeat

PULSE_SECONDS = LEASE.total_seconds() / 4
FORGET_AFTER = timedelta(days=7)


class Broker(TextChoices):
    NONE = "none", _("Not used")
    OK = "ok", _("Reachable")
    UNREACHABLE = "unreachable", _("Unreachable")
    UNKNOWN = "unknown", _("Unknown")


@dataclass(frozen=True)
class Duty:
    name: Heartbeat.Duty
    alive: list[Heartbeat]
    last_seen_at: datetime | None
    waiting: int

    @property
    def missed(self) -> bool:
        """A worker for local models is needed only when a job waits for one."""
        return not self.alive and (self.name != Heartbeat.Duty.LOCAL or self.waiting > 0)


@dataclass(frozen=True)
class Health:
    duties: list[Duty]
    broker: Broker
    disk_full: bool

    @property
    def ok(self) -> bool:
        missed = any(duty.missed for duty in self.duties)
        return not (missed or self.disk_full or self.broker == Broker.UNREACHABLE)


def pulse(duties: Sequence[str], started_at: datetime, *, reaches_broker: bool) -> None:
    now = timezone.now()
    facts = {"started_at": started_at, "seen_at": now, "reaches_broker": reaches_broker}
    if _own().update(**facts) != len(duties):
        Heartbeat.objects.filter(seen_at__lt=now - FORGET_AFTER).delete()
        rows = (Heartbeat(host=socket.gethostname(), pid=os.getpid(), duty=duty, **facts) for duty in duties)
        Heartbeat.objects.bulk_create(rows, ignore_conflicts=True)


def sign_off() -> None:
    _own().update(seen_at=timezone.now() - LEASE)


def _own() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(host=socket.gethostname(), pid=os.getpid())


def done_here(duties: Sequence[str]) -> bool:
    """Whether a live process on this host does one of them."""
    here = Heartbeat.objects.filter(host=socket.gethostname(), duty__in=duties)
    return here.filter(seen_at__gt=timezone.now() - LEASE).exists()


def survey() -> Health:
    """From the database and the disk, so that asking never waits for a broker that is down."""
    beats, since = list(Heartbeat.objects.order_by("host", "pid")), timezone.now() - LEASE
    alive = [beat for beat in beats if beat.seen_at > since]
    waiting = dict(due().values_list("queue").annotate(Count("pk")))
    duties = [
        Duty(
            name,
            [beat for beat in alive if beat.duty == name],
            max((beat.seen_at for beat in beats if beat.duty == name), default=None),
            waiting.get(name, 0),
        )
        for name in Heartbeat.Duty
    ]
    return Health(duties, _broker(alive), disk_is_full())


def _broker(alive: list[Heartbeat]) -> Broker:
    if not settings.REDIS_URL:
        return Broker.NONE
    if not alive:
        return Broker.UNKNOWN
    return Broker.OK if all(beat.reaches_broker for beat in alive) else Broker.UNREACHABLE


def whole_jobs(member: access.Member) -> QuerySet[Job]:
    """A job that is part of another is told of, and retried, through that one."""
    return access.jobs(member).exclude(params__has_key="part_of").select_related("project")


def unmended(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.filter(state=Job.State.FAILED, retried_as=None).exclude(params__has_key="part_of")
