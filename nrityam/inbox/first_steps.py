"""A new project's way to its first approved item."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.models import Membership, Phase, Project, Role, State
from annotation.models.projects import LOCAL_ROLES
from review.progress.causes import Action, add_person


@dataclass(frozen=True)
class FirstStep:
    code: str
    done: bool
    action: Action
    help: str


def first_steps(project: Project) -> list[FirstStep]:
    """None are left once an item is approved."""
    items = project.items.filter(phase=Phase.MAIN)
    if items.filter(state=State.APPROVED).exists():
        return []

    def link(label: str, route: str) -> Action:
        return Action(label, reverse(route, args=[project.slug]))

    locales = list(project.locales.all())
    held = project.memberships.filter(role__in=LOCAL_ROLES).exclude(status=Membership.Status.SUSPENDED)
    roles = list(held.order_by("pk"))
    active = [role for role in roles if role.status == Membership.Status.ACTIVE]
    writer = next((role for role in roles if role.role == Role.ANNOTATOR), None)
    first = next((at for at in locales if not writer or at.pk == writer.locale_id), None)
    validators = ngettext(
        "Each item needs %d validator of its country, who did not write it.",
        "Each item needs %d validators of its country, who did not write it.",
        project.quorum,
    )
    sent = items.exclude(state=State.DRAFT).exists()
    return [
        FirstStep(
            "country",
            bool(locales),
            link(_("Add a country"), "locales"),
            _("With its language, and how many items it should yield."),
        ),
        FirstStep(
            "annotator",
            bool(writer),
            add_person(project, Role.ANNOTATOR, first),
            _("Annotators write and translate. Each gets a link that sets their password."),
        ),
        FirstStep(
            "validator",
            _can_review(project, roles),
            add_person(project, Role.VALIDATOR, first),
            validators % project.quorum,
        ),
        FirstStep(
            "rates",
            project.rates.exists(),
            link(_("Set the rates of pay"), "rates"),
            _("Work that is done before then is credited once it has a rate."),
        ),
        FirstStep(
            "training",
            _can_review(project, active) and any(role.role == Role.ANNOTATOR for role in active),
            link(_("See them through their training"), "people"),
            _("A trainee's work does not count yet. You can activate someone on their page."),
        ),
        FirstStep(
            "item",
            sent,
            link(_("Write the first item"), "new_source"),
            _("You or an annotator write it from a source and send it. Or import a file of them."),
        ),
        FirstStep(
            "approval",
            False,
            link(_("Follow it to approval"), "progress"),
            _("A validator finds it on their home page."),
        ),
    ]


def _can_review(project: Project, roles: list[Membership]) -> bool:
    """Whether some locale has a quorum of validators besides a writer, who may be the admin."""

    def people(role: Role, locale_id: int | None) -> set[int]:
        return {each.user_id for each in roles if (each.role, each.locale_id) == (role, locale_id)}

    written = {role.locale_id for role in roles if role.role == Role.ANNOTATOR}
    return any(
        len(people(Role.VALIDATOR, at) - {writer}) >= project.quorum
        for at in written or {role.locale_id for role in roles}
        for writer in people(Role.ANNOTATOR, at) or {0}
    )
