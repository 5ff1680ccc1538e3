"""The admin in whose name a command acts."""

from annotation import access
from annotation.management.base import find_user, unusable
from annotation.models import Membership, Project, Role, User


def acting_admin(project: Project, username: str | None) -> User:
    """The member named, whose role the action itself checks, or else the project's first admin."""
    if username:
        user = find_user(username)
        if not access.projects(user).filter(pk=project.pk).exists():
            raise unusable(f"{user.username} is not a member of {project.slug}.")
        return user
    admins = project.memberships.filter(
        role=Role.ADMIN, status=Membership.Status.ACTIVE, user__is_active=True
    )
    if not (first := admins.order_by("pk").first()):
        raise unusable(f"{project.slug} has no active admin.")
    return first.user
