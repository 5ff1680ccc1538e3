"""A project's own words in other languages."""

import hashlib
from dataclasses import dataclass
from typing import Any, ClassVar

from django.db import models
from django.utils.translation import get_language, pgettext

# The catalogues hold the preset's words under this context.
PRESET = "preset"


def paragraphs(text: str) -> list[str]:
    """The preset is translated a paragraph at a time, so that editing one leaves the others translated."""
    return text.strip().split("\n\n")


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Version:
    text: str
    original: str
    # The original has changed since it was written.
    stale: bool = False
    from_preset: bool = False

    @property
    def translated(self) -> bool:
        return self.text != self.original


class Versioned(models.Model):
    """The versions are in the row itself, so that showing them costs no query."""

    VERSIONED: ClassVar[tuple[str, ...]]
    # Language -> field -> {"text": ..., "of": the fingerprint of the original that it translates}.
    versions = models.JSONField(default=dict, blank=True, editable=False)

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        # A row that was read earlier, as by an import, must not undo a version written meanwhile.
        if not self._state.adding and not options:
            own = (field for field in self._meta.concrete_fields if not field.primary_key)
            options["update_fields"] = [field.name for field in own if field.name != "versions"]
        super().save(**options)

    def version(self, field: str) -> Version:
        """In the active language: the team's version, or else the preset's, or else the original."""
        original = getattr(self, field)
        if original and (own := self.versions.get(get_language(), {}).get(field)):
            return Version(own["text"], original, stale=own["of"] != fingerprint(original))
        known = [pgettext(PRESET, each) if each else "" for each in paragraphs(original)]
        if known == paragraphs(original):
            return Version(original, original)
        return Version("\n\n".join(known), original, from_preset=True)

    def own_versions(self, field: str = "label") -> list[str]:
        """What the team has written for today's original, in every language."""
        written = (fields[field] for fields in self.versions.values() if field in fields)
        return [own["text"] for own in written if own["of"] == fingerprint(getattr(self, field))]

    def worded(self, field: str = "label") -> str:
        """A label has no room for a warning, so an outdated one gives way to its original."""
        version = self.version(field)
        return version.original if version.stale else version.text
