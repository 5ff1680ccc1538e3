"""Settling items whose extra review nobody is left to give, as after a suspension."""

from django.db import transaction
from django.db.models import Exists

from annotation.items.lineage import in_outer_lineage
from annotation.items.states import lock_item
from annotation.models import Project, State
from review.stages import VALIDATION
from review.stages.base import verdict_claims


def settle_stranded_items() -> None:
    """A chore, because a suspension holds the project's lock, under which taking items' could deadlock."""
    judged = verdict_claims(VALIDATION.name).filter(in_outer_lineage())
    for project in Project.objects.all():
        waiting = VALIDATION.unstaffed(project).filter(Exists(judged))
        for item_id in list(waiting.values_list("pk", flat=True)):
            with transaction.atomic():
                item = lock_item(item_id)
                if item.state == State.IN_REVIEW:
                    VALIDATION.settle_without_extra(item)
