"""The one door to judges' ratings. Whoever may pass it is never asked to rate."""

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from annotation.access import Member
from annotation.models import Role, User
from evaluation.access import evaluator, require_keys
from evaluation.judging.models import Judging
from evaluation.judging.progress import JudgingProgress, counted, current_progress
from exports.models import Release
from exports.releases import sharing


def release(actor: User, slug: str, name: str) -> tuple[Member, Release]:
    member, found = sharing.release(actor, slug, name)
    return member.require(Role.ADMIN, Role.ANALYST), found


def judgings(member: Member) -> QuerySet[Judging]:
    project = member.require(Role.ADMIN, Role.ANALYST).project
    return counted(Judging.objects.filter(release__project=project, run__scope__task="reply"))


def judging(actor: User, pk: int, *, or_grading: bool = False) -> tuple[Member, JudgingProgress]:
    """A grading is followed and steered like any judging, but its results are its release's."""
    kind = Q() if or_grading else Q(run__scope__task="reply")
    found = get_object_or_404(Judging.objects.select_related("release"), kind, pk=pk)
    return evaluator(actor, found.release.project_id), current_progress(pk)


def replies_of(actor: User, pk: int) -> tuple[Member, JudgingProgress]:
    """Replies come with their prompts, which a spot check may keep from an analyst."""
    member, found = judging(actor, pk)
    require_keys(member, found.judging.release)
    return member, found
