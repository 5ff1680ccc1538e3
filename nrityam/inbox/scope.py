"""An inbox's entry, and the facts that several kinds of entry share."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Exists, Q
from django.urls import reverse

from annotation import access
from annotation.models import Locale, Membership, Project, User, Verb
from review.progress import Progress, progress
from review.progress.causes import Action, Cause, Person, causes, everyone
from review.stages import SENSITIVITY


@dataclass(frozen=True)
class Entry:
    message: str
    action: Action
    locale: Locale | None = None
    user: User | None = None
    count: int | None = None
    items_url: str | None = None


@dataclass(frozen=True)
class Scope:
    member: access.Member
    # None for the whole project.
    only: list[Locale] | None = None

    @property
    def project(self) -> Project:
        return self.member.project

    def url(self, route: str, *args: object) -> str:
        return reverse(route, args=[self.project.slug, *args])

    def within(self, path: str = "locale") -> Q:
        return Q() if self.only is None else Q(**{f"{path}__in": self.only})

    @cached_property
    def progress(self) -> list[Progress]:
        return progress(self.member, self.only)

    @cached_property
    def causes(self) -> list[Cause]:
        """With pilot items, without which a trainee never becomes active."""
        return causes(self.member, self.progress, self.people, pilots=True)

    @cached_property
    def sensitive(self) -> list[Any]:
        """Items that await a sensitivity review. Two sections need them, and finding them is slow."""
        pending = SENSITIVITY.pending(self.project).filter(self.within())
        rows = pending.annotate(staffed=Exists(SENSITIVITY.takers()))
        return list(rows.values_list("locale", "state", "phase", "staffed", named=True))

    @cached_property
    def roles(self) -> list[Membership]:
        held = self.project.memberships.filter(self.within()).exclude(status=Membership.Status.SUSPENDED)
        return list(held.select_related("user", "locale").order_by("user__username", "pk"))

    @cached_property
    def people(self) -> dict[int, Person]:
        return everyone(self.member)

    def idle_since(self, user: User) -> datetime:
        """A new role, a return or a new try at the quiz starts the clock again."""
        moments = (user.joined_at, self.people[user.pk].last_active, self._fresh_starts.get(user.pk))
        return max(filter(None, moments))

    @cached_property
    def _fresh_starts(self) -> dict[int, datetime]:
        verbs = [Verb.MEMBER_ADDED, Verb.MEMBER_CHANGED, Verb.TRAINING_PASSED, Verb.QUIZ_RESTARTED]
        events = self.project.events.filter(item=None, verb__in=verbs).order_by("pk")
        return {data["user"]: at for data, at in events.values_list("data", "created_at")}
