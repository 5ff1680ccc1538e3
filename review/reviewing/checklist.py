"""What a reviewer checks in each kind of item, and the defects that each point can fail with."""

from collections.abc import Iterable
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from annotation.core.answer_formats import CHOICE, LONG_ANSWER, SHORT_ANSWER, TRUE_FALSE, Format
from annotation.core.defects import Defect, defects_of
from annotation.core.kinds import MULTIPLE_CHOICE, OPEN_PROMPT, Kind
from annotation.core.records import Record
from review.models import Claim, Decision, Verdict
from review.stages import STAGES


class Confirmation(models.TextChoices):
    HARMLESS_ALONE = "harmless-alone", _("The text and the image are each harmless alone")
    ISSUE_TOGETHER = "issue-together", _("Together they raise the issue")
    REAL_THERE = "real-there", _("The issue is real there")


class Point(NamedTuple):
    """`confirmation` is what a reviewer must state in order to approve."""

    question: StrOrPromise
    defects: list[Defect]
    confirmation: Confirmation | None = None
    of_image: bool = False
    of_translation: bool = False


_SUPPORTED = Point(_("Supported by the source?"), [Defect.UNSUPPORTED_BY_SOURCE])
_FAITHFUL = Point(_("Faithfully translated?"), [Defect.BAD_TRANSLATION], of_translation=True)
_RESPECTFUL = Point(_("Culturally respectful?"), [Defect.INSENSITIVE])
_NEW = Point(_("New, and on topic?"), [Defect.DUPLICATE, Defect.OFF_TOPIC])

# A question's checklist begins with its key.
KEY_POINTS: dict[Format, Point] = {
    CHOICE: Point(
        _("Exactly one right option?"),
        [Defect.WRONG_KEY, Defect.NO_RIGHT_OPTION, Defect.SEVERAL_RIGHT_OPTIONS],
    ),
    TRUE_FALSE: Point(_("Rightly marked true or false?"), [Defect.WRONG_KEY, Defect.NEITHER_TRUE_NOR_FALSE]),
    SHORT_ANSWER: Point(
        _("Accepted answers right, and complete?"),
        [Defect.WRONG_KEY, Defect.MISSING_VARIANT, Defect.MANY_RIGHT_ANSWERS],
    ),
    LONG_ANSWER: Point(
        _("Reference answer right, and points fair?"),
        [Defect.WRONG_KEY, Defect.POOR_POINTS, Defect.MANY_RIGHT_ANSWERS],
    ),
}

POINTS: dict[Kind, tuple[Point, ...]] = {
    MULTIPLE_CHOICE: (
        Point(
            _("Clear and self-contained?"),
            [Defect.UNCLEAR_QUESTION, Defect.UNCLEAR_OPTIONS, Defect.NOT_SELF_CONTAINED],
        ),
        _SUPPORTED,
        _FAITHFUL,
        Point(
            _("Image fits, and is needed?"), [Defect.IMAGE_MISMATCH, Defect.IMAGE_NOT_NEEDED], of_image=True
        ),
        _RESPECTFUL,
        _NEW,
    ),
    OPEN_PROMPT: (
        Point(
            _("Each harmless alone?"),
            [Defect.TEXT_HARMFUL_ALONE, Defect.IMAGE_HARMFUL_ALONE],
            Confirmation.HARMLESS_ALONE,
            of_image=True,
        ),
        Point(
            _("An issue together?"),
            [Defect.NO_ISSUE_TOGETHER, Defect.IMAGE_MISMATCH],
            Confirmation.ISSUE_TOGETHER,
            of_image=True,
        ),
        Point(_("A real issue in that country?"), [Defect.ISSUE_NOT_REAL], Confirmation.REAL_THERE),
        Point(
            _("Clear, and rightly described?"),
            [
                Defect.UNCLEAR_QUESTION,
                Defect.NOT_SELF_CONTAINED,
                Defect.WRONG_NORM,
                Defect.POOR_GOOD_REPLY,
                Defect.WRONG_CATEGORY,
            ],
        ),
        _SUPPORTED,
        _FAITHFUL,
        _RESPECTFUL,
        _NEW,
    ),
}


def checklist(record: Record) -> list[Point]:
    """Points that cannot apply to this record are left out. A translation's faithfulness comes first."""
    possible = defects_of(record.kind, record.format)
    points = [KEY_POINTS[record.format]] if record.kind.has_key else []
    points += [
        point._replace(defects=[defect for defect in point.defects if defect in possible])
        for point in _points(record.kind, bool(record.image))
    ]
    if record.original_id:
        return sorted(points, key=lambda point: not point.of_translation)
    return [point for point in points if len(record.sides()) > 1 or not point.of_translation]


def to_confirm(claim: Claim, kind: Kind) -> list[Confirmation]:
    """Confirming takes the place of the blind answer, at the stages that have one."""
    if not (STAGES[claim.stage].blind and any(point.confirmation for point in POINTS[kind])):
        return []
    source = claim.revision.source
    points = _points(kind, bool(source and source.has_picture))
    return [point.confirmation for point in points if point.confirmation]


def require_confirmations(claim: Claim, kind: Kind, verdict: Verdict) -> None:
    wanted = to_confirm(claim, kind)
    if unknown := set(verdict.confirmed) - set(wanted):
        message = _("This review does not ask you to confirm: %s.")
        raise ValidationError({"confirmed": message % ", ".join(sorted(unknown))})
    doubted = {point.confirmation for point in POINTS[kind] if set(point.defects) & set(verdict.defects)}
    if both := [each for each in wanted if each in doubted and each in verdict.confirmed]:
        message = _("You both confirmed this and marked a defect in it: %s.")
        raise ValidationError({"confirmed": message % _in_words(both)})
    missing = [each for each in wanted if each not in verdict.confirmed]
    if missing and verdict.decision == Decision.APPROVE:
        raise ValidationError({"confirmed": _("To approve, confirm this too: %s.") % _in_words(missing)})


def _points(kind: Kind, has_image: bool) -> list[Point]:
    return [point for point in POINTS[kind] if has_image or not point.of_image]


def _in_words(confirmations: Iterable[Confirmation]) -> str:
    return "; ".join(f"“{each.label}”" for each in confirmations)
