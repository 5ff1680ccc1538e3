"""What holds each locale up, whom it waits for, and what would mend it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property, partial
from itertools import compress
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django_stubs_ext import StrOrPromise

from annotation import access
from annotation.core import formatting
from annotation.models import Item, Locale, Membership, Phase, Project, Role, User
from annotation.people import team
from review.progress.counts import Progress
from review.progress.people import last_active, seen_by
from review.progress.queues import NO_WRITER, QUEUES, REASONS, UNWRITTEN, Queue, Reason

Takers = Callable[[], dict[int, list[int]]]


class Action(NamedTuple):
    label: StrOrPromise
    url: str


class Person(NamedTuple):
    user: User
    last_active: datetime | None
    # Whether the reader may open their page.
    managed: bool


class Tally(NamedTuple):
    """Items by author."""

    everything: Counter[int]
    originals: Counter[int]


@dataclass(frozen=True)
class Cause:
    member: access.Member
    locale: Locale
    reason: Reason
    count: int
    # How many of them the target needs. It needs no translation, and no spare item.
    needed: int
    find_people: Callable[[], list[Person]]
    # Whether pilot items are in the count.
    pilots: bool = False

    @cached_property
    def waits_for(self) -> list[Person]:
        """Those who may take some of the work. Where an author has left, that author."""
        return self.find_people()

    @property
    def blocked(self) -> bool:
        return self.reason.blocked

    @property
    def weight(self) -> tuple[int, int]:
        return self.needed, self.count

    @property
    def author_left(self) -> bool:
        return self.reason.author_left

    @property
    def message(self) -> str:
        """It names nobody, because everyone who works on the locale may read it."""
        return self.reason.words % {
            "count": self.count,
            "n": formatting.number(self.count),
            "who": self._who(),
        }

    @property
    def people(self) -> list[Person]:
        return self.waits_for if self.member.browses_all or self.member.manages_in(self.locale.pk) else []

    @property
    def items_url(self) -> str | None:
        readable = self.member.browses_all or self.locale.pk in self.member.open_locale_ids
        if self.reason.code not in REASONS or not readable:
            return None
        query = {"locale": self.locale.code, "held_up_by": self.reason.code}
        if not self.pilots:
            query["phase"] = Phase.MAIN
        if self.author_left:
            query["author"] = self.waits_for[0].user.username
        return f"{reverse('items', args=[self.member.project.slug])}?{urlencode(query)}"

    @property
    def action(self) -> Action | None:
        """None for someone who could not take it."""
        project = self.member.project
        if self.author_left and self.member.manages_in(self.locale.pk) and self.waits_for[0].managed:
            return Action(
                _("Hand them on"), reverse("person", args=[project.slug, self.waits_for[0].user.pk])
            )
        if self.reason.role and team.may_grant(self.member, self.reason.role, self.locale.pk):
            return add_person(project, self.reason.role, self.locale)
        return Action(_("Open them"), self.items_url) if self.items_url else None

    def _who(self) -> str:
        n, role = len(self.waits_for), self.reason.role
        who = {
            Role.VALIDATOR: ngettext("one validator", "%(n)d validators", n),
            Role.ANALYST: ngettext("one analyst", "%(n)d analysts", n),
            Role.ANNOTATOR: ngettext("one annotator", "%(n)d annotators", n),
            None: ngettext("one author", "%(n)d authors", n),
        }[role] % {"n": n}
        latest = max((each.last_active for each in self.waits_for if each.last_active), default=None)
        if not latest:
            return _("%(who)s, not yet at work") % {"who": who}
        if (days := (timezone.now() - latest).days) < 1:
            return _("%(who)s, active in the last day") % {"who": who}
        words = ngettext("%(who)s, last active %(n)d day ago", "%(who)s, last active %(n)d days ago", days)
        return words % {"who": who, "n": days}


def add_person(project: Project, role: str, locale: Locale | None = None) -> Action:
    labels = {
        Role.ANNOTATOR: _("Add an annotator"),
        Role.VALIDATOR: _("Add a validator"),
        Role.ANALYST: _("Add an analyst"),
    }
    query = {"role": str(role)} | ({"locale": locale.code} if locale and role != Role.ANALYST else {})
    return Action(labels[Role(role)], f"{reverse('people', args=[project.slug])}?{urlencode(query)}")


def everyone(member: access.Member) -> dict[int, Person]:
    return {user.pk: Person(user, last_active(user), user.managed) for user in seen_by(member)}


def causes(
    member: access.Member, rows: list[Progress], people: dict[int, Person], *, pilots: bool = False
) -> list[Cause]:
    """Those that are blocked come first, and then those that hold up most."""
    project = member.project
    locales = {row.locale.pk: row.locale for row in rows}
    begun_and_needed = {row.locale.pk: row.remaining - row.unwritten for row in rows}
    within = Q(locale__in=list(locales), phase__in=[Phase.MAIN, Phase.PILOT] if pilots else [Phase.MAIN])
    found = []

    def add(
        locale_id: int, reason: Reason, count: int, needed: int, who: Iterable[int] | Takers = ()
    ) -> None:
        def find() -> list[Person]:
            return [people[pk] for pk in (who()[locale_id] if callable(who) else who)]

        found.append(Cause(member, locales[locale_id], reason, count, needed, find, pilots))

    for queue in QUEUES:
        items = queue.items(project).filter(within)
        # Read once for all locales, and only if asked for: the inbox seldom does.
        takers = cache(partial(_takers, project, queue, items))
        for (locale_id, reason), (authors, originals) in _tallies(project, queue, items).items():
            most = begun_and_needed[locale_id]
            needed = min(originals.total(), most)
            if reason.author_left:
                # Each author's items are handed on from that author's page.
                for author, count in authors.items():
                    add(locale_id, reason, count, min(originals[author], most), [author])
            elif reason.blocked or not queue.takers:
                add(locale_id, reason, authors.total(), needed)
            else:
                # Where no role would help, only an item's author may take it.
                add(locale_id, reason, authors.total(), needed, takers if reason.role else sorted(authors))
    active = project.memberships.filter(role=Role.ANNOTATOR, status=Membership.Status.ACTIVE)
    writers = _by_locale(active, "locale")
    for row in rows:
        if row.unwritten:
            own = writers[row.locale.pk]
            add(row.locale.pk, UNWRITTEN if own else NO_WRITER, row.unwritten, row.unwritten, own)
    return sorted(
        found, key=lambda cause: (not cause.blocked, -cause.needed, -cause.count, cause.reason.code)
    )


def _tallies(project: Project, queue: Queue, items: QuerySet[Item]) -> dict[tuple[int, Reason], Tally]:
    """Counted here, because GROUP BY would compile every subquery a second time."""
    found: dict[tuple[int, Reason], Tally] = defaultdict(lambda: Tally(Counter(), Counter()))
    blocks = queue.blocks(project)
    if queue.served_translations:
        served = queue.served_translations(project)
        for locale_id, author, count in (
            items.filter(served).values_list("locale", "author").annotate(Count("pk"))
        ):
            found[locale_id, queue.served].everything[author] += count
        items = items.exclude(served)
    rows = items.annotate(is_new=Q(original=None), **{reason.code: test for reason, test in blocks.items()})
    columns = ("locale", "author", "is_new", *(reason.code for reason in blocks))
    for (locale_id, author, is_new, *met), count in Counter(rows.values_list(*columns)).items():
        tally = found[locale_id, next(compress(blocks, met), queue.served)]
        tally.everything[author] += count
        tally.originals[author] += count * is_new
    return found


def _takers(project: Project, queue: Queue, items: QuerySet[Item]) -> dict[int, list[int]]:
    """By locale, the people who may take at least one of its items."""
    assert queue.takers
    held = project.memberships.filter(role=queue.served.role).annotate(at=F("project__locales"))
    theirs = items.filter(Exists(queue.takers().filter(pk=OuterRef(OuterRef("pk")))), locale=OuterRef("at"))
    return _by_locale(held.filter(Q(locale=None) | Q(locale=F("at"))).filter(Exists(theirs)), "at")


def _by_locale(memberships: QuerySet[Membership, Any], field: str) -> dict[int, list[int]]:
    people = defaultdict(list)
    for locale_id, user_id in sorted(set(memberships.values_list(field, "user"))):
        people[locale_id].append(user_id)
    return people
