"""Approved items over time, against the plan."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, DateField
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.models import Locale, Project, State, User, Verb
from annotation.models.base import fill
from annotation.projects.configuration import lock_project
from review.models import Schedule
from review.progress.counts import counted

FARTHEST_DAYS = 3650


class Total(NamedTuple):
    day: date
    approved: int


@dataclass(frozen=True)
class Timeline:
    """`days` has the running total for each day on which it rose. Lines are in a box of 100 by 100."""

    days: list[Total]
    target: int
    plan: Schedule | None
    today: date

    @property
    def approved(self) -> int:
        return self.days[-1].approved if self.days else 0

    @property
    def planned(self) -> int | None:
        """By today."""
        if not self.plan or not self.target:
            return None
        share = (self.today - self.plan.start) / (self.plan.end - self.plan.start)
        return round(self.target * min(max(share, 0), 1))

    @property
    def first_day(self) -> date:
        began = (self.days[0].day if self.days else self.today) - timedelta(days=1)
        return min(began, self.plan.start) if self.plan else began

    @property
    def last_day(self) -> date:
        return max(self.today, self.plan.end) if self.plan else self.today

    @property
    def top(self) -> int:
        return max(self.target, self.approved, 1)

    @property
    def approved_line(self) -> str:
        points, before = [(self.first_day, 0)], 0
        for day, total in self.days:
            points += [(day - timedelta(days=1), before), (day, total)]
            before = total
        return self._line([*points, (self.today, before)])

    @property
    def plan_line(self) -> str:
        """Without a plan, it is level with the target."""
        begins = (self.plan.start, 0) if self.plan else (self.first_day, self.target)
        ends = self.plan.end if self.plan else self.last_day
        return self._line([begins, (ends, self.target), (self.last_day, self.target)])

    def _line(self, points: list[tuple[date, int]]) -> str:
        span = self.last_day - self.first_day
        return " ".join(
            f"{100 * ((day - self.first_day) / span):.1f},{100 - 100 * total / self.top:.1f}"
            for day, total in dict.fromkeys(points)
        )


def timeline(member: access.Member, locales: list[Locale]) -> Timeline:
    """An item that is approved now counts from its latest approval."""
    approved = counted(member, locales).filter(state=State.APPROVED)
    # SQLite would call Python for each row to truncate a date.
    by_day = dict(approved.values_list(Cast("state_since", DateField())).annotate(Count("pk")))
    days = sorted(by_day)
    totals = list(map(Total, days, accumulate(by_day[day] for day in days)))
    target = sum(locale.target for locale in locales)
    return Timeline(totals, target, schedule_of(member.project), timezone.now().date())


def schedule_of(project: Project) -> Schedule | None:
    return Schedule.objects.filter(project=project).first()


@transaction.atomic
def set_schedule(actor: User, project: Project, *, start: date, end: date) -> Schedule:
    access.require_admin(actor, project.pk)
    lock_project(project)
    for name, day in (("start", start), ("end", end)):
        if abs(day - timezone.now().date()).days > FARTHEST_DAYS:
            raise ValidationError({name: _("Choose a day within ten years of today.")})
    plan = schedule_of(project) or Schedule(project=project)
    if (plan.start, plan.end) != (start, end):
        fill(plan, {"start": start, "end": end})
        plan.save()
        record_event(actor, project, Verb.PROJECT_CHANGED, plan_start=str(start), plan_end=str(end))
    return plan
