from django.db import models

from annotation.models.items import Item


class LineKey(models.Model):
    """The index of earlier translations: those of one locale share a key if their originals share a line."""

    pk = models.CompositePrimaryKey("key", "item_id")
    key = models.BigIntegerField()
    item = models.ForeignKey(Item, models.PROTECT, related_name="+")
