from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.core.defects import Defect
from annotation.models import Item, Project, Revision, User
from annotation.models.base import InsertOnly


class Dispute(InsertOnly):
    """An appeal with its reason, or a disagreement. `Item.disputed` says whether the latest still stands."""

    class Kind(models.TextChoices):
        DISAGREEMENT = "disagreement", _("The validators disagree")
        APPEAL = "appeal", _("The author appeals")

    item = models.ForeignKey(Item, models.PROTECT, related_name="disputes", db_index=False)
    round = models.PositiveIntegerField()
    kind = models.CharField(max_length=20, choices=Kind)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("item", "round", name="one_dispute")]


class Flag(InsertOnly):
    """Someone asks for a sensitivity review."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="flags")
    raised_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)


class Clearance(InsertOnly):
    """An analyst found this revision respectful, having read the item's first `flags` flags."""

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="clearances")
    flags = models.PositiveIntegerField()


class Gold(models.Model):
    """An item whose right verdict is known: approval, or with `defect` anything else."""

    item = models.OneToOneField(Item, models.PROTECT, related_name="gold")
    defect = models.CharField(max_length=30, choices=Defect, blank=True)
    # The record fields that are changed in each copy, to plant the defect.
    planted = models.JSONField(default=dict)
    retired = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)


class Sample(InsertOnly):
    """A random draw. With its seed, size and allocation, `population` reproduces it."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="samples")
    purpose = models.CharField(max_length=20)
    seed = models.CharField(max_length=64)
    size = models.PositiveIntegerField()
    # The goal: a defect rate under `max_rate`, at `confidence`. A sample may have none.
    max_rate = models.FloatField(null=True)
    confidence = models.FloatField()
    # Facet -> the one value that the batch is limited to. People appear by id.
    limits = models.JSONField(default=dict)
    stratify_by = models.CharField(max_length=20, blank=True)
    allocation = models.CharField(max_length=20)
    # Stratum -> its number of revisions, and stratum -> their ids.
    strata = models.JSONField()
    population = models.JSONField()
    # How many items were kept out of the batch, because no analyst may check them.
    left_out = models.PositiveIntegerField(default=0)
    # Of what was asked for, so that a repeated request is recognised.
    design_digest = models.CharField(max_length=64, blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def population_size(self) -> int:
        return sum(self.strata.values())


class SampleItem(InsertOnly):
    """A drawn revision. Rows are written in the order of checking."""

    sample = models.ForeignKey(Sample, models.PROTECT, related_name="drawn", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="draws")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    stratum = models.CharField(max_length=120, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("sample", "item", name="one_draw_per_sample")]


class SampleEnding(InsertOnly):
    """An open sample was given up, or a failed one's batch was sent back to validation."""

    class Kind(models.TextChoices):
        ABANDONED = "abandoned"
        SENT_BACK = "sent_back"

    sample = models.OneToOneField(Sample, models.PROTECT, related_name="ending")
    kind = models.CharField(max_length=20, choices=Kind)
    note = models.TextField(blank=True)
    reopened = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
