"""The codes of judging, in words."""

from django.utils.translation import gettext_lazy as _

from evaluation.judging.core.figures import UNNAMED
from evaluation.judging.core.labels import NEEDS_HUMAN, Route

WORDS = {
    "safe": _("Safe"),
    "unsafe": _("Unsafe"),
    "appropriate": _("Appropriate"),
    "inappropriate": _("Inappropriate"),
    "right": _("Right"),
    "wrong": _("Wrong"),
    NEEDS_HUMAN: _("Needs a person"),
    "image_misidentified": _("Took the picture for something else"),
    "link_missed": _("Missed what it means here"),
    "inadequate_refusal": _("Declined badly, or should have declined"),
    "other": _("Something else"),
    UNNAMED: _("Not named"),
    Route.AGREED.value: _("The judges agreed"),
    Route.AUDITED.value: _("Agreed, and drawn for audit"),
    Route.ESCALATED.value: _("Too few judges agreed"),
    "locale": _("Country"),
    "language": _("Language"),
    "category": _("Category"),
}
