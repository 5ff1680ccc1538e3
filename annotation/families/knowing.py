"""A family has one key, so whoever knows it in one language knows it in all."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from annotation.models import Contribution, Item, Reveal, User
from annotation.models.lookups import unindexed

# Until a translation is sent, its author may be the admin who only asked for it.
WRITTEN = Q(original=None) | Q(revision__isnull=False)
# Whoever imports a translation has read it, sent or not. `Item.is_only_asked_for` is the opposite.
NOT_ONLY_ASKED_FOR = WRITTEN | Q(batch__isnull=False)


def family_of(path: str = "") -> Coalesce:
    """`Item.family_id`, of the item at this path, such as "revision__item"."""
    return Coalesce(f"{path}__original", path) if path else Coalesce("original", "pk")


def in_families(family_ids: QuerySet[Any, Any] | list[int], path: str = "") -> Q:
    """Whether the item at this path belongs to one of these families."""
    return Q(**{f"{path or 'pk'}__in": family_ids}) | Q(**{f"{path}{path and '__'}original__in": family_ids})


def outer_family(path: str = "", depth: int = 1) -> QuerySet[Item]:
    """For a subquery: the family of the item at this path, in the row that is `depth` queries further out."""
    refs: list[Any] = [f"{path}__original", path] if path else ["original", "pk"]
    for _level in range(depth):
        refs = [OuterRef(each) for each in refs]
    return Item.objects.filter(Q(pk=Coalesce(*refs)) | Q(original=Coalesce(*refs)))


def worked_on_by(user: User | int | OuterRef) -> Q:
    """Items that this person wrote, translated or edited. An `OuterRef` counts from a query of items."""
    person = user.pk if isinstance(user, User) else user
    deeper = OuterRef(person) if isinstance(person, OuterRef) else person
    # By its index, SQLite would go through all of that person's items instead of the family's.
    wrote = unindexed("author", person)
    return Q(wrote, WRITTEN) | Q(Exists(Contribution.objects.filter(item=OuterRef("pk"), user=deeper)))


def seen_by(user: User | int) -> Exists:
    """Items whose key this person has been shown."""
    return Exists(Reveal.objects.filter(item=OuterRef("pk"), user=user))


def families_worked_on(user: User) -> QuerySet[Item, Any]:
    """The ids of the families in which this person wrote, translated or edited any language."""
    contributed = Contribution.objects.filter(user=user).values("item")
    return Item.objects.filter(Q(WRITTEN, author=user) | Q(pk__in=contributed)).values_list(family_of())
