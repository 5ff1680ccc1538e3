"""Putting items first in the queues for translation and review."""

from django.db import transaction
from django.db.models import QuerySet

from annotation import access
from annotation.activity.events import record_event
from annotation.models import Item, Phase, Verb
from annotation.models.items import SETTLED


def unsettled(member: access.Member, items: QuerySet[Item]) -> QuerySet[Item]:
    """Those of them that are still on their way, in the locales that this person manages."""
    managed = items.filter(member.require_manager().managed(), project=member.project)
    return managed.exclude(state__in=SETTLED).exclude(phase=Phase.GOLD)


@transaction.atomic
def set_priority(member: access.Member, items: QuerySet[Item], priority: bool) -> int:
    """Returns how many changed. `items` must be ones that this person may read."""
    chosen = unsettled(member, items).exclude(priority=priority)
    # Originals first, which is the order in which every change locks a family.
    count = sum(chosen.filter(original__isnull=first).update(priority=priority) for first in (True, False))
    if count:
        record_event(member.user, member.project, Verb.PRIORITY_SET, priority=priority, items=count)
    return count
