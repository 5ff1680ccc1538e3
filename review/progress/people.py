"""What each person has written and reviewed."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import Case, Count, Exists, OuterRef, Q, QuerySet, Subquery, When

from annotation import access
from annotation.families.queries import STANDINGS
from annotation.models import Event, Item, Locale, Membership, Phase, Role, User
from annotation.people import team
from review.models import Claim, Work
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
    """Everyone, ready for `last_active`, and with whether they are `managed` by this person."""
    project = member.project
    roles = project.memberships.filter(user=OuterRef("pk"))
    events = Event.objects.filter(project=project, actor=OuterRef("pk")).order_by("-pk")
    # An answer in the quiz or the human baseline leaves a claim, and no event.
    tested = Exists(roles.filter(Q(status=Membership.Status.TRAINEE) | Q(role=Role.RATER)))
    claims = Claim.objects.filter(revision__item__project=project, user=OuterRef("pk"))
    return team.people(project).annotate(
        acted=Subquery(events.values("created_at")[:1]),
        asked=Case(When(tested, then=Subquery(claims.order_by("-created_at").values("created_at")[:1]))),
        managed=Exists(roles.filter(member.managed())),
    )


def last_active(person: Any) -> datetime | None:
    return max(filter(None, (person.acted, person.asked)), default=None)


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
    rows = {each.pk: Output(each, last_active(each), managed=each.managed) for each in people}
    for author, state, count in written:
        rows[author].states[state] = count
    for author, count in translated.items():
        rows[author].translations = count
    for reviewer, count in reviews.filter(user__in=list(rows)).values_list("user").annotate(Count("pk")):
        rows[reviewer].reviews = count
    return list(rows.values())
