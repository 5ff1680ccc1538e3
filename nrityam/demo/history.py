"""The demo's past. Its work is done now, in order and by the real rules, and its rows are then dated back."""

import random
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from heapq import heappop, heappush
from itertools import count
from typing import Any

from django.apps import apps
from django.db import connection, models
from django.utils import timezone

from annotation.jobs.running import Watcher
from annotation.models import Job, Project, User

DAYS = 35
# Yields how long its people take before its next step.
Story = Iterator[timedelta]


class History:
    """Made before the project, in the same transaction, so that nobody ever reads a row's first date."""

    def __init__(self, watch: Watcher) -> None:
        self.chance = random.Random(0)
        self._watch, self._order = watch, count()
        self._start = timezone.now() - timedelta(days=DAYS)
        self._due: list[tuple[datetime, int, Story]] = []
        # When each step really began, and when it is said to have.
        self._marks = [(timezone.now(), self._start)]

    def date_of(self, day: int) -> date:
        return self._start.date() + timedelta(days=day)

    def between(self, least: float, most: float, unit: str) -> timedelta:
        return timedelta(**{unit: self.chance.uniform(least, most)})

    def begin(self, day: float, story: Story) -> None:
        heappush(self._due, (self._start + timedelta(days=day), next(self._order), story))

    def do(self, day: float, action: Callable[..., object], *args: Any, **options: Any) -> None:
        def story() -> Story:
            action(*args, **options)
            yield from ()

        self.begin(day, story())

    def play(self, project: Project) -> None:
        """Take every story to its end, and date what they stored."""
        if not (project.is_demo and connection.in_atomic_block):
            raise ValueError("Only a demo is dated back, and only while it is being made.")
        while self._due:
            moment, order, story = heappop(self._due)
            now = timezone.now()
            # However slow the machine, no step overtakes the one before.
            self._marks.append((now, max(moment, self._said(now))))
            if (pause := next(story, None)) is not None:
                heappush(self._due, (moment + pause, order, story))
            self._watch((moment - self._start).days, DAYS)
        now = timezone.now()
        for model in apps.get_models():
            # A job is for today's worker, which would take an old one for a fault.
            if model is not Job and (path := _path_to_project(model)):
                self._backdate(model._base_manager.filter(**{path: project.pk}), now)
        self._marks = [(now, self._said(now))]

    def _said(self, real: datetime) -> datetime:
        began, moment = self._marks[bisect_right(self._marks, real, key=lambda mark: mark[0]) - 1]
        return moment + (real - began)

    def _backdate(self, rows: models.QuerySet[Any], now: datetime) -> None:
        """In SQL, since many of these rows are insert-only."""
        meta, quoted = rows.model._meta, connection.ops.quote_name
        for field in (each for each in meta.concrete_fields if isinstance(each, models.DateTimeField)):
            new = rows.filter(**{f"{field.name}__range": (self._marks[0][0], now)})
            dated = [
                (connection.ops.adapt_datetimefield_value(self._said(real)), pk)
                for pk, real in new.values_list("pk", field.name)
            ]
            table, column, key = (quoted(str(name)) for name in (meta.db_table, field.column, meta.pk.column))
            with connection.cursor() as cursor:
                cursor.executemany(f"UPDATE {table} SET {column} = %s WHERE {key} = %s", dated)


def _path_to_project(model: type[models.Model]) -> str | None:
    """The shortest lookup from a row to the one project that it belongs to."""
    if model is User:
        return "memberships__project"
    reached = deque([(model, "")])
    while reached:
        at, path = reached.popleft()
        if at is Project:
            return f"{path}pk"
        for field in at._meta.concrete_fields:
            if isinstance(field, models.ForeignKey) and (not field.null or field.related_model is Project):
                reached.append((field.related_model, f"{path}{field.name}__"))
    return None
