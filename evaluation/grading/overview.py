"""Whose typed answers need grades, and how far their grading has come."""

from dataclasses import dataclass

from django.db.models import Count, F, Q

from annotation.core.records import Record
from evaluation import access
from evaluation.baseline.answers import PEOPLE, PEOPLES_RUN, typed_texts
from evaluation.judging.core.labels import Route
from evaluation.judging.models import HumanRating
from evaluation.judging.progress import JudgingProgress, counted, progress
from evaluation.judging.steps import ASKED
from evaluation.models import Prediction, Run
from evaluation.protocol.predictions import matches_key
from evaluation.runs.stored import TO_GRADE
from exports.models import Release


@dataclass(frozen=True)
class Entry:
    model: str
    # None for raters whose answers have never been sent.
    run: Run | None
    # Its short answers that match no accepted one, and its long answers.
    answers: int
    judging: JudgingProgress | None
    # Of the grades that the judges agreed on: how many a validator has checked, and found the same.
    audited: int = 0
    confirmed: int = 0

    @property
    def unsent(self) -> int:
        return self.answers - (self.judging.replies if self.judging else 0)

    @property
    def judges_itself(self) -> bool:
        judges = self.judging.judges.values() if self.judging else ()
        return any(self.run and judge.spec == self.run.spec for judge in judges)


def unsettled_by_people(release: Release) -> list[tuple[int, str, int, str]]:
    """Raters' answers that their keys do not settle: the released row, its language, the rater, the words."""
    typed = typed_texts(release)
    records = {
        pin.pk: Record.from_dict(pin.record)
        for pin in release.held().filter(pk__in={row[0] for row in typed})
    }
    return [
        (pin, records[pin].sides()[0].language, rater, text)
        for pin, rater, text in typed
        if pin in records and not matches_key(text, records[pin])
    ]


def entries(release: Release) -> list[Entry]:
    if all(format.has_options for format in release.formats):
        return []
    judgings = {each.run_id: progress(each) for each in counted(release.judgings.all())}
    runs = [
        run for run in access.runs(release) if run.pk in judgings or (run.state in ASKED and not run.hidden)
    ]
    typed = Prediction.objects.filter(TO_GRADE, run__in=runs, pin__taken_down=False)
    counts = dict(typed.values_list("run").annotate(Count("pk")))
    checked = HumanRating.objects.filter(
        case__judging__release=release, case__gated__route=Route.AUDITED, case__pin__taken_down=False
    )
    same = Count("pk", filter=Q(grade=F("case__gated__grade")))
    audits = {
        run: rest
        for run, *rest in checked.values_list("case__judging__run").annotate(n=Count("pk"), same=same)
    }
    everyone: list[tuple[str, Run | None, int]] = [
        (run.label, run, counts.get(run.pk, 0)) for run in runs[::-1]
    ]
    everyone.append((PEOPLE, release.runs.filter(PEOPLES_RUN).first(), len(unsettled_by_people(release))))
    return [
        Entry(name, run, count, judgings.get(pk), *audits.get(pk, ()))
        for name, run, count in everyone
        for pk in [run.pk if run else 0]
        if count
    ]
