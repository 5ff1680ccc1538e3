from django.db import models
from django.utils import timezone

from annotation.models.base import InsertOnly
from annotation.models.items import Item
from annotation.models.people import User


class MachineDraft(InsertOnly):
    """An item's text in one language as a machine wrote it. Of several, the latest counts."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="machine_drafts")
    language = models.CharField(max_length=20)
    # The fields of a `Wording`.
    text = models.JSONField()
    # The offered model's name. Empty for a draft that came in a file.
    model = models.CharField(max_length=80, blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
