"""Accounts, one-time links and API tokens. Secrets are stored only as hashes."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext

from annotation.core import catalogues
from annotation.models import AccessLink, ApiToken, User
from annotation.models.base import fill
from annotation.people import login_throttle

LINK_DAYS = 7
MAX_PASSWORD = 200
PROFILE = ("name", "email", "daily_email", "credit_name")


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_user(username: str, **fields: Any) -> User:
    """An account that cannot sign in until its owner sets a password through a link."""
    user = User()
    user.set_unusable_password()
    fill(user, {"username": User.normalize_username(username), **fields})
    user.save()
    return user


def needs_first_admin() -> bool:
    return not User.objects.filter(can_create_projects=True, is_demo=False).exists()


@transaction.atomic
def issue_link(user: User | None, seed: str = "", lead: User | None = None) -> str:
    """The secret of a new link, which replaces any earlier one. Whoever keeps `seed` can see it again."""
    AccessLink.objects.filter(user=user).delete()
    secret = _seeded(user, seed) if user and seed else secrets.token_urlsafe(32)
    expires_at = timezone.now() + timedelta(days=LINK_DAYS)
    AccessLink.objects.create(user=user, lead=lead, digest=digest(secret), expires_at=expires_at)
    return secret


def seeded_links(users: QuerySet[User], seed: str) -> dict[str, str]:
    """By username, the secrets of the links that were issued with this seed and still work."""
    live = users.filter(pk__in=AccessLink.objects.values("user"))
    candidates = ((user, _seeded(user, seed)) for user in live)
    return {user.username: secret for user, secret in candidates if is_live_link(user, secret)}


def _seeded(user: User, seed: str) -> str:
    return salted_hmac("password link", f"{user.pk} {seed}", algorithm="sha256").hexdigest()[:40]


def open_link(secret: str) -> AccessLink:
    return get_object_or_404(AccessLink, digest=digest(secret), expires_at__gt=timezone.now())


def is_live_link(user: User, secret: str) -> bool:
    return AccessLink.objects.filter(user=user, digest=digest(secret), expires_at__gt=timezone.now()).exists()


def use_link(secret: str, password: str, *, username: str = "", name: str = "") -> User:
    """Sets the password, which ends the person's sessions, and revokes their API tokens."""
    link = open_link(secret)
    # Hashing is slow, so it happens before the write lock is taken.
    hashed = _hash(password)
    with transaction.atomic():
        # Of two simultaneous uses, only one deletes the row.
        deleted, _ = AccessLink.objects.filter(pk=link.pk).delete()
        if not deleted:
            raise Http404
        user = link.user or create_user(username, name=name, can_create_projects=True)
        user.password = hashed
        user.save(update_fields=["password"])
        # Whoever had the old password may have made some.
        user.tokens.all().delete()
        login_throttle.forgive(user.username)
    return user


def require_password(actor: User, password: str, field: str = "password") -> None:
    """Before a change that someone at an unattended screen must not be able to make."""
    with login_throttle.counted(login_throttle.own_password(actor.username)):
        if not actor.check_password(password):
            raise ValidationError({field: gettext("This is not your password.")})


def change_password(actor: User, old_password: str, new_password: str) -> None:
    """Every session ends, unless its caller renews it."""
    require_password(actor, old_password, "old_password")
    actor.password = _hash(new_password, "new_password")
    actor.save(update_fields=["password"])


def _hash(password: str, field: str = "password") -> str:
    try:
        validate_password(password)
    except ValidationError as error:
        raise ValidationError({field: error.messages}) from error
    return make_password(password)


def change_profile(actor: User, **details: Any) -> User:
    """A person's own name and email, and their choices of the daily email and of being credited."""
    # A copy, so that refused input does not show in the page's frame.
    user = User.objects.get(pk=actor.pk)
    fill(user, details)
    if user.daily_email and not user.email:
        raise ValidationError({"email": gettext("The daily email needs your email address.")})
    user.credit_name = user.credit_name.strip()
    if "@" in user.credit_name:
        raise ValidationError(
            {"credit_name": gettext("This is published, so give a name and not an email address.")}
        )
    user.save(update_fields=list(details))
    return user


def choose_language(actor: User, tag: str) -> None:
    if tag not in catalogues.offered():
        raise ValidationError(
            gettext("Choose one of: %(known)s.") % {"known": ", ".join(catalogues.offered())}
        )
    actor.language = tag
    actor.save(update_fields=["language"])


def preferred_language(user: User) -> str:
    """What they chose, or English. For someone who is only invited, it is their locale's, or empty."""
    if user.language or user.has_usable_password():
        return user.language or catalogues.ENGLISH
    spoken = user.memberships.exclude(locale=None).order_by("pk").values_list("locale__language", flat=True)
    return catalogues.nearest(spoken)


def create_token(actor: User, name: str) -> tuple[ApiToken, str]:
    secret = secrets.token_hex(20)
    token = ApiToken(user=actor, digest=digest(secret))
    fill(token, {"name": name})
    token.save()
    return token, secret


def revoke_token(actor: User, pk: int) -> None:
    get_object_or_404(actor.tokens, pk=pk).delete()


def token_owner(secret: str) -> User | None:
    # Every call to the API asks this, and a QuerySet takes longer to build than the database to answer.
    owner = "SELECT user_id FROM annotation_apitoken WHERE digest = %s"
    found = User.objects.raw(
        f"SELECT * FROM annotation_user WHERE is_active AND id = ({owner})", [digest(secret)]
    )
    return next(iter(found), None)


def link_url(request: HttpRequest, secret: str) -> str:
    return request.build_absolute_uri(reverse("welcome", args=[secret]))
