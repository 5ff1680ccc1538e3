from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.models import Project


class Schedule(models.Model):
    """The plan: approvals rise evenly from none to the targets, between these days."""

    project = models.OneToOneField(Project, models.PROTECT, primary_key=True, related_name="+")
    start = models.DateField()
    end = models.DateField()

    def clean(self) -> None:
        if self.start and self.end and self.end <= self.start:
            raise ValidationError({"end": _("Choose a day after the start.")})
