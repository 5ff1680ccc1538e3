"""Reading a run's predictions."""

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from annotation.files.writing import json_text
from annotation.models.chunks import in_chunks
from evaluation.models import Prediction, Run
from evaluation.protocol import Outcome

ERROR = Q(outcome=Outcome.ERROR)


def current(run: Run) -> QuerySet[Prediction]:
    """One for each question, without errors that were superseded and items that were taken down."""
    same = run.predictions.filter(**{name: OuterRef(name) for name in ("pin", "language", "variant")})
    superseded = Exists(same.filter(~ERROR | Q(round__gt=OuterRef("round"))))
    return run.predictions.filter(~ERROR | ~superseded, pin__taken_down=False)


def in_order(run: Run) -> QuerySet[Prediction]:
    named = current(run).annotate(item_id=F("pin__item__public_id"), pinned_line=F("pin__line"))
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
    return {
        "id": prediction.item_id,
        "external_id": json.loads(prediction.pinned_line).get("external_id"),
        **{name: getattr(prediction, name) for name in ("language", "variant", "prompt")},
        "choice": prediction.choice or None,
        **{name: getattr(prediction, name) for name in ("option", "correct", "outcome", "logprobs")},
        "letter_mass": prediction.letter_mass,
        "method": prediction.method or None,
        "reply": prediction.reply,
        "follow_up": prediction.follow_up if prediction.followed_up else None,
        "error": prediction.error or None,
    }


def lines(run: Run) -> Iterator[bytes]:
    """The bytes of predictions.jsonl."""
    for prediction in in_chunks(in_order(run)):
        yield json_text(describe(prediction)).encode() + b"\n"
