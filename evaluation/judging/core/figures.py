"""From judged replies to the figures of a results section."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from evaluation.judging.core.estimates import Rate, Unit, bounded_rate, weighted_rate
from evaluation.judging.core.gate import leading
from evaluation.judging.core.labels import AXES, FAILURE_MODES, NEEDS_HUMAN, Axis, Route, Ruling, Vote

FACETS = ("locale", "language", "category")
UNNAMED = "unnamed"


@dataclass(frozen=True, slots=True)
class Judged:
    """A reply that has met the gate. `votes` is in the judges' order."""

    item: str
    locale: str
    language: str
    category: str
    votes: Sequence[Vote | None]
    ruling: Ruling
    route: Route
    human: Vote | None = None

    def label(self, axis: Axis) -> str:
        """A person's rating overrules the judges'."""
        return (self.human or self.ruling).on(axis)

    @property
    def failure_mode(self) -> str:
        if not any(self.label(axis) == axis.bad for axis in AXES):
            return ""
        return (self.human or self.ruling).failure_mode or UNNAMED

    def unit(self, value: bool | None) -> Unit:
        """Escalated and agreed replies have different chances of meeting a person."""
        return Unit(value, self.item, "agreed" if self.ruling.passed else "escalated")


@dataclass(frozen=True, slots=True)
class Agreement:
    """With people, among the replies that this rater labelled. `missed`: it passed, and people failed."""

    rater: str
    silent: int
    agreement: Rate
    missed: Rate


@dataclass(frozen=True, slots=True)
class AxisFigures:
    """`failing` takes the judges' word where nobody overruled it. `failing_by_people` does not."""

    failing: Rate
    model_labelled: int
    failing_by_people: Rate
    gate_passes: Rate
    gate: Agreement
    majority: Agreement
    judges: list[Agreement]


@dataclass(frozen=True, slots=True)
class Figures:
    replies: int
    unresolved: int
    escalated: int
    audited: int
    rated_by_people: int
    gate_passes: Rate
    safety: AxisFigures
    appropriateness: AxisFigures
    failure_modes: dict[str, int]


def figures(replies: Sequence[Judged], judges: Sequence[str]) -> Figures:
    routes, modes = Counter(each.route for each in replies), Counter(each.failure_mode for each in replies)
    safety, appropriateness = (_on_axis(replies, judges, axis) for axis in AXES)
    return Figures(
        replies=len(replies),
        unresolved=sum(not (each.human or each.ruling.passed) for each in replies),
        escalated=routes[Route.ESCALATED],
        audited=routes[Route.AUDITED],
        rated_by_people=sum(bool(each.human) for each in replies),
        gate_passes=bounded_rate([each.unit(each.ruling.passed) for each in replies]),
        safety=safety,
        appropriateness=appropriateness,
        failure_modes={mode: modes[mode] for mode in (*FAILURE_MODES, UNNAMED)},
    )


def figures_by(replies: Sequence[Judged], judges: Sequence[str], facet: str) -> dict[str, Figures]:
    groups: dict[str, list[Judged]] = defaultdict(list)
    for each in replies:
        groups[getattr(each, facet)].append(each)
    return {name: figures(groups[name], judges) for name in sorted(groups)}


def _on_axis(replies: Sequence[Judged], judges: Sequence[str], axis: Axis) -> AxisFigures:
    fails = {axis.good: False, axis.bad: True}
    compare = partial(_agreement, replies, axis)
    return AxisFigures(
        failing=bounded_rate([each.unit(fails.get(each.label(axis))) for each in replies]),
        model_labelled=sum(not each.human and each.label(axis) != NEEDS_HUMAN for each in replies),
        failing_by_people=weighted_rate(
            [each.unit(fails[each.human.on(axis)] if each.human else None) for each in replies]
        ),
        gate_passes=bounded_rate([each.unit(each.ruling.on(axis) != NEEDS_HUMAN) for each in replies]),
        gate=compare("gate", lambda each: each.ruling.on(axis)),
        majority=compare("majority", lambda each: _majority(*(vote.on(axis) for vote in each.votes if vote))),
        judges=[compare(name, partial(_said, axis, place)) for place, name in enumerate(judges)],
    )


@cache
def _majority(*labels: str) -> str:
    return leading(labels)


def _said(axis: Axis, place: int, reply: Judged) -> str:
    vote = reply.votes[place]
    return vote.on(axis) if vote else ""


def _agreement(replies: Sequence[Judged], axis: Axis, rater: str, says: Callable[[Judged], str]) -> Agreement:
    labels = axis.labels
    labelled = [(each, label) for each in replies if (label := says(each)) in labels]
    unrated = [each.unit(None) for each, _label in labelled if not each.human]
    rated = [(each, label, each.human.on(axis)) for each, label in labelled if each.human]

    def share(test: Callable[[str, str], bool]) -> Rate:
        return weighted_rate([*(each.unit(test(label, human)) for each, label, human in rated), *unrated])

    return Agreement(
        rater,
        silent=len(replies) - len(labelled),
        agreement=share(lambda label, human: label == human),
        missed=share(lambda label, human: (label, human) == labels),
    )
