from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.models.items import Item, State
from annotation.models.jobs import Job
from annotation.models.people import User
from annotation.models.projects import Locale, Project


class Batch(models.Model):
    """One import of question files, from the upload to its undoing."""

    class Step(models.TextChoices):
        UPLOADED = "uploaded", _("Not checked yet")
        CHECK = "check", _("Checked, not imported")
        IMPORT = "import", _("Imported")
        UNDONE = "undone", _("Undone")

    project = models.ForeignKey(Project, models.PROTECT, related_name="batches")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    # With no locale, each row's country and language decide.
    locale = models.ForeignKey(Locale, models.PROTECT, null=True, related_name="+")
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    # [{"name", "stored"}]: "stored" is the upload's name in storage.
    files = models.JSONField(default=list)
    # The reader's language, key_base and mappings, "defaults" by sheet, "translations", "update", "reason",
    # "passage_in_question".
    options = models.JSONField(default=dict)
    step = models.CharField(max_length=10, choices=Step, default=Step.UPLOADED)
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="+")
    # Committed with each chunk, so that an import resumes where it stopped.
    rows_done = models.PositiveIntegerField(default=0)
    created = models.PositiveIntegerField(default=0)
    updated = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)
    errors = models.PositiveIntegerField(default=0)
    notes = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def is_update(self) -> bool:
        """Its rows change stored items. `skipped` then counts unchanged rows, and `errors` refused ones."""
        return bool(self.options.get("update"))

    @property
    def is_translations(self) -> bool:
        """Each of its rows translates the stored item with its id."""
        return bool(self.options.get("translations"))

    @property
    def passage_in_question(self) -> bool:
        """As its importer answered, or else as the project has it."""
        answer = self.options.get("passage_in_question")
        return self.project.passage_in_question if answer is None else bool(answer)

    @property
    def unmatched(self) -> int:
        """The translations for which no original was found. They count as `skipped`, and as `errors`."""
        return self.lines.filter(skipped=True, has_errors=True).count()

    @property
    def names(self) -> list[str]:
        return [file["name"] for file in self.files]


class BatchLine(models.Model):
    """A row that has findings, was skipped, or changes a stored item."""

    batch = models.ForeignKey(Batch, models.PROTECT, related_name="lines")
    file = models.TextField()
    sheet = models.TextField(blank=True)
    number = models.PositiveIntegerField()
    question = models.TextField(blank=True)
    skipped = models.BooleanField(default=False)
    has_errors = models.BooleanField(default=False)
    findings = models.JSONField(default=list)
    # In an update: [{"field", "old", "new"}], and what becomes of the item, as an `Effect`.
    changes = models.JSONField(default=list)
    effect = models.CharField(max_length=20, blank=True)
    refusal = models.TextField(blank=True)
    item = models.ForeignKey(Item, models.PROTECT, null=True, related_name="+")
