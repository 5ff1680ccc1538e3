"""How fast each country moves, when it will finish, and what holds it up."""

import math
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from django.db.models import Count, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation import access
from annotation.families.queries import HELD, SOUND
from annotation.items.filters import day_start
from annotation.models import Event, Item, Locale, Membership, Phase, Role, State
from review.progress.counts import Progress, counted, progress

WINDOW_DAYS = 28
WEEKS_SHOWN = 8
FARTHEST_DAYS = 3650
# Who each waiting state waits for.
WAITS_FOR = {
    State.IN_REVIEW: Role.VALIDATOR,
    State.IN_TRANSLATION: Role.ANNOTATOR,
    State.CHANGES_REQUESTED: Role.ANNOTATOR,
}


@dataclass
class Pace:
    counts: Progress
    # Approved by review within the window. An import of finished work says nothing about speed.
    recent: int = 0
    first_approval: datetime | None = None
    oldest_id: str | None = None
    oldest_since: datetime | None = None
    # By state: the translations into this locale that somebody could work on.
    translations: Counter[str] = field(default_factory=Counter)
    # By role: when each active member last did something, or None if never.
    staff: dict[str, list[datetime | None]] = field(default_factory=dict)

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
    def bottleneck(self) -> str:
        return f"{self.counts.locale.country_name}: {self._hold_up()}"

    def _hold_up(self) -> str:
        states = Counter(self.counts.states) + self.translations
        # A queue that nobody serves comes before a longer one that somebody does.
        worst = max(
            WAITS_FOR, key=lambda at: (bool(states[at]) and not self.staff.get(WAITS_FOR[at]), states[at])
        )
        if states[worst]:
            return _queue_in_words(worst, states[worst], self.staff.get(WAITS_FOR[worst], []))
        if not self.counts.remaining:
            return (
                _("the target is met")
                if self.counts.locale.target
                else _("nothing waits, and no target is set")
            )
        words = ngettext(
            "%(n)s more item is needed from %(who)s",
            "%(n)s more items are needed from %(who)s",
            self.counts.remaining,
        )
        return words % {
            "n": f"{self.counts.remaining:,}",
            "who": _who(Role.ANNOTATOR, self.staff.get(Role.ANNOTATOR, [])),
        }


@dataclass(frozen=True)
class Week:
    start: date
    end: date
    approved: int


def window_start() -> date:
    return timezone.now().date() - timedelta(days=WINDOW_DAYS - 1)


def last_active(project_id: int, user_field: str) -> Subquery:
    events = Event.objects.filter(project=project_id, actor=OuterRef(user_field))
    return Subquery(events.order_by("-pk").values("created_at")[:1])


def paces(member: access.Member, only: Locale | None = None) -> list[Pace]:
    rows = {row.locale.pk: Pace(row) for row in progress(member, only)}
    locales = [row.counts.locale for row in rows.values()]
    lately = Count("pk", filter=Q(state_since__gte=day_start(window_start())))
    for pk, recent, first in (
        _approved(member, locales).values_list("locale").annotate(lately=lately, first=Min("state_since"))
    ):
        rows[pk].recent, rows[pk].first_approval = recent, first
    open_to_work = Item.objects.filter(
        locale__in=locales, state__in=list(WAITS_FOR), original__state__in=SOUND
    )
    for pk, state, count in open_to_work.values_list("locale", "state").annotate(Count("pk")):
        rows[pk].translations[state] = count
    for pk, public_id, since in _oldest_waiting(list(rows)):
        rows[pk].oldest_id, rows[pk].oldest_since = public_id, since
    active = member.project.memberships.filter(locale__in=locales, status=Membership.Status.ACTIVE)
    for pk, role, seen in active.annotate(seen=last_active(member.project.pk, "user")).values_list(
        "locale", "role", "seen"
    ):
        rows[pk].staff.setdefault(role, []).append(seen)
    return list(rows.values())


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
    waiting = Item.objects.filter(locale=OuterRef("pk"), phase=Phase.MAIN, state__in=list(WAITS_FOR))
    first = Subquery(waiting.exclude(HELD).order_by("state_since", "pk").values("pk")[:1])
    oldest = Locale.objects.filter(pk__in=locale_ids).annotate(first=first).values("first")
    return list(Item.objects.filter(pk__in=oldest).values_list("locale", "public_id", "state_since"))


def _queue_in_words(state: State, count: int, seen: list[datetime | None]) -> str:
    if state == State.IN_REVIEW:
        words = ngettext("%(n)s item waits for %(who)s", "%(n)s items wait for %(who)s", count)
    elif state == State.IN_TRANSLATION:
        words = ngettext("%(n)s translation waits for %(who)s", "%(n)s translations wait for %(who)s", count)
    else:
        words = ngettext(
            "%(n)s returned item waits for %(who)s", "%(n)s returned items wait for %(who)s", count
        )
    return words % {"n": f"{count:,}", "who": _who(WAITS_FOR[state], seen)}


def _who(role: Role, seen: list[datetime | None]) -> str:
    validators = role == Role.VALIDATOR
    if not seen:
        return _("a validator, and none is active") if validators else _("an annotator, and none is active")
    if validators:
        who = ngettext("one validator", "%(n)d validators", len(seen)) % {"n": len(seen)}
    else:
        who = ngettext("one annotator", "%(n)d annotators", len(seen)) % {"n": len(seen)}
    latest = max(filter(None, seen), default=None)
    if not latest:
        return _("%(who)s, not yet at work") % {"who": who}
    if timezone.now() - latest < timedelta(days=1):
        return _("%(who)s, active in the last day") % {"who": who}
    days = (timezone.now() - latest).days
    return ngettext("%(who)s, last active %(n)d day ago", "%(who)s, last active %(n)d days ago", days) % {
        "who": who,
        "n": days,
    }
