"""Short and long answers, with the grades that they have so far."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.core.answer_formats import Grade
from annotation.core.records import Record
from evaluation.baseline import rater_variant
from evaluation.baseline.answers import PEOPLE, PEOPLES_RUN, typed_texts
from evaluation.models import Prediction
from evaluation.protocol import Outcome
from evaluation.protocol.predictions import matches_key
from evaluation.runs.stored import grade_of, graded
from evaluation.scores import Answer
from exports.models import Release


class Row(NamedTuple):
    pin: int
    language: str
    outcome: str
    correct: bool
    by_judges: str | None
    by_person: str | None


def typed_answers(model: str, rows: QuerySet[Prediction], records: Mapping[int, Record]) -> list[Answer]:
    return _answers(model, map(Row._make, graded(rows).values_list(*Row._fields)), records)


def typed_by_people(release: Release, records: Mapping[int, Record]) -> list[Answer]:
    """They are graded as a model's are, once they have been copied to the raters' run."""
    copies = graded(Prediction.objects.filter(run__in=release.runs.filter(PEOPLES_RUN)))
    given = {row[:2]: row[2:] for row in copies.values_list("pin", "variant", "by_judges", "by_person")}
    rows = (
        Row(
            pin,
            records[pin].sides()[0].language,
            Outcome.ANSWERED,
            matches_key(text, records[pin]),
            *given.get((pin, rater_variant(rater)), (None, None)),
        )
        for pin, rater, text in typed_texts(release)
        if pin in records
    )
    return _answers(PEOPLE, rows, records)


def _answers(model: str, rows: Iterable[Row], records: Mapping[int, Record]) -> list[Answer]:
    answers, unseen = [], False
    for row in rows:
        if record := records.get(row.pin):
            outcome, grade, by = Outcome(row.outcome), None, ""
            if outcome is Outcome.ANSWERED:
                grade, by = grade_of(record.format, row.correct, row.by_judges, row.by_person)
            unseen |= grade is Grade.UNGRADED and row.by_judges is None
            answers.append(Answer(model, record, row.language, outcome, grade=grade, labelled_by=by))
    # Otherwise only its refusals would count, and make a score of 0.
    return [replace(each, held_back=True) for each in answers] if unseen else answers
