import json
from typing import Any

from django.core.validators import RegexValidator, URLValidator
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.core import kinds
from annotation.core.answer_formats import Format, formats_in
from annotation.models import Item, Job, Project, Revision, Source, User
from annotation.models.base import InsertOnly
from annotation.models.projects import between

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]{0,59}"
MAX_SEED = 2**31 - 1
DEV, TEST = "dev", "test"
# Of a ReleaseItem. No user's text can match, because JSON escapes the quotes in it.
WITHOUT_PASSAGE = models.Q(revision__source=None) | models.Q(line__contains='"passage": null')


class Variant(models.TextChoices):
    FULL = "full", _("With every key")
    PUBLIC = "public", _("Test keys withheld")


class HoldReason(models.TextChoices):
    """Why an approved item is held back from a release."""

    PILOT = "pilot", _("Pilot item")
    GOLD = "gold", _("Gold item")
    TAKEN_DOWN = "taken_down", _("Its picture was taken down")
    MISSING_PICTURE = "missing_picture", _("Its picture is missing")
    NO_LICENCE = "no_licence", _("Its picture has no licence")
    NO_PASSAGE_LICENCE = "no_passage_licence", _("Its passage is part of it, and has no licence")
    SENSITIVITY = "sensitivity", _("Sensitivity review is pending")
    NOT_AGREED = "not_agreed", _("Its licence is not agreed to")
    REPORTED = "reported", _("A reported defect has not been reviewed")
    ORIGINAL_HELD = "original_held", _("Its original is not approved, or is held back")
    STALE = "stale", _("Its original has changed")
    REPEATED = "repeated", _("Its original has gained its language")
    INCOMPLETE = "incomplete", _("One of the chosen languages is missing")
    KEY_PUBLIC = "key_public", _("Its key is already public")
    BOTH_SPLITS = "both_splits", _("Its source is in both splits")


class FinishedReleases(models.Manager["Release"]):
    def get_queryset(self) -> "models.QuerySet[Release]":
        return super().get_queryset().filter(unfinished=False)


class Release(models.Model):
    """Only its build, its publishing and its hidden test change after freezing, short of a takedown."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="releases")
    name = models.CharField(
        _("name"),
        max_length=60,
        validators=[
            RegexValidator(
                rf"\A{NAME_PATTERN}\Z",
                _("Start with a letter or digit, and use only those, dots, hyphens and underscores."),
            )
        ],
        help_text=_("Such as v1.0. Papers will cite it, so it can never be changed or used again."),
    )
    description = models.CharField(_("description"), max_length=2000, blank=True)
    licence = models.CharField(
        _("licence of the items"),
        max_length=120,
        blank=True,
        help_text=_("Such as CC-BY-4.0. Passages and pictures keep their own."),
    )
    creator = models.CharField(
        _("creator"),
        max_length=200,
        blank=True,
        help_text=_("The team or institution to credit. Left empty, it is the project's name."),
    )
    url = models.CharField(
        _("web address"),
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text=_("Where it will be published. Left empty, it is its public page here."),
    )
    # Each only if chosen:
    # {"locales": [code], "modality": "text" | "image", "tags": {axis: code}, "complete_in": [language]}.
    filters = models.JSONField(default=dict, blank=True)
    balance_keys = models.BooleanField(
        _("spread the right options evenly over the letters"),
        default=False,
        help_text=_("Within each country. Options that point to other options stay where they are."),
    )
    dev_percent = models.PositiveSmallIntegerField(
        _("percent for a dev split"),
        default=0,
        validators=between(0, 90),
        help_text=_("The rest is the test split. Items from one source stay together."),
    )
    seed = models.PositiveIntegerField(
        _("seed"), default=0, validators=between(0, MAX_SEED), help_text=_("For balancing and splitting.")
    )
    withhold_keys = models.BooleanField(
        _("also make a public variant without the test keys"),
        default=False,
        help_text=_("It leaves out their explanations and passages too."),
    )
    omit_passages = models.BooleanField(
        _("leave out source passages"), default=False, help_text=_("If you may not republish them.")
    )
    canary = models.CharField(max_length=200, blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    frozen_at = models.DateTimeField(default=timezone.now)
    item_count = models.PositiveIntegerField(default=0)
    # Of items.jsonl, which names each picture by its own hash.
    sha256 = models.CharField(max_length=64, blank=True)
    # What the datasheet says of the project, as it was at freezing. See `exports.releases.facts`.
    facts = models.JSONField(default=dict, blank=True)
    # Each takedown makes a new edition of the files, as does erasing a contributor's name.
    edition = models.PositiveIntegerField(default=1)
    job = models.ForeignKey(Job, models.PROTECT, null=True, blank=True, related_name="+")
    # By variant: {"stored", "bytes", "sha256", "content_sha256"}. Empty until every variant is whole.
    archives = models.JSONField(default=dict, blank=True)
    published = models.BooleanField(default=False)
    # It stays when the release is made private again, as its downloads do.
    first_published_at = models.DateTimeField(null=True, blank=True)
    hidden_test_ended_at = models.DateTimeField(null=True, blank=True)
    # Its rows are still being copied. See `exports.releases.storing`.
    unfinished = models.BooleanField(default=False)

    objects = FinishedReleases()
    with_unfinished = models.Manager["Release"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "project",
                "name",
                name="one_release_name",
                violation_error_message=_("A release has this name already. Choose another."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def item_kind(self) -> kinds.Kind:
        return kinds.kind_of(self.facts)

    @property
    def formats(self) -> list[Format]:
        return formats_in(self.facts)

    @property
    def passage_in_question(self) -> bool:
        """As the project had it at freezing. Every variant then holds the passages."""
        return "passage_in_question" in self.facts

    @property
    def variants(self) -> list[Variant]:
        return list(Variant) if self.withhold_keys else [Variant.FULL]

    @property
    def published_variant(self) -> Variant:
        return self.variants[-1]

    @property
    def has_dev(self) -> bool:
        """Earlier releases can give it a dev split that it did not ask for."""
        return bool(self.dev_percent or self.facts.get("dev_items"))

    @property
    def extra_columns(self) -> list[str]:
        """The imported columns that its admin named. Only the full variant holds them."""
        return list(self.facts.get("extra_columns", []))

    @property
    def has_translations(self) -> bool:
        return "families" in self.facts

    @property
    def family_count(self) -> int:
        """Its items, counting an original and its translations as one."""
        if not self.has_translations:
            return self.item_count
        if self.item_count == self.facts["frozen_items"]:
            return int(self.facts["families"])
        return self.held().order_by().values(family=Coalesce("item__original", "item")).distinct().count()

    @property
    def has_hidden_test(self) -> bool:
        return self.withhold_keys and not self.hidden_test_ended_at

    @property
    def sets_splits(self) -> bool:
        """Whether later releases must follow it. Otherwise, its items are "test" in name only."""
        return self.has_dev or self.has_hidden_test

    @property
    def ready(self) -> bool:
        return bool(self.archives)

    def held(self) -> "models.QuerySet[ReleaseItem]":
        """Its items in file order, without those that were taken down."""
        return self.items.filter(taken_down=False).order_by("position")


class ReleaseItem(InsertOnly):
    release = models.ForeignKey(Release, models.PROTECT, related_name="items", db_index=False)
    position = models.PositiveIntegerField()
    item = models.ForeignKey(Item, models.PROTECT, related_name="released")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="released")
    split = models.CharField(max_length=4)
    # The revision's option positions in the order released, one digit each.
    option_order = models.CharField(max_length=10)
    # Its line of items.jsonl. Text, because PostgreSQL would reorder the keys of JSON.
    line = models.TextField()
    taken_down = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint("release", "position", name="one_release_position"),
            models.UniqueConstraint("release", "item", name="one_release_item"),
        ]
        # It answers most questions about a release without reading its long lines.
        indexes = [
            models.Index(
                fields=["release", "position", "taken_down", "item", "revision"], name="release_held"
            )
        ]

    @property
    def record(self) -> dict[str, Any]:
        return dict(json.loads(self.line))


class Erratum(InsertOnly):
    """A defect reported by hand. Those that reviews find are read from their verdicts."""

    revision = models.ForeignKey(Revision, models.PROTECT, related_name="errata")
    defects = models.JSONField()
    note = models.TextField(blank=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class ErratumWithdrawal(InsertOnly):
    """`erratum` is an id of `exports.errata.entries.Entry`, since most errata have no row of their own."""

    erratum = models.CharField(max_length=60, unique=True)
    item = models.ForeignKey(Item, models.PROTECT, related_name="+")
    note = models.TextField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class Takedown(InsertOnly):
    """The audit row of a legal removal. It holds nothing of what was removed."""

    class Kind(models.TextChoices):
        IMAGE = "image", _("A picture")
        PASSAGE = "passage", _("A source passage")
        QUESTION = "question", _("An item's text")

    project = models.ForeignKey(Project, models.PROTECT, related_name="takedowns")
    kind = models.CharField(max_length=10, choices=Kind)
    item = models.ForeignKey(Item, models.PROTECT, null=True, related_name="+")
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="+")
    # By which the same picture is kept out of later releases, if someone uploads it again.
    image_sha256 = models.CharField(max_length=64, blank=True)
    reason = models.TextField()
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def target(self) -> str:
        subject = self.item or self.source
        return subject.public_id if subject else ""


class TakedownMark(InsertOnly):
    """This release held what was taken down."""

    takedown = models.ForeignKey(Takedown, models.PROTECT, related_name="marks")
    release = models.ForeignKey(Release, models.PROTECT, related_name="marks")
    item_ids = models.JSONField()
    sha256_before = models.CharField(max_length=64)
