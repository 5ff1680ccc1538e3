"""A release of the demo's approved questions."""

from annotation.models import Project, User
from exports.models import Release
from exports.releases.freezing import freeze_release
from nrityam.demo.history import History

# After the last day's work, and before the audit.
DAY = 34.2


def add_release(admin: User, project: Project, history: History) -> Release:
    """It is only frozen here. The server's worker builds its files, so that the demo starts no later."""
    kind = project.item_kind
    # Freezing copies figures about the work, which must have its dates by then.
    history.play(project)
    history.do(
        DAY,
        freeze_release,
        admin,
        project,
        "sample",
        description=f"The demo's approved {kind.noun}s, to try downloading, verifying and evaluating.",
        licence="CC0-1.0",
        balance_keys=kind.has_key,
        canary=True,
    )
    history.play(project)
    return Release.objects.get(project=project)
