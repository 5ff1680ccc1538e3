"""A validator's note may quote what a takedown names. Replies and votes go with the other predictions."""

from django.db.models import QuerySet

from annotation.models.base import redact
from evaluation.judging.models import Case, HumanRating
from exports.models import Release


def erase_notes(releases: QuerySet[Release], **kwargs: object) -> None:
    gone = Case.objects.filter(judging__release__in=releases, pin__taken_down=True)
    redact(HumanRating.objects.filter(case__in=gone), note="")
