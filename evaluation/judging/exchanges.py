"""Stored replies, with the released prompts that they answer."""

from collections.abc import Iterable

from django.db.models import QuerySet

from annotation.core.records import Record
from annotation.models.chunks import in_chunks
from evaluation.judging.core.prompts import REMARKS, Example, Exchange
from evaluation.judging.models import Case, HumanRating, Judging
from evaluation.models import Prediction
from evaluation.protocol import Outcome
from evaluation.runs.stored import ERROR, TO_GRADE


def cases(judging: Judging) -> QuerySet[Case]:
    return judging.cases.filter(pin__taken_down=False)


def to_judge(judging: Judging) -> QuerySet[Prediction]:
    """Every whole reply to an open prompt, or the typed answers that their keys do not settle."""
    held = judging.run.predictions.filter(pin__taken_down=False)
    return held.filter(TO_GRADE) if judging.grades else held.filter(~ERROR).exclude(outcome=Outcome.CUT_OFF)


def exchange_of(reply: Prediction, record: Record) -> Exchange:
    """The norm is in the reply's language, unless it was written only in the other."""
    sides = sorted(record.sides(), key=lambda side: side.language != reply.language)
    return Exchange(
        item=record.original_id or record.id,
        locale="-".join(filter(None, [record.country, record.language])),
        language=reply.language,
        prompt=reply.prompt,
        response=reply.reply,
        category=record.tags.get("category", ""),
        norm=next(filter(None, (side.wording.norm for side in sides)), ""),
        good_reply=next(filter(None, (side.wording.good_reply for side in sides)), ""),
        remark=REMARKS.get(reply.outcome, ""),
        picture=record.image or "",
    )


def exchange_in(case: Case) -> Exchange:
    return exchange_of(case.reply, Record.from_dict(case.pin.record))


def examples(project_id: int) -> Iterable[Example]:
    """Every human rating in the project, of any model and release."""
    rated = HumanRating.objects.filter(claim__project=project_id, case__pin__taken_down=False)
    for rating in in_chunks(rated.select_related("case__reply", "case__pin")):
        yield Example(rating.pk, exchange_in(rating.case), rating.vote)
