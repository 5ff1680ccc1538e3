from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.base import new_public_id


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=User.normalize_username(username or ""))


class User(AbstractBaseUser):
    username = models.CharField(
        _("username"),
        max_length=80,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        error_messages={"unique": _("Someone already has this username.")},
    )
    name = models.CharField(_("name"), max_length=120, blank=True)
    email = models.EmailField(_("email"), blank=True)
    # Apart from `name`, which admins can set: only the person may ask to be named.
    credit_name = models.CharField(
        _("name me as a contributor, as"),
        max_length=120,
        blank=True,
        help_text=_(
            "Leave it empty to stay unnamed. Releases that you helped with and that are frozen from now on"
            " will list this name in public, without saying which items are yours."
            " It stays in them if you change it later."
        ),
    )
    # Otherwise, the only name under which a person appears in anything published.
    pseudonym = models.CharField(max_length=16, unique=True, default=new_public_id, editable=False)
    is_active = models.BooleanField(default=True)
    is_demo = models.BooleanField(default=False)
    can_create_projects = models.BooleanField(default=False)
    daily_email = models.BooleanField(_("email me my unread notices once a day"), default=False)
    daily_email_at = models.DateTimeField(null=True, blank=True)
    # Of the interface. Empty until they take up their invitation or choose.
    language = models.CharField(max_length=35, blank=True)
    joined_at = models.DateTimeField(default=timezone.now)

    objects = UserManager()

    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return self.name or self.username

    @classmethod
    def normalize_username(cls, username: str) -> str:
        # Phones capitalise the first letter.
        return super().normalize_username(username).strip().lower()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    name = models.CharField(_("what it is for"), max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class AccessLink(models.Model):
    """A single-use link that sets `user`'s password or, with no user, creates the first admin."""

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # Set if a lead made it. They have seen its secret, so it ends when the account outgrows their rights.
    lead = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class Authenticator(models.Model):
    """An app that gives one-time codes. It guards the account once a first code has confirmed it."""

    user = models.OneToOneField(User, models.PROTECT, related_name="+")
    key = models.CharField(max_length=32)
    confirmed = models.BooleanField(default=False)
    # The half minute of the last code taken. No code of that one, or an earlier one, is taken again.
    last_step = models.BigIntegerField(default=0)


class RecoveryCode(models.Model):
    authenticator = models.ForeignKey(Authenticator, models.CASCADE, related_name="recovery_codes")
    digest = models.CharField(max_length=64)


class Guess(models.Model):
    """A wrong password or code, or one that is being checked. Whom and where it names is hashed."""

    subject = models.CharField(max_length=32, db_index=True)
    counter = models.CharField(max_length=32, db_index=True)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)
