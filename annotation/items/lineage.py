"""A revision that was sent and its amendments are one *lineage*. What review finds in one holds for all."""

from typing import Any

from django.db.models import OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from annotation.models import Revision


def reviewed(path: str = "revision") -> Coalesce:
    """`Revision.reviewed_id`, of the revision at this path."""
    return Coalesce(f"{path}__amends", path)


def in_outer_lineage(path: str = "revision", outer: str = "revision") -> Q:
    """For a subquery: the revision at `path` is of one lineage with the outer row's."""
    first = Coalesce(OuterRef(f"{outer}__amends"), OuterRef(outer))
    # The item is named too, because that is what an index can find.
    return Q(Exact(reviewed(path), first), **{f"{path}__item": OuterRef(f"{outer}__item")})


def lineages(revision_ids: QuerySet[Any, Any] | list[int]) -> QuerySet[Revision, Any]:
    """The ids of these revisions, and of all the others in their lineages."""
    firsts = Revision.objects.filter(pk__in=revision_ids).values(first=Coalesce("amends", "pk"))
    return Revision.objects.filter(Q(pk__in=firsts) | Q(amends__in=firsts)).values_list("pk", flat=True)
