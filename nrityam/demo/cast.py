"""The demo's accounts, which are named for their roles."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.hashers import make_password

from annotation.models import Locale, Project, Role, Step, User
from annotation.people import accounts, team
from review.onboarding.recording import confirm_step

Login = dict[str, Any]
# They join during the demo's history, and their logins are not printed.
TRAINEE, AUDITOR = "in-trainee", "demo-auditor"
# The country that loses its validator.
LAGGING = "ET"


@dataclass(frozen=True)
class Cast:
    """Each demo has accounts of its own, so that making one changes nothing in the other."""

    prefix: str
    # Whose logins are printed.
    shown_locale: str
    # Whether names tell a country's languages apart.
    by_language: bool = False
    # The countries of its one lead, if it has one.
    led: tuple[str, ...] = ()

    @property
    def admin(self) -> str:
        return f"{self.prefix}-admin"

    @property
    def analyst(self) -> str:
        return f"{self.prefix}-analyst"

    @property
    def lead(self) -> str:
        return f"{self.prefix}-lead"

    @property
    def rater(self) -> str:
        return f"{self.prefix}-rater"

    def place(self, locale_code: str) -> str:
        return (locale_code if self.by_language else locale_code[:2]).lower()

    def local_name(self, locale: Locale, part: str) -> str:
        return f"{self.place(locale.code)}-{part}"


DANCE = Cast("demo", "IN-hi", led=("IN", LAGGING))
PROMPTS = Cast("prompts", "SG-en", by_language=True)


def create_admin(cast: Cast) -> User:
    return accounts.create_user(cast.admin, name="Demo admin", is_demo=True, can_create_projects=True)


def create_cast(cast: Cast, admin: User, project: Project) -> None:
    for username, name, roles, locale in _parts(cast, project):
        user = accounts.create_user(username, name=name, is_demo=True)
        for role in roles:
            team.add_member(admin, project, username=username, role=role, locale=locale)
        if Role.ANNOTATOR in roles:
            confirm_step(user, project, Step.LICENCE)
    if cast.led:
        accounts.create_user(cast.lead, name="Demo country lead", is_demo=True)
    for country in cast.led:
        locale = project.locales.get(country=country)
        team.add_member(admin, project, username=cast.lead, role=Role.LEAD, locale=locale)


def issue_logins(cast: Cast, project: Project) -> list[Login]:
    """Random passwords: one for the admin and, since hashing is slow by design, one for everyone else."""
    own, shared = secrets.token_hex(6), secrets.token_hex(6)
    hashes = {password: make_password(password) for password in (own, shared)}
    logins: dict[int, Login] = {}
    members = project.memberships.filter(user__is_demo=True)
    latecomers = User.objects.filter(username__in=[TRAINEE, AUDITOR], pk__in=members.values("user"))
    latecomers.update(password=hashes[shared])
    for membership in members.exclude(user__in=latecomers).select_related("user", "locale").order_by("pk"):
        if membership.user_id not in logins:
            password = own if membership.user.username == cast.admin else shared
            User.objects.filter(pk=membership.user_id).update(password=hashes[password])
            logins[membership.user_id] = {
                "username": membership.user.username,
                "password": password,
                "token": accounts.create_token(membership.user, "Demo")[1],
                "role": membership.role,
                "locale": membership.locale.code if membership.locale else None,
            }
    return list(logins.values())


def describe_logins(logins: list[Login], cast: Cast = DANCE) -> str:
    shown = [login for login in logins if login["locale"] in (None, cast.shown_locale)]
    countries = sorted({cast.place(login["locale"]) for login in logins if login["locale"]})
    width = max(18, *(len(login["username"]) + 2 for login in shown))
    return "\n".join(
        [
            "Demo logins (its content is model-written and not expert-validated):",
            "",
            f"  {'role':<12}{'username':<{width}}password",
            *(f"  {login['role']:<12}{login['username']:<{width}}{login['password']}" for login in shown),
            "",
            f"Every country has the same three accounts. Their names start with: {' '.join(countries)}.",
        ]
    )


def _parts(cast: Cast, project: Project) -> Iterator[tuple[str, str, list[Role], Locale | None]]:
    yield cast.analyst, "Demo analyst", [Role.ANALYST], None
    if Role.RATER in project.roles:
        yield cast.rater, "Demo rater", [Role.RATER], None
    for locale in project.locales.all():
        country = str(locale) if cast.by_language else locale.country_name
        yield cast.local_name(locale, "annotator-1"), f"{country} annotator 1", [Role.ANNOTATOR], locale
        both = [Role.ANNOTATOR, Role.VALIDATOR]
        yield cast.local_name(locale, "annotator-2"), f"{country} annotator 2", both, locale
        yield cast.local_name(locale, "validator"), f"{country} validator", [Role.VALIDATOR], locale
