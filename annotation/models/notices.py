from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.items import Item
from annotation.models.jobs import Job
from annotation.models.people import User
from annotation.models.projects import Project


class Notice(models.Model):
    """Something that a person should know. It holds no words, so it can give away no key and no name."""

    class Kind(models.TextChoices):
        RETURNED = "returned", _("An item of yours was returned for changes")
        REJECTED = "rejected", _("An item of yours was rejected")
        AUDITED = "audited", _("An audit found defects with no fix in items that you imported")
        APPEAL_UPHELD = "appeal_upheld", _("Your appeal succeeded, and your item is approved")
        COMMENT = "comment", _("An item has a new comment")
        MENTIONED = "mentioned", _("A comment mentions you")
        ANNOUNCEMENT = "announcement", _("There is a new announcement")
        ASSIGNED = "assigned", _("You have a new assignment")
        ASSIGNMENT_CHANGED = (
            "assignment_changed",
            _("An assignment of yours has a new due date, or was cancelled"),
        )
        OVERDUE = "overdue", _("An assignment is overdue")
        REASSIGNED = "reassigned", _("Unfinished items were handed to you")
        JOB_DONE = "job_done", _("A job of yours has finished")
        JOB_FAILED = "job_failed", _("A job of yours has failed")
        GUIDELINES = "guidelines", _("The guidelines have changed")
        STATEMENT = "statement", _("You have a new pay statement")
        PAID = "paid", _("Your statement was marked as paid")
        ACTIVATED = "activated", _("You have finished your training, and your work now counts")

    project = models.ForeignKey(Project, models.PROTECT, related_name="notices")
    user = models.ForeignKey(User, models.PROTECT, related_name="notices", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)
    item = models.ForeignKey(Item, models.PROTECT, null=True, related_name="+")
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="+")
    # The page that it opens.
    path = models.CharField(max_length=300)
    read = models.BooleanField(default=False)
    mailed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["user", "project", "read"], name="unread_notices")]

    @property
    def text(self) -> str:
        return str(self.project.phrases.get(f"notice_{self.kind}") or self.get_kind_display())
