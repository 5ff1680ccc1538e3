"""Someone who has lost every role in a project can still read what they earned there."""

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation import access
from annotation.models import Project, User
from review.models import LedgerEntry, Work


def former_projects(actor: User) -> QuerySet[Project]:
    own = {"project": OuterRef("pk"), "user": actor, "user__is_active": True}
    earned = Exists(LedgerEntry.objects.filter(**own)) | Exists(Work.objects.filter(**own))
    return Project.objects.filter(earned).exclude(pk__in=access.projects(actor)).order_by("name", "pk")


def enter(actor: User, slug: str) -> access.Member:
    """For reading pay only. A former member's standing holds no role."""
    try:
        return access.enter(actor, slug)
    except Http404:
        return access.Member(actor, get_object_or_404(former_projects(actor), slug=slug), ())
