from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.access import Member
from annotation.models import Project, Revision, User
from annotation.models.base import InsertOnly


class Claim(models.Model):
    """One person's leased seat on a revision, at one stage of review."""

    class Status(models.TextChoices):
        LIVE = "live"
        DONE = "done"
        SKIPPED = "skipped"
        # Its lease ran out and someone else took the seat, or the item moved on.
        LAPSED = "lapsed"

    project = models.ForeignKey(Project, models.PROTECT, related_name="claims")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="claims", db_index=False)
    stage = models.CharField(max_length=20)
    # What the review is for, in the stage's own terms: a round of validation, a sample.
    subject = models.CharField(max_length=64)
    seat = models.PositiveSmallIntegerField()
    user = models.ForeignKey(User, models.PROTECT, related_name="claims")
    status = models.CharField(max_length=10, choices=Status, default=Status.LIVE)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    # The revision's option positions, in the order shown. Empty where there are no options.
    order = models.JSONField()
    # The blind answer, as a position in the revision. Written once.
    choice = models.PositiveSmallIntegerField(null=True)
    # The blind answer to a question without options, and whether it is an accepted one, if there are any.
    typed = models.TextField(blank=True)
    matched = models.BooleanField(null=True)
    answered_at = models.DateTimeField(null=True)
    first_exposure = models.BooleanField(default=False)

    # Set by `find_claim`: the revision's key, and whether the holder has worked on the item or seen that key,
    # in any of its languages.
    key_index: int | None
    contributed: bool
    revealed: bool
    # Set by `lock_claim`: the holder's roles.
    holder: Member

    class Meta:
        # With only the foreign keys' indexes, SQLite may search all of a person's claims for each item.
        indexes = [models.Index(fields=["revision", "stage", "subject"], name="claim_seats")]
        constraints = [
            models.UniqueConstraint(
                fields=["revision", "stage", "subject", "seat"],
                condition=Q(status__in=["live", "done"]),
                name="one_holder_per_seat",
            ),
            models.UniqueConstraint(
                fields=["revision", "stage", "subject", "user"],
                condition=Q(status__in=["live", "done"]),
                name="one_seat_per_person",
            ),
            models.UniqueConstraint(
                fields=["user", "project", "stage"], condition=Q(status="live"), name="one_live_claim"
            ),
        ]

    @property
    def has_options(self) -> bool:
        return bool(self.order)

    @property
    def has_key(self) -> bool:
        return self.has_options or self.revision.item.item_kind.has_key

    @property
    def is_answered(self) -> bool:
        return self.choice is not None or self.answered_at is not None

    @property
    def answered_right(self) -> bool | None:
        return blind_hit(self.choice, self.revision.answer_index, self.matched)


def blind_hit(choice: int | None, key: int | None, matched: bool | None) -> bool | None:
    """Whether a blind answer agrees with the key. None without one, and for a long answer."""
    return matched if choice is None else choice == key


class Decision(models.TextChoices):
    APPROVE = "approve", _("Approve")
    REVISE = "revise", _("Ask for changes")
    REJECT = "reject", _("Reject")


class Verdict(InsertOnly):
    claim = models.OneToOneField(Claim, models.PROTECT, related_name="verdict")
    decision = models.CharField(max_length=10, choices=Decision)
    defects = models.JSONField(default=list)
    # Codes of `review.reviewing.checklist.Confirmation`.
    confirmed = models.JSONField(default=list)
    note = models.TextField(blank=True)
    difficulty = models.CharField(max_length=120, blank=True)
    # Record fields that the reviewer proposes to change, with options in the revision's order.
    fix = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
