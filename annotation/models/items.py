from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from annotation.core.answer_formats import CHOICE, FORMATS, Format
from annotation.core.kinds import KINDS, MULTIPLE_CHOICE, Kind
from annotation.models.base import InsertOnly, new_public_id
from annotation.models.people import User
from annotation.models.projects import Guideline, Locale, Project
from annotation.models.sources import Source


class State(models.TextChoices):
    DRAFT = "draft", _("Draft")
    IN_TRANSLATION = "in_translation", _("In translation")
    IN_REVIEW = "in_review", _("In review")
    CHANGES_REQUESTED = "changes_requested", _("Changes requested")
    APPROVED = "approved", _("Approved")
    REJECTED = "rejected", _("Rejected")
    WITHDRAWN = "withdrawn", _("Withdrawn")


QUEUE_ORDER = ("-came_back", "-priority", "state_since", "id")
SETTLED = (State.APPROVED, State.REJECTED, State.WITHDRAWN)


class Phase(models.TextChoices):
    PILOT = "pilot", _("Pilot")
    MAIN = "main", _("Main")
    GOLD = "gold", _("Gold")


class Item(models.Model):
    """Kept narrow, because queues and counts scan it. The words are in Draft and Rendition."""

    public_id = models.CharField(max_length=16, unique=True, default=new_public_id)
    project = models.ForeignKey(Project, models.PROTECT, related_name="items", db_index=False)
    locale = models.ForeignKey(Locale, models.PROTECT, related_name="items", db_index=False)
    author = models.ForeignKey(User, models.PROTECT, related_name="items")
    translator = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # The project's, which never changes. It is here so that reading an item needs no join.
    kind = models.CharField(max_length=20, default=MULTIPLE_CHOICE.code)
    # It is fixed once the item is sent, so it is that of every revision.
    format = models.CharField(max_length=20, default=CHOICE.code)
    phase = models.CharField(max_length=10, choices=Phase, default=Phase.MAIN)
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    state_since = models.DateTimeField(default=timezone.now)
    # Counts the times that the item has entered review. Only this round's verdicts settle it.
    round = models.PositiveIntegerField(default=0)
    # Its review is an analyst's to settle. Only adjudication clears this, wherever the item goes meanwhile.
    disputed = models.BooleanField(default=False)
    # Either puts it ahead in the queues, until it is settled. See `QUEUE_ORDER`.
    came_back = models.BooleanField(default=False)
    priority = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)
    revision = models.ForeignKey("Revision", models.PROTECT, null=True, related_name="+")
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="items")
    has_image = models.BooleanField(default=False)
    tags = models.JSONField(default=dict)
    # Set by a validator. It overrides the tag, and is no edit.
    confirmed_difficulty = models.CharField(max_length=120, blank=True)
    batch = models.ForeignKey("Batch", models.PROTECT, null=True, related_name="items")
    # Of the row as it was imported, so that it is recognised again after the item has been edited.
    row_digest = models.CharField(max_length=32, blank=True)
    # The id that its row had. Two files may use the same ones.
    external_id = models.TextField(blank=True)
    # A gold item reaches each validator as a copy of their own, which lives as any other item does.
    copy_of = models.ForeignKey("self", models.PROTECT, null=True, related_name="copies")
    # On a translation. An original is never one itself. See `annotation.families`.
    original = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="translations", db_index=False
    )
    # The original's revision that its words follow. It is stale while the original has another.
    translates = models.ForeignKey("Revision", models.PROTECT, null=True, related_name="+", db_index=False)
    imported_as_approved = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["locale", "state", "state_since", "id"], name="item_queue"),
            models.Index(fields=["locale", "state", *QUEUE_ORDER], name="item_served"),
            models.Index(
                fields=["project", "phase", "locale", "state", "has_image", "original", "format"],
                name="item_counts",
            ),
            models.Index(fields=["original"], condition=Q(original__isnull=False), name="item_translations"),
            models.Index(fields=["project", "state_since", "id"], name="item_list"),
        ]
        constraints = [
            models.CheckConstraint(condition=Q(state__in=State.values), name="known_state"),
            models.UniqueConstraint(
                fields=["original", "locale"],
                condition=Q(original__isnull=False) & ~Q(state=State.WITHDRAWN),
                name="one_translation",
            ),
        ]

    def __str__(self) -> str:
        return self.public_id

    @property
    def item_kind(self) -> Kind:
        return KINDS[self.kind]

    @property
    def item_format(self) -> Format:
        return FORMATS[self.format]

    @property
    def state_label(self) -> str:
        """`get_state_display` translates every state's name to find one, which shows in a long list."""
        return str(State(self.state).label)

    @property
    def awaits_adjudication(self) -> bool:
        return self.disputed and self.state == State.IN_REVIEW

    @property
    def family_id(self) -> int:
        """The same for an original and its translations."""
        return self.original_id or self.pk

    @property
    def is_stale(self) -> bool:
        """`annotation.families.queries.STALE`, for one item."""
        return self.original is not None and self.translates_id != self.original.revision_id

    @property
    def is_only_asked_for(self) -> bool:
        """A translation that was neither sent nor imported, whose author is whoever asked for it."""
        return bool(self.original_id) and not (self.revision_id or self.batch_id)

    @property
    def difficulty(self) -> str:
        return self.confirmed_difficulty or str(self.tags.get("difficulty", ""))


class TranslationRule(models.Model):
    """Items that are approved from now on, and match the filter, are translated for this locale."""

    locale = models.ForeignKey(Locale, models.PROTECT, related_name="translation_rules")
    # The parameters of the item list.
    filters = models.JSONField(default=dict)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class Draft(models.Model):
    """The editable text. Nothing but its item points here."""

    item = models.OneToOneField(Item, models.PROTECT, primary_key=True, related_name="draft")
    language_count = models.PositiveSmallIntegerField(default=0)
    # Casefolded here, because SQLite folds only ASCII.
    search = models.TextField(blank=True)
    # The fields of the record's `Wording`, with and without "_en".
    text = models.JSONField(default=dict)
    answer_index = models.PositiveSmallIntegerField(null=True)
    evidence = models.TextField(blank=True)
    # Which time that those words stand in the passage is meant, counted from 1.
    evidence_occurrence = models.PositiveIntegerField(default=1)
    # Warning code -> why the author keeps the text as it is.
    dismissals = models.JSONField(default=dict)
    # As of the last save, so that lists need not run the checks.
    findings = models.JSONField(default=list)
    # Faults that only the imported file showed. They stand until the next edit.
    file_findings = models.JSONField(default=list)
    # The imported cells that no field took, by header. They may hold the key, or a person's name.
    extra = models.JSONField(default=dict)
    # See `annotation.items.alignment`.
    alignment = models.JSONField(default=dict)
    # The browser tab that saved last, and its count of saves. See `annotation.items.autosave`.
    tab = models.CharField(max_length=40, blank=True)
    tab_saves = models.PositiveIntegerField(default=0)
    saved_at = models.DateTimeField(default=timezone.now)


class DuplicateKey(models.Model):
    """The index of the duplicate checks: similar items of one locale share a key."""

    pk = models.CompositePrimaryKey("key", "item_id")
    key = models.BigIntegerField()
    item = models.ForeignKey(Item, models.PROTECT, related_name="+")


class Revision(InsertOnly):
    item = models.ForeignKey(Item, models.PROTECT, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    # On an amendment: the revision that was sent for review, however many amendments lie between.
    amends = models.ForeignKey("self", models.PROTECT, null=True, related_name="amendments")
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="+")
    tags = models.JSONField(default=dict)
    answer_index = models.PositiveSmallIntegerField(null=True)
    evidence = models.TextField(blank=True)
    evidence_occurrence = models.PositiveIntegerField(default=1)
    # The warnings that stood when it was sent. One that was dismissed has a "reason", and "reason_by".
    findings = models.JSONField(default=list)
    guideline = models.ForeignKey(Guideline, models.PROTECT, null=True, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("item", "number", name="one_revision_number")]

    @property
    def reviewed_id(self) -> int:
        """The same for a revision and its amendments, which share one review."""
        return self.amends_id or self.pk

    @property
    def standing_findings(self) -> list[dict[str, Any]]:
        """A missing picture is the one fault that is mended without a new revision."""
        return [
            f
            for f in self.findings
            if f["code"] != "image-missing" or not (self.source and self.source.image_id)
        ]

    @cached_property
    def texts(self) -> list["Rendition"]:
        return list(self.renditions.all())


class Rendition(InsertOnly):
    """A revision in one language. A key's position is the revision's, so languages cannot disagree on it."""

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="renditions", db_index=False)
    language = models.CharField(max_length=20)
    question = models.TextField()
    options = models.JSONField()
    explanation = models.TextField(blank=True)
    norm = models.TextField(blank=True)
    good_reply = models.TextField(blank=True)
    accepted = models.JSONField(default=list)
    reference = models.TextField(blank=True)
    points = models.JSONField(default=list)
    origin = models.CharField(max_length=20, blank=True)
    writer = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("revision", "language", name="one_rendition")]


class Contribution(InsertOnly):
    """Someone besides the author has translated or edited this item, and so may never review it."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="contributions", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("item", "user", name="one_contribution")]


class Reveal(InsertOnly):
    """This person has been shown this item's key."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="reveals", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("item", "user", name="one_reveal")]


class Seal(models.Model):
    """This item waits for a blind check, so analysts may not read it. Removed once it is checked."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="seals", db_index=False)
    # What the check is for, in the terms of whoever set the seal.
    subject = models.CharField(max_length=64)
    # The checker, once their own answer is stored.
    opened_for = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("item", "subject", name="one_seal")]
