from typing import Any

from django.core.validators import MaxLengthValidator, URLValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.checks import search_form
from annotation.core import formatting
from annotation.files.limits import MAX_FIELD_LENGTH, MAX_PASSAGE_LENGTH
from annotation.models.base import new_public_id
from annotation.models.people import User
from annotation.models.projects import Locale


class Image(models.Model):
    """A cleaned picture, stored under the SHA-256 of its bytes."""

    sha256 = models.CharField(max_length=64, unique=True)
    extension = models.CharField(max_length=4)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    # A tiny grey copy, by which the picture is recognised at another size.
    likeness = models.BinaryField()

    @property
    def file_name(self) -> str:
        return f"{self.sha256}.{self.extension}"

    @property
    def storage_name(self) -> str:
        return f"images/{self.sha256[:2]}/{self.file_name}"


class Source(models.Model):
    """Passage and image never change once a revision points here. A correction is then a new version."""

    class Kind(models.TextChoices):
        WIKIPEDIA = "wikipedia", _("Wikipedia")
        GOVERNMENT_SITE = "government_site", _("Government culture site")
        DANCE_BLOG = "dance_blog", _("Local dance blog")
        BLOG = "blog", _("Local blog")
        CULTURE_JOURNAL = "culture_journal", _("Culture journal")
        NEWS_OUTLET = "news_outlet", _("News outlet")
        OTHER = "other", _("Other")

    class Relevance(models.TextChoices):
        PENDING = "pending", _("Waits for a decision")
        ACCEPTED = "accepted", _("Relevant")
        REJECTED = "rejected", _("Not relevant")

    public_id = models.CharField(max_length=16, unique=True, default=new_public_id)
    locale = models.ForeignKey(Locale, models.PROTECT, related_name="sources", verbose_name=_("country"))
    kind = models.CharField(_("kind of source"), max_length=30, choices=Kind, blank=True)
    passage = models.TextField(_("passage"), blank=True, validators=[MaxLengthValidator(MAX_PASSAGE_LENGTH)])
    image = models.ForeignKey(Image, models.PROTECT, null=True, blank=True, related_name="sources")
    # A picture that an imported file named but did not hold.
    missing_image = models.CharField(max_length=MAX_FIELD_LENGTH, blank=True)
    url = models.CharField(
        _("web address"),
        max_length=MAX_FIELD_LENGTH,
        blank=True,
        validators=[URLValidator(schemes=["http", "https"])],
    )
    licence = models.CharField(_("licence"), max_length=MAX_FIELD_LENGTH, blank=True)
    credit = models.CharField(_("credit"), max_length=MAX_FIELD_LENGTH, blank=True)
    relevance = models.CharField(max_length=10, choices=Relevance, default=Relevance.PENDING)
    reason = models.CharField(_("reason"), max_length=500, blank=True)
    # Of the passage and picture, to find a repeat without comparing long texts.
    digest = models.CharField(max_length=64, db_index=True, blank=True)
    # Removed, or replaced by a later version. It is in no list, and nothing new is sent with it.
    retired = models.BooleanField(default=False)
    first_version = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    # What a search reads: see `search_text`.
    search = models.TextField(blank=True, editable=False)
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["locale", "relevance"])]

    def save(self, **options: Any) -> None:
        # Here, so that no correction or takedown can leave the old words to be found.
        self.search = self.search_text(self.passage, self.credit, self.url)
        if fields := options.get("update_fields"):
            options["update_fields"] = [*fields, "search"]
        super().save(**options)

    def versions(self) -> "models.QuerySet[Source]":
        first = self.first_version_id or self.pk
        return Source.objects.filter(models.Q(pk=first) | models.Q(first_version=first))

    def latest_version(self) -> "Source | None":
        """None once the source is removed."""
        return self.versions().filter(retired=False).first()

    @property
    def title(self) -> str:
        """What lists call it."""
        if words := self.passage.strip() or self.missing_image or self.credit or self.url:
            return words
        added = formatting.day(self.created_at)
        return _("Picture %(id)s, added %(date)s") % {"id": self.public_id[:4], "date": added}

    @staticmethod
    def search_text(passage: str, credit: str, url: str) -> str:
        return search_form(f"{passage} {credit} {url}")

    @property
    def has_picture(self) -> bool:
        return bool(self.image_id or self.missing_image)

    @property
    def image_path(self) -> str:
        """The picture as records name it."""
        return f"images/{self.image.file_name}" if self.image else self.missing_image
