"""Those who helped with a release and asked to be named. Freezing copies their names into its facts."""

from typing import Any

from django.db.models import Q

from annotation.models import Contribution, Project, User
from annotation.projects.configuration import lock_project
from exports.models import Release
from exports.releases.building import queue_build
from review.models import Verdict


def contributors(release: Release) -> list[int]:
    """Whoever wrote, translated, edited or reviewed one of its items, and asked to be named."""
    items = release.items.values("item")
    helped = (
        Q(pk__in=release.items.values("item__author"))
        | Q(pk__in=Contribution.objects.filter(item__in=items).values("user"))
        | Q(pk__in=Verdict.objects.filter(claim__revision__item__in=items).values("claim__user"))
    )
    willing = User.objects.filter(pk__in=release.project.memberships.values("user")).exclude(credit_name="")
    return list(willing.filter(helped).values_list("pk", flat=True)) if willing else []


def still_named(user_ids: list[int]) -> list[dict[str, Any]]:
    """Call under the project's lock."""
    named = User.objects.filter(pk__in=user_ids).exclude(credit_name="").order_by("pk")
    return [{"user": pk, "name": name} for pk, name in named.values_list("pk", "credit_name")]


def erase_name(actor: User, user: User, **kwargs: object) -> None:
    """The files are built again without it. The content hash stays, because no item holds a name."""
    for project in Project.objects.filter(pk__in=user.memberships.values("project")).order_by("pk"):
        # Without the lock, a release that is being frozen could still copy the name.
        lock_project(project)
        for release in project.releases.select_for_update(no_key=True).order_by("pk"):
            named = release.facts.get("contributors", [])
            if (others := [each for each in named if each["user"] != user.pk]) != named:
                release.facts["contributors"] = others
                release.edition, release.archives = release.edition + 1, {}
                queue_build(actor, release)
