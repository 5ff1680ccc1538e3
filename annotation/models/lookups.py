"""Conditions that steer the database's choice of index."""

from typing import Any

from django.db.models import ExpressionWrapper, F, IntegerField
from django.db.models.lookups import Exact


def unindexed(field: str, value: Any) -> Exact[Any]:
    """`field == value`, where SQLite would otherwise start from that field's index. The sum hides it."""
    return Exact(ExpressionWrapper(F(field) + 0, IntegerField()), value)
