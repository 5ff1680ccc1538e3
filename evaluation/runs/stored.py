"""Reading a run's predictions."""

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce

from annotation.core.answer_formats import Format, Grade, format_of
from annotation.files.writing import json_text
from annotation.models.chunks import in_chunks
from evaluation.models import Prediction, Run
from evaluation.protocol import Outcome
from evaluation.scores.answers import MODELS, PERSON

ERROR = Q(outcome=Outcome.ERROR)
# A typed answer that its key alone does not show to be right.
TO_GRADE = Q(outcome=Outcome.ANSWERED, option=None, correct=False)


def current(run: Run) -> QuerySet[Prediction]:
    """One for each question, without errors that were superseded and items that were taken down."""
    same = run.predictions.filter(**{name: OuterRef(name) for name in ("pin", "language", "variant")})
    superseded = Exists(same.filter(~ERROR | Q(round__gt=OuterRef("round"))))
    return run.predictions.filter(~ERROR | ~superseded, pin__taken_down=False)


def graded(rows: QuerySet[Prediction]) -> QuerySet[Any]:
    """`by_judges` is None before the gate, and empty if they disagreed. A person's grade overrules theirs."""
    given = rows.annotate(by_judges=F("case__gated__grade"), by_person=F("case__rating__grade"))
    return given.annotate(given=Coalesce("by_person", "by_judges", Value("")))


def grade_of(
    format: Format, correct: bool, by_judges: str | None, by_person: str | None
) -> tuple[Grade, str]:
    """A typed answer's grade, and who gave it."""
    if correct:
        return Grade.RIGHT, ""
    if given := by_person or by_judges:
        return Grade(given), PERSON if by_person else MODELS
    return format.pending, ""


def in_order(run: Run) -> QuerySet[Prediction]:
    named = graded(current(run)).annotate(item_id=F("pin__item__public_id"), pinned_line=F("pin__line"))
    return named.order_by("pin__position", "language", "variant")


def methods_used(run: Run) -> dict[str, int]:
    """A server that gives probabilities is still parsed where its reply opens with a word."""
    counts = current(run).exclude(method="").values_list("method").annotate(n=Count("pk"))
    return dict(counts.order_by("method"))


def follow_ups(run: Run) -> dict[str, dict[str, int]]:
    """By language: its replies, how many needed a follow-up, and how many of those then gave a letter."""
    asked = Q(followed_up=True)
    counts = (
        current(run)
        .exclude(ERROR)
        .values("language")
        .order_by("language")
        .annotate(
            replies=Count("pk"),
            asked=Count("pk", filter=asked),
            answered=Count("pk", filter=asked & Q(outcome=Outcome.ANSWERED)),
        )
    )
    rows = counts.values_list("language", "replies", "asked", "answered")
    return {
        language: dict(zip(("replies", "asked", "answered"), row, strict=True)) for language, *row in rows
    }


def describe(prediction: Any) -> dict[str, Any]:
    """Takes a row of `in_order`."""
    released = json.loads(prediction.pinned_line)
    format = format_of(released)
    described = {
        "id": prediction.item_id,
        "external_id": released.get("external_id"),
        **format.mark,
        **{name: getattr(prediction, name) for name in ("language", "variant", "prompt")},
        "choice": prediction.choice or None,
        **{name: getattr(prediction, name) for name in ("option", "correct", "outcome", "logprobs")},
        "letter_mass": prediction.letter_mass,
        "method": prediction.method or None,
        "reply": prediction.reply,
        "follow_up": prediction.follow_up if prediction.followed_up else None,
        "error": prediction.error or None,
    }
    if not format.has_options and prediction.outcome == Outcome.ANSWERED:
        grade, by = grade_of(format, prediction.correct, prediction.by_judges, prediction.by_person)
        described |= {"correct": grade is Grade.RIGHT, "grade": grade.value, "labelled_by": by or None}
    return described


def lines(run: Run) -> Iterator[bytes]:
    """The bytes of predictions.jsonl."""
    for prediction in in_chunks(in_order(run)):
        yield json_text(describe(prediction)).encode() + b"\n"
