"""Two-step sign-in for admins: a time-based code (RFC 6238), or a recovery code, after the password."""

import base64
import re
import secrets
import unicodedata
from urllib.parse import quote, urlencode, urlsplit

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django_otp.oath import TOTP

from annotation import access
from annotation.core.errors import Conflict
from annotation.models import Role, User
from annotation.models.base import ID_ALPHABET
from annotation.models.people import Authenticator, RecoveryCode
from annotation.people import accounts, login_throttle

RECOVERY_CODES = 10
MAX_CODE = 40


def is_offered(user: User) -> bool:
    return user.can_create_projects or user.memberships.filter(role=Role.ADMIN, status=access.ACTIVE).exists()


def is_on(user: User) -> bool:
    return Authenticator.objects.filter(user=user, confirmed=True).exists()


def recovery_codes_left(user: User) -> int:
    return RecoveryCode.objects.filter(authenticator__user=user).count()


def require_offered(actor: User) -> None:
    if not is_offered(actor):
        raise PermissionDenied(_("Two-step sign-in is for admins."))


def begin(actor: User) -> Authenticator:
    """A new key for the app. Nothing changes until `turn_on`."""
    require_offered(actor)
    key = base64.b32encode(secrets.token_bytes(20)).decode()
    with transaction.atomic():
        _lock(actor)
        if is_on(actor):
            raise Conflict(_("Two-step sign-in is already on."))
        return Authenticator.objects.update_or_create(user=actor, defaults={"key": key, "last_step": 0})[0]


def begun(actor: User) -> Authenticator | None:
    return Authenticator.objects.filter(user=actor, confirmed=False).first()


def app_address(app: Authenticator) -> str:
    """What the QR code holds."""
    host = urlsplit(settings.PUBLIC_URL).hostname
    account = f"{app.user.username} ({host})" if host else app.user.username
    return f"otpauth://totp/NRITYAM:{quote(account)}?{urlencode({'secret': app.key, 'issuer': 'NRITYAM'})}"


def turn_on(actor: User, password: str, code: str) -> list[str]:
    """Returns the recovery codes. Every session ends, unless its caller renews it."""
    require_offered(actor)
    if not (app := begun(actor)):
        raise Conflict(_("Start the set-up first."))
    accounts.require_password(actor, password)
    _require_code(actor, app, code)
    # A new salt changes the hash that sessions are tied to.
    actor.set_password(password)
    with transaction.atomic():
        if not Authenticator.objects.filter(pk=app.pk, key=app.key, confirmed=False).update(confirmed=True):
            raise Conflict(_("The set-up was started again elsewhere."))
        actor.save(update_fields=["password"])
        return _new_recovery_codes(app)


def renew_recovery_codes(actor: User, password: str, code: str) -> list[str]:
    accounts.require_password(actor, password)
    app = pass_step(actor, code)
    with transaction.atomic():
        _lock(actor)
        return _new_recovery_codes(app)


def turn_off(actor: User, password: str, code: str) -> None:
    accounts.require_password(actor, password)
    pass_step(actor, code).delete()


def remove(user: User) -> bool:
    """For the operator, when a phone and its recovery codes are lost. Whether it was on."""
    was_on = is_on(user)
    Authenticator.objects.filter(user=user).delete()
    login_throttle.forgive(user.username, codes_too=True)
    return was_on


def pass_step(user: User, code: str) -> Authenticator:
    """Use up a code from the app, or a recovery code."""
    if not (app := Authenticator.objects.filter(user=user, confirmed=True).first()):
        raise Conflict(_("Two-step sign-in is off."))
    _require_code(user, app, code)
    return app


def _require_code(user: User, app: Authenticator, typed: str) -> None:
    code = _plain(typed)
    with login_throttle.counted(login_throttle.code(user.username)):
        if not (_use_timed(app, code) or app.recovery_codes.filter(digest=accounts.digest(code)).delete()[0]):
            raise ValidationError({"code": _("This code is wrong, or was used already. Try the next one.")})


def _use_timed(app: Authenticator, code: str) -> bool:
    clock = TOTP(base64.b32decode(app.key))
    clock.time = timezone.now().timestamp()
    if not (re.fullmatch("[0-9]{6}", code) and clock.verify(int(code), tolerance=1)):
        return False
    # Of two simultaneous uses, only one moves the step on.
    return bool(Authenticator.objects.filter(pk=app.pk, last_step__lt=clock.t()).update(last_step=clock.t()))


def _plain(typed: str) -> str:
    """Without spaces and dashes, and with the digits of any keyboard."""
    return "".join(str(unicodedata.decimal(each, each)) for each in typed.lower() if each.isalnum())


def _new_recovery_codes(app: Authenticator) -> list[str]:
    codes = [_recovery_code() for _each in range(RECOVERY_CODES)]
    app.recovery_codes.all().delete()
    RecoveryCode.objects.bulk_create(
        RecoveryCode(authenticator=app, digest=accounts.digest(_plain(code))) for code in codes
    )
    return codes


def _recovery_code() -> str:
    """76 random bits, too many to search for from the hash."""
    letters = "".join(secrets.choice(ID_ALPHABET) for _each in range(16))
    return "-".join(re.findall("....", letters))


def _lock(user: User) -> None:
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
