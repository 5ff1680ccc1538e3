"""What a job that makes or imports drafts reports. It quotes no item, so a takedown need not look here."""

from dataclasses import dataclass, field

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

MOST_LISTED = 200


class NoDraft(TextChoices):
    OPTIONS = "options", _("It has another number of options than the original.")
    INCOMPLETE = "incomplete", _("A part of it is empty.")
    UNTRANSLATED = "untranslated", _("It only repeats the original.")
    UNSTORABLE = "unstorable", _("It is too long, or holds characters that are not text.")
    NOT_WAITING = "not_waiting", _("It has text or a translator already, or its original has changed.")
    CUT_OFF = "cut_off", _("The model's reply was cut off.")
    REFUSED = "refused", _("The model refused.")
    UNREADABLE = "unreadable", _("The model's reply holds no single translation.")
    ERROR = "error", _("The model's server gave an error.")
    UNMATCHED = "unmatched", _("No item with this id was sent for translation into this language.")
    AMBIGUOUS = "ambiguous", _("Several rows or several items have this id.")
    LANGUAGE = "language", _("The row has no text in this language.")
    KEY = "key", _("The row's key is not the original's, so its options may be in another order.")


@dataclass
class DraftsOutcome:
    drafted: int = 0
    # How many got no draft, by reason.
    left_out: dict[str, int] = field(default_factory=dict)
    # The first of those: an item's id or a row's place, and the reason.
    listed: list[tuple[str, str]] = field(default_factory=list)

    @property
    def done(self) -> int:
        return self.drafted + sum(self.left_out.values())

    def count(self, place: str, reason: NoDraft | None) -> None:
        if not reason:
            self.drafted += 1
            return
        self.left_out[reason.value] = self.left_out.get(reason, 0) + 1
        if len(self.listed) < MOST_LISTED:
            self.listed.append((place, reason.value))
