"""Whose agreement to the licence an item still needs."""

from collections import Counter
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Batch, Contribution, Item, Project, Role, User
from annotation.people.licensing import settled_licences


def lacks_agreement(project: Project) -> Q:
    """Items whose author, or someone who translated or edited them, has not agreed."""
    others = Contribution.objects.filter(_not_agreed(project, "user", "item__batch"), item=OuterRef("pk"))
    return _not_agreed(project, "author", "batch") | Q(Exists(others))


def people_to_ask(project: Project, items: QuerySet[Item]) -> list[dict[str, Any]]:
    """Each `user`, with the number of these `items` that wait for them. The most awaited comes first."""
    authors = items.filter(_not_agreed(project, "author", "batch")).values_list("author", "pk")
    others = Contribution.objects.filter(
        _not_agreed(project, "user", "item__batch"), item__in=items.values("pk")
    )
    counts = Counter(user for user, _item in {*authors, *others.values_list("user", "item")})
    people = User.objects.filter(pk__in=list(counts)).order_by("username")
    return [{"user": user, "items": counts[user.pk]} for user in sorted(people, key=lambda u: -counts[u.pk])]


def _not_agreed(project: Project, person: str, batch: str) -> Q:
    """Admins choose the licence, and vouch for the author of what they import."""
    admins = project.memberships.filter(role=Role.ADMIN).values("user")
    agreed = settled_licences(project.pk).values("user")
    # An import without a job was made by command, and so by the server's operator.
    vouched = Batch.objects.filter(
        Q(created_by__in=admins) | Q(job=None), pk=OuterRef(batch), author=OuterRef(person)
    )
    return ~Q(**{f"{person}__in": admins}) & ~Q(**{f"{person}__in": agreed}) & ~Q(Exists(vouched))
