"""Making a trainee active once every step is done."""

from django.db import transaction
from django.urls import reverse

from annotation.activity.events import record_event
from annotation.activity.notices import notify
from annotation.models import Membership, Notice, Project, User, Verb
from review.onboarding.checklist import checklist

TRAINEE = Membership.Status.TRAINEE


def activate_if_ready(actor: User, project: Project, user: User) -> bool:
    """Follows from what was already allowed, so it authorises nothing. Safe to call at any time."""
    training = project.memberships.filter(user=user, status=TRAINEE)
    if not training.exists() or checklist(project, user).next:
        return False
    with transaction.atomic():
        # Of two simultaneous last steps, only one changes the rows.
        if not training.update(status=Membership.Status.ACTIVE):
            return False
        record_event(actor, project, Verb.TRAINING_PASSED, user=user.pk)
        notify(project.pk, [user.pk], Notice.Kind.ACTIVATED, reverse("home", args=[project.slug]))
    return True


def activate_all_who_are_ready() -> None:
    """For steps that fell away, such as a retired criterion or a withdrawn gold question."""
    for membership in Membership.objects.filter(status=TRAINEE).select_related("project", "user"):
        activate_if_ready(membership.user, membership.project, membership.user)
