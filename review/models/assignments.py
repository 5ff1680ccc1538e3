from django.db import models
from django.utils import timezone

from annotation.models import Item, Locale, Project, Source, User


class Assignment(models.Model):
    """Work that is asked of one person, or of a whole locale. What is left is worked out from the items."""

    class Kind(models.TextChoices):
        NEW = "new"
        SOURCES = "sources"
        ITEMS = "items"

    project = models.ForeignKey(Project, models.PROTECT, related_name="assignments")
    locale = models.ForeignKey(Locale, models.PROTECT, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    # Of new items, or else of its sources or items.
    count = models.PositiveIntegerField()
    # What a new item must be like. An empty one means any.
    format = models.CharField(max_length=20, blank=True)
    modality = models.CharField(max_length=10, blank=True)
    tags = models.JSONField(default=dict)
    sources = models.ManyToManyField(Source, related_name="+")
    items = models.ManyToManyField(Item, related_name="+")
    note = models.TextField(blank=True)
    due = models.DateField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    # When it was cancelled, or nothing more could come back for changes.
    ended_at = models.DateTimeField(null=True)
    cancelled = models.BooleanField(default=False)
    overdue_told = models.BooleanField(default=False)
