"""Where a judging stands, read from its runs and its cases."""

from dataclasses import dataclass

from django.db import models
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from evaluation.judging.core.labels import FOR_PEOPLE
from evaluation.judging.exchanges import to_judge
from evaluation.judging.models import Judging
from evaluation.judging.steps import ASKED
from evaluation.models import Run


class JudgingState(models.TextChoices):
    COLLECTING = "collecting", _("Collecting replies")
    JUDGING = "judging", _("With the judges")
    STOPPED = "stopped", _("Stopped")
    CANCELLED = "cancelled", _("Cancelled")
    WITH_PEOPLE = "with_people", _("With the validators")
    PAUSED = "paused", _("Rating paused")
    DONE = "done", _("Done")


def counted(judgings: QuerySet[Judging]) -> QuerySet[Judging]:
    """With all that `progress` reads, in a fixed number of queries."""
    held = Q(cases__pin__taken_down=False)
    counts = {
        "replies": Count("cases", filter=held),
        "gated": Count("cases__gated", filter=held),
        "for_people": Count("cases", filter=held & Q(cases__gated__route__in=FOR_PEOPLE)),
        "rated": Count("cases__rating", filter=held),
    }
    joined = judgings.select_related("release__project", "run__job", "run__endpoint")
    return joined.prefetch_related("judges__run__job").annotate(**counts).order_by("-pk")


@dataclass(frozen=True)
class JudgingProgress:
    judging: Judging
    # The model's run first, then the judges', each under its model's name.
    runs: list[tuple[str, Run]]
    replies: int
    gated: int
    for_people: int
    rated: int

    @property
    def judges(self) -> dict[str, Run]:
        return dict(self.runs[1:])

    @property
    def busy(self) -> bool:
        """A run's job also starts the next step, so there is no gap between two steps."""
        return any(run.job and not run.job.finished for _name, run in self.runs)

    @property
    def stalled(self) -> list[Run]:
        """The runs that keep a reply from being collected, or from meeting the gate."""
        model, *judges = (run for _name, run in self.runs)
        if model.state not in ASKED:
            return [model]
        return [run for run in judges if run.job and run.state not in ASKED and self.gated < self.replies]

    @property
    def state(self) -> JudgingState:
        model = self.judging.run
        if self.judging.cancelled:
            return JudgingState.CANCELLED
        if self.busy:
            return JudgingState.COLLECTING if model.running else JudgingState.JUDGING
        whole = to_judge(self.judging).count() if self.judging.grades else model.done - model.cut_off
        if self.stalled or self.gated < max(whole, self.replies) or (model.errors and not model.done):
            return JudgingState.STOPPED
        if self.rated < self.for_people:
            return JudgingState.PAUSED if self.judging.paused else JudgingState.WITH_PEOPLE
        return JudgingState.DONE

    @property
    def can_resume(self) -> bool:
        halted = self.state in (JudgingState.STOPPED, JudgingState.CANCELLED)
        return not self.busy and (halted or bool(self.judging.run.errors and not self.judging.grades))

    @property
    def can_settle(self) -> bool:
        return not self.busy and self.judging.run.state in ASKED and self.gated < self.replies


def progress(judging: Judging) -> JudgingProgress:
    """Takes a row of `counted`."""
    runs = [(judging.run.label, judging.run), *((each.name, each.run) for each in judging.judges.all())]
    return JudgingProgress(
        judging, runs, *(getattr(judging, n) for n in ("replies", "gated", "for_people", "rated"))
    )


def current_progress(pk: int) -> JudgingProgress:
    return progress(counted(Judging.objects.all()).get(pk=pk))
