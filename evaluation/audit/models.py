"""The tables of an audit. Its reviews are claims, whose subject is `Audit.subject`."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models import Revision, User
from exports.models import Release, ReleaseItem

STAGE = "audit"
SUBJECT_PREFIX = "audit-"
# Eight bytes, the least first, as both `struct` and NumPy write it.
ID_TYPE = "<q"


class Audit(models.Model):
    """A review of one release's items, most doubtful first."""

    release = models.OneToOneField(Release, models.PROTECT, related_name="audit")
    closed = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def subject(self) -> str:
        return f"{SUBJECT_PREFIX}{self.pk}"


class AuditItem(models.Model):
    """What became of a released item. One that nobody has judged has no row, and is unreviewed."""

    class Status(models.TextChoices):
        # Also while its verdicts are fewer than the quorum.
        UNREVIEWED = "unreviewed", _("Unreviewed")
        SOUND = "sound", _("Sound")
        DEFECTIVE = "defective", _("Defective")
        DISPUTED = "disputed", _("Disputed")

    audit = models.ForeignKey(Audit, models.PROTECT, related_name="items", db_index=False)
    pin = models.ForeignKey(ReleaseItem, models.PROTECT, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.UNREVIEWED)
    # What its own reviews say so far, which the ranking learns from. Null where a fault was found in another
    # of its languages.
    found_defect = models.BooleanField(null=True)
    # Those agreed on, once it is defective.
    defects = models.JSONField(default=list)
    # The right option's position as released, if reviewers agreed on another than its key.
    corrected_answer = models.PositiveSmallIntegerField(null=True)
    # The revision that holds the agreed fix, if it was applied.
    corrected = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    # When it became sound or defective.
    decided_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["audit", "status"], name="audit_item_status")]
        constraints = [models.UniqueConstraint("audit", "pin", name="one_audit_item")]


class AuditQueue(models.Model):
    """An audit's order, which is written after each verdict so that a claim only has to read it."""

    audit = models.OneToOneField(Audit, models.PROTECT, primary_key=True, related_name="queue")
    # The ids of the items that are unreviewed, most doubtful first, as `ID_TYPE`.
    order = models.BinaryField()


class StoredSignals(models.Model):
    """What models' answers say against each item of a release. It takes seconds to work out."""

    release = models.OneToOneField(Release, models.PROTECT, primary_key=True, related_name="+")
    # A hash of the runs that it was worked out from.
    fingerprint = models.CharField(max_length=64)
    arrays = models.BinaryField()


def audit_id(subject: str) -> int:
    """Of a claim's subject, which may go on with a round."""
    return int(subject.removeprefix(SUBJECT_PREFIX).partition("-")[0])
