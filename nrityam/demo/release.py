"""A release of the demo's approved questions."""

from annotation.models import Project, User
from exports.models import Release
from exports.releases.freezing import freeze_release


def add_release(admin: User, project: Project) -> Release:
    """It is only frozen here. The server's worker builds its files, so that the demo starts no later."""
    kind = project.item_kind
    return freeze_release(
        admin,
        project,
        "sample",
        description=f"The demo's approved {kind.noun}s, to try downloading, verifying and evaluating.",
        licence="CC0-1.0",
        balance_keys=kind.has_key,
        canary=True,
    )
