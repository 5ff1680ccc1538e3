"""Who may be entered as without a password, and when."""

from ipaddress import ip_address

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from annotation.models import Membership, Project, Role
from nrityam.demo.cast import DANCE

# By role: the account, and what it does.
PARTS = {
    Role.ADMIN: (DANCE.admin, _("See what is stuck, and read the results")),
    Role.ANNOTATOR: ("in-annotator-1", _("Write and translate India's questions")),
    Role.VALIDATOR: ("in-validator", _("Answer a question blind, then judge it")),
    Role.LEAD: (DANCE.lead, _("Look after India and Ethiopia")),
    Role.ANALYST: (DANCE.analyst, _("Settle disputes, spot check and audit")),
    Role.RATER: (DANCE.rater, _("Take the test that the models took")),
}
# A tunnel or a proxy that no setting names also connects from this machine, and most say so.
RELAYED = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")


def open_roles(request: HttpRequest) -> dict[str, Membership]:
    """By role. Asked at every request, since a real project may have been started since the last."""
    if not (settings.DEMO_SIGN_IN and _is_local(request)):
        return {}
    if list(Project.objects.values_list("slug", "is_demo")[:2]) != [("demo", True)]:
        return {}
    held = Membership.objects.filter(
        status=Membership.Status.ACTIVE, user__is_demo=True, user__is_active=True
    )
    found = {(each.role, each.user.username): each for each in held.select_related("user")}
    return {role: found[role, name] for role, (name, _does) in PARTS.items() if (role, name) in found}


def _is_local(request: HttpRequest) -> bool:
    relayed = any(header in request.headers for header in RELAYED)
    return not relayed and ip_address(request.META["REMOTE_ADDR"]).is_loopback
