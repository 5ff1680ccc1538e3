from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.people import User
from annotation.models.projects import Locale, Project, Role
from annotation.models.versions import Versioned


class Announcement(Versioned):
    """Sent to those who had this role in this locale at the time. An empty one of the two means any."""

    VERSIONED = ("text",)

    project = models.ForeignKey(Project, models.PROTECT, related_name="announcements")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    locale = models.ForeignKey(Locale, models.PROTECT, null=True, blank=True, related_name="+")
    role = models.CharField(_("role"), max_length=20, choices=Role, blank=True)
    text = models.TextField(_("announcement"))
    created_at = models.DateTimeField(default=timezone.now)


class Recipient(models.Model):
    announcement = models.ForeignKey(Announcement, models.PROTECT, related_name="recipients", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    # When they opened it. Marking its notice as read is not reading it.
    read_at = models.DateTimeField(null=True)
    mail_due = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("announcement", "user", name="one_recipient")]
