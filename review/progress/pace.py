"""How fast each country moves, when it will finish, and what holds it up."""

import math
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from django.db.models import Count, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.families.queries import HELD
from annotation.items.filters import day_start
from annotation.models import Item, Locale, Phase, State
from review.progress.causes import Cause, causes, everyone
from review.progress.counts import Progress, counted, progress
from review.progress.timeline import FARTHEST_DAYS, schedule_of

WINDOW_DAYS = 28
WEEKS_SHOWN = 8
WAITING = (State.IN_REVIEW, State.IN_TRANSLATION, State.CHANGES_REQUESTED)


@dataclass
class Pace:
    counts: Progress
    # The plan's last day.
    due: date | None = None
    # Approved by review within the window. An import of finished work says nothing about speed.
    recent: int = 0
    first_approval: datetime | None = None
    oldest_id: str | None = None
    oldest_since: datetime | None = None
    causes: list[Cause] = field(default_factory=list)

    @property
    def per_week(self) -> float:
        """A country that began less than a window ago is measured over its own time, at least a week."""
        if not self.first_approval:
            return 0
        days = (timezone.now().date() - self.first_approval.date()).days + 1
        return 7 * self.recent / min(max(days, 7), WINDOW_DAYS)

    @property
    def finish(self) -> date | None:
        if not self.counts.remaining or not self.per_week:
            return None
        days = math.ceil(7 * self.counts.remaining / self.per_week)
        return timezone.now().date() + timedelta(days=days) if days <= FARTHEST_DAYS else None

    @property
    def on_course(self) -> bool:
        return bool(self.due and self.finish and self.finish <= self.due)

    @property
    def weeks_late(self) -> int:
        """Against the plan, with a begun week counted whole. Nought if either day is unknown."""
        return max(math.ceil((self.finish - self.due).days / 7), 0) if self.finish and self.due else 0

    @property
    def lateness(self) -> tuple[date, int]:
        """Greatest for the slowest. A finish that is not in sight is later than any date."""
        return self.finish or (date.max if self.counts.remaining else date.min), self.counts.remaining

    @property
    def main_causes(self) -> list[Cause]:
        """Whatever is blocked, and the cause that holds up most."""
        largest = max(self.causes, key=lambda cause: cause.weight, default=None)
        return [cause for cause in self.causes if cause.blocked or cause is largest]

    @property
    def lesser_causes(self) -> list[Cause]:
        return self.causes[len(self.main_causes) :]

    @property
    def bottleneck(self) -> str:
        told = "; ".join(cause.message for cause in self.main_causes)
        idle = (
            _("the target is met") if self.counts.locale.target else _("nothing waits, and no target is set")
        )
        return f"{self.counts.locale.country_name}: {told or idle}"


@dataclass(frozen=True)
class Week:
    start: date
    end: date
    approved: int


def window_start() -> date:
    return timezone.now().date() - timedelta(days=WINDOW_DAYS - 1)


def paces(member: access.Member, locales: list[Locale] | None = None) -> list[Pace]:
    """The slowest first. By default, for the locales that this person works on."""
    plan = schedule_of(member.project)
    rows = {row.locale.pk: Pace(row, plan.end if plan else None) for row in progress(member, locales)}
    locales = [row.counts.locale for row in rows.values()]
    lately = Count("pk", filter=Q(state_since__gte=day_start(window_start())))
    for pk, recent, first in (
        _approved(member, locales).values_list("locale").annotate(lately=lately, first=Min("state_since"))
    ):
        rows[pk].recent, rows[pk].first_approval = recent, first
    for pk, public_id, since in _oldest_waiting(list(rows)):
        rows[pk].oldest_id, rows[pk].oldest_since = public_id, since
    for cause in causes(member, [row.counts for row in rows.values()], everyone(member)):
        rows[cause.locale.pk].causes.append(cause)
    return sorted(rows.values(), key=lambda row: row.lateness, reverse=True)


def weeks(member: access.Member, locale: Locale) -> list[Week]:
    """Approvals in each of the last weeks, which start on Monday."""
    today = timezone.now().date()
    starts = [today - timedelta(days=today.weekday(), weeks=back) for back in range(WEEKS_SHOWN)]
    spans = [(start, start + timedelta(weeks=1)) for start in starts]
    counts = _approved(member, [locale]).aggregate(
        **{
            f"week_{at}": Count(
                "pk", filter=Q(state_since__gte=day_start(start), state_since__lt=day_start(end))
            )
            for at, (start, end) in enumerate(spans)
        }
    )
    return [Week(start, end, counts[f"week_{at}"]) for at, (start, end) in enumerate(spans)]


def _approved(member: access.Member, locales: list[Locale]) -> QuerySet[Item]:
    return counted(member, locales).filter(state=State.APPROVED, imported_as_approved=False)


def _oldest_waiting(locale_ids: list[int]) -> list[tuple[int, str, datetime]]:
    waiting = Item.objects.filter(locale=OuterRef("pk"), phase=Phase.MAIN, state__in=WAITING)
    first = Subquery(waiting.exclude(HELD).order_by("state_since", "pk").values("pk")[:1])
    oldest = Locale.objects.filter(pk__in=locale_ids).annotate(first=first).values("first")
    return list(Item.objects.filter(pk__in=oldest).values_list("locale", "public_id", "state_since"))
