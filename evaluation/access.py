"""The one door for reading runs and results. A prediction or a score can give a key away."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotation import access
from annotation.models import Role, User
from annotation.projects.configuration import require_key
from evaluation.models import Baseline, Run
from exports.models import Release
from exports.releases import sharing


def evaluator(actor: User, project_id: int) -> access.Member:
    return access.get_member(actor, project_id).require(Role.ADMIN, Role.ANALYST)


def release(actor: User, slug: str, name: str) -> tuple[access.Member, Release]:
    """Enough to start and follow runs."""
    member, found = sharing.release(actor, slug, name)
    require_key(member.require(Role.ADMIN, Role.ANALYST).project)
    return member, found


def require_keys(member: access.Member, release: Release) -> None:
    if not sharing.sees_keys(member, release):
        raise PermissionDenied(
            _("These results open to you when the spot check of this release's items is finished.")
        )


def results_of(actor: User, slug: str, name: str) -> tuple[access.Member, Release]:
    member, found = release(actor, slug, name)
    require_keys(member, found)
    return member, found


# Runs that collect or judge free text are read through their judging.
CHOOSING = ~Q(scope__has_key="task")


def runs(release: Release) -> QuerySet[Run]:
    return release.runs.filter(CHOOSING).select_related("job", "endpoint").order_by("-pk")


def run(actor: User, pk: int) -> tuple[access.Member, Run]:
    found = get_object_or_404(
        Run.objects.select_related("release__project", "job", "endpoint"), CHOOSING, pk=pk
    )
    return evaluator(actor, found.release.project_id), found


def predictions_of(actor: User, pk: int) -> tuple[access.Member, Run]:
    member, found = run(actor, pk)
    require_keys(member, found.release)
    return member, found


def baseline(actor: User, pk: int) -> tuple[access.Member, Baseline]:
    found = get_object_or_404(Baseline.objects.select_related("release"), pk=pk)
    return evaluator(actor, found.release.project_id), found
