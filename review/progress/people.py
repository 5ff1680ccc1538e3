"""What each person has written and reviewed."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery

from annotation import access
from annotation.families.queries import STANDINGS
from annotation.models import Event, Item, Locale, Phase, User
from annotation.people import team
from review.models import Work
from review.pay.ledger import REVIEWS
from review.progress.counts import no_states


@dataclass
class Output:
    user: User
    last_active: datetime | None
    states: dict[str, int] = field(default_factory=no_states)
    # Those into further languages that this person has sent. `states` counts only originals.
    translations: int = 0
    reviews: int = 0
    # Whether the reader may open their page.
    managed: bool = False


def seen_by(member: access.Member) -> QuerySet[User, Any]:
    """Everyone, with when they were last `seen` at work, and whether they are `managed` by this person."""
    project = member.project
    events = Event.objects.filter(project=project, actor=OuterRef("pk"))
    return team.people(project).annotate(
        seen=Subquery(events.order_by("-pk").values("created_at")[:1]),
        managed=Exists(project.memberships.filter(member.managed(), user=OuterRef("pk"))),
    )


def outputs(member: access.Member, *, locale: Locale | None = None, user: User | None = None) -> list[Output]:
    """Everyone's, one country's or one person's. Anyone may see their own."""
    project = member.project
    items = Item.objects.filter(Q(locale=locale) if locale else Q(), project=project, phase=Phase.MAIN)
    reviews = Work.objects.filter(project=project, activity__in=REVIEWS)
    people = seen_by(member)
    if user != member.user and (member := member.as_overseer()).only_led:
        items, reviews = items.filter(member.in_reach()), reviews.filter(member.in_reach("item__locale"))
        local = project.memberships.filter(member.in_reach()).values("user")
        people = people.filter(Q(pk__in=local) | Q(pk__in=items.values("author")))
    if user:
        items, reviews, people = (
            items.filter(author=user),
            reviews.filter(user=user),
            people.filter(pk=user.pk),
        )
    written = list(items.filter(original=None).values_list("author", "state").annotate(Count("pk")))
    sent = items.filter(STANDINGS["translated"].test)
    translated = dict(sent.values_list("author").annotate(Count("pk")))
    if locale:
        authors = {author for author, _state, _count in written} | translated.keys()
        people = people.filter(Q(pk__in=authors) | Q(pk__in=locale.memberships.values("user")))
    rows = {each.pk: Output(each, each.seen, managed=each.managed) for each in people}
    for author, state, count in written:
        rows[author].states[state] = count
    for author, count in translated.items():
        rows[author].translations = count
    for reviewer, count in reviews.filter(user__in=list(rows)).values_list("user").annotate(Count("pk")):
        rows[reviewer].reviews = count
    return list(rows.values())
