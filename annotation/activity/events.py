"""Writing the audit trail."""

from typing import Any

from annotation.activity.notices import announce
from annotation.models import Event, Item, Project, User, Verb


def record_event(actor: User, subject: Project | Item, verb: Verb, /, **data: Any) -> Event:
    """An event on an item also tells the people whom it concerns."""
    if not isinstance(subject, Item):
        return Event.objects.create(project=subject, actor=actor, verb=verb, data=data)
    event = Event.objects.create(
        project_id=subject.project_id, item=subject, actor=actor, verb=verb, data=data
    )
    announce(event, subject)
    return event
