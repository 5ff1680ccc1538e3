"""Which items wait for a translator, and who may take them."""

from datetime import datetime, timedelta
from functools import reduce
from operator import or_

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.families.queries import HELD, STALE, TRANSLATIONS
from annotation.models import Item, Membership, Phase, Project, Role, State, User

IDLE_HOURS = 48
_SENT = TRANSLATIONS & ~Q(phase=Phase.GOLD)
_STALE = Q(_SENT, STALE, state__in=[State.APPROVED, State.IN_REVIEW])


def pending(project: Project) -> QuerySet[Item]:
    """What waits for a translator, or is with one."""
    return project.items.filter(_STALE | abandoned() | Q(state=State.IN_TRANSLATION)).exclude(HELD)


def takers() -> QuerySet[Membership]:
    """For a subquery: who holds the outer item, or would be offered it."""
    person = OuterRef("user")
    # The author of an abandoned translation can still mend it.
    theirs = reduce(or_, offers(person), Q(translator=person) | abandoned())
    return Membership.objects.filter(
        Exists(Item.objects.filter(theirs, pk=OuterRef(OuterRef("pk")))),
        locale=OuterRef("locale"),
        role=Role.ANNOTATOR,
        status=Membership.Status.ACTIVE,
    )


def for_anyone(project: Project) -> Q:
    """A quick test for most of what has takers: further languages that nobody holds, where someone writes."""
    writers = project.memberships.filter(role=Role.ANNOTATOR, status=Membership.Status.ACTIVE)
    return Q(TRANSLATIONS, state=State.IN_TRANSLATION, translator=None, locale__in=writers.values("locale"))


def abandoned() -> Q:
    """Returned translations that their author has not touched for a while."""
    long_ago = _long_ago()
    return Q(_SENT, state=State.CHANGES_REQUESTED, state_since__lt=long_ago, draft__saved_at__lt=long_ago)


def _long_ago() -> datetime:
    return timezone.now() - timedelta(hours=IDLE_HOURS)


def offers(user: User | OuterRef) -> list[Q]:
    """In the order in which they are served. Mending comes first, because releases wait for it."""
    own = Q(author=user)
    unheld = Q(Q(translator=None) | Q(draft__saved_at__lt=_long_ago()), state=State.IN_TRANSLATION)
    return [_STALE & own, _STALE | (abandoned() & ~own), unheld & (TRANSLATIONS | ~own)]
