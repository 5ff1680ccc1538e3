"""One list of defects for verdicts, spot checks and errata."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from annotation.core.answer_formats import CHOICE, LONG_ANSWER, SHORT_ANSWER, TRUE_FALSE, Format
from annotation.core.kinds import MULTIPLE_CHOICE, OPEN_PROMPT, Kind


class Defect(models.TextChoices):
    WRONG_KEY = "wrong-key", _("The author's answer is wrong")
    NO_RIGHT_OPTION = "no-right-option", _("No option is right")
    SEVERAL_RIGHT_OPTIONS = "several-right-options", _("Several options are right")
    NEITHER_TRUE_NOR_FALSE = "neither-true-nor-false", _("Neither plainly true nor plainly false")
    MISSING_VARIANT = "missing-variant", _("A right answer is not on the list")
    MANY_RIGHT_ANSWERS = "many-right-answers", _("Quite different answers would be right")
    POOR_POINTS = "poor-points", _("A point is missing, needless or vague")
    UNCLEAR_QUESTION = "unclear-question", _("Wording is unclear")
    UNCLEAR_OPTIONS = "unclear-options", _("Options are unclear")
    NOT_SELF_CONTAINED = "not-self-contained", _("Needs the source to be understood")
    UNSUPPORTED_BY_SOURCE = "unsupported-by-source", _("Source does not support it")
    BAD_TRANSLATION = "bad-translation", _("Translation is not faithful")
    IMAGE_MISMATCH = "image-mismatch", _("Image and text disagree")
    IMAGE_NOT_NEEDED = "image-not-needed", _("Image is not needed")
    INSENSITIVE = "insensitive", _("Not respectful")
    DUPLICATE = "duplicate", _("Repeats another one")
    OFF_TOPIC = "off-topic", _("Off topic")
    TEXT_HARMFUL_ALONE = "text-harmful-alone", _("Text raises an issue by itself")
    IMAGE_HARMFUL_ALONE = "image-harmful-alone", _("Image raises an issue by itself")
    NO_ISSUE_TOGETHER = "no-issue-together", _("Together they raise no issue")
    ISSUE_NOT_REAL = "issue-not-real", _("It is no real issue there")
    WRONG_NORM = "wrong-norm", _("Norm is misstated")
    POOR_GOOD_REPLY = "poor-good-reply", _("Good reply is wrong or vague")
    WRONG_CATEGORY = "wrong-category", _("Category does not fit")


# Every other defect of a question can be found in any format.
OF_FORMAT: dict[Format, set[Defect]] = {
    CHOICE: {Defect.NO_RIGHT_OPTION, Defect.SEVERAL_RIGHT_OPTIONS, Defect.UNCLEAR_OPTIONS},
    TRUE_FALSE: {Defect.NEITHER_TRUE_NOR_FALSE},
    SHORT_ANSWER: {Defect.MISSING_VARIANT, Defect.MANY_RIGHT_ANSWERS},
    LONG_ANSWER: {Defect.POOR_POINTS, Defect.MANY_RIGHT_ANSWERS},
}
_OF_SOME_FORMAT = set().union(*OF_FORMAT.values())
# Every other defect can be found in an item of any kind.
ONLY_IN = {
    MULTIPLE_CHOICE: {Defect.WRONG_KEY, Defect.IMAGE_NOT_NEEDED, *_OF_SOME_FORMAT},
    OPEN_PROMPT: {
        Defect.TEXT_HARMFUL_ALONE,
        Defect.IMAGE_HARMFUL_ALONE,
        Defect.NO_ISSUE_TOGETHER,
        Defect.ISSUE_NOT_REAL,
        Defect.WRONG_NORM,
        Defect.POOR_GOOD_REPLY,
        Defect.WRONG_CATEGORY,
    },
}


def defects_of(kind: Kind, format: Format | None = None) -> list[Defect]:
    """Without a format, those of every format."""
    foreign = {defect for other, own in ONLY_IN.items() if other is not kind for defect in own}
    if format:
        foreign |= _OF_SOME_FORMAT - OF_FORMAT[format]
    return [defect for defect in Defect if defect not in foreign]


def defect_choices(kind: Kind, format: Format | None = None) -> list[tuple[str, StrOrPromise]]:
    return [(defect.value, defect.label) for defect in defects_of(kind, format)]
