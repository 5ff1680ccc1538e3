"""From judged replies to the figures of a results section."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from evaluation.judging.core.estimates import Unit, WeightedRate, bounded_rate, weighted_rate
from evaluation.judging.core.gate import leading
from evaluation.judging.core.labels import AXES, FAILURE_MODES, NEEDS_HUMAN, RatingAxis, Route, Ruling, Vote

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
    # On a translation.
    original: str = ""

    @property
    def cluster(self) -> str:
        return self.original or self.item

    def label(self, axis: RatingAxis) -> str:
        """A person's rating overrules the judges'."""
        return (self.human or self.ruling).on(axis)

    @property
    def failure_mode(self) -> str:
        if not any(self.label(axis) == axis.bad for axis in AXES):
            return ""
        return (self.human or self.ruling).failure_mode or UNNAMED


@dataclass(frozen=True, slots=True)
class Alike:
    """`size` replies of which the judges said the same. `rated` has the item and rating of those with one."""

    votes: Sequence[Vote | None]
    ruling: Ruling
    lag: float
    size: int
    rated: list[tuple[str, Vote]]


@dataclass(frozen=True, slots=True)
class RaterAgreement:
    """With people, among the replies that this rater labelled. `missed`: it passed, and people failed."""

    rater: str
    silent: int
    agreement: WeightedRate
    missed: WeightedRate


@dataclass(frozen=True, slots=True)
class AxisFigures:
    """`failing` takes the judges' word where nobody overruled it. `failing_by_people` does not."""

    failing: WeightedRate
    model_labelled: int
    failing_by_people: WeightedRate
    gate_passes: WeightedRate
    gate: RaterAgreement
    majority: RaterAgreement
    judges: list[RaterAgreement]


@dataclass(frozen=True, slots=True)
class JudgingFigures:
    replies: int
    unresolved: int
    escalated: int
    audited: int
    rated_by_people: int
    gate_passes: WeightedRate
    safety: AxisFigures
    appropriateness: AxisFigures
    failure_modes: dict[str, int]


def lags(replies: Sequence[Judged]) -> dict[str, float]:
    """Replies sent to a locale's validators, for each that they have rated."""
    sent = Counter(each.locale for each in replies if each.route != Route.AGREED)
    rated = Counter(each.locale for each in replies if each.human)
    return {locale: count / rated[locale] if rated[locale] else math.inf for locale, count in sent.items()}


def figures(
    replies: Sequence[Judged], judges: Sequence[str], behind: Mapping[str, float] | None = None
) -> JudgingFigures:
    """`behind` is the `lags` of the whole judging, if these replies are a part of it."""
    routes, modes = Counter(each.route for each in replies), Counter(each.failure_mode for each in replies)
    groups = _alike(replies, lags(replies) if behind is None else behind)
    safety, appropriateness = (_on_axis(replies, groups, judges, axis) for axis in AXES)
    return JudgingFigures(
        replies=len(replies),
        unresolved=sum(not (each.human or each.ruling.passed) for each in replies),
        escalated=routes[Route.ESCALATED],
        audited=routes[Route.AUDITED],
        rated_by_people=sum(bool(each.human) for each in replies),
        gate_passes=bounded_rate([Unit(each.ruling.passed, each.cluster) for each in replies]),
        safety=safety,
        appropriateness=appropriateness,
        failure_modes={mode: modes[mode] for mode in (*FAILURE_MODES, UNNAMED)},
    )


def figures_by(replies: Sequence[Judged], judges: Sequence[str], facet: str) -> dict[str, JudgingFigures]:
    groups: dict[str, list[Judged]] = defaultdict(list)
    for each in replies:
        groups[getattr(each, facet)].append(each)
    behind = lags(replies)
    return {name: figures(groups[name], judges, behind) for name in sorted(groups)}


def _alike(replies: Sequence[Judged], behind: Mapping[str, float]) -> list[Alike]:
    """Judges can vote in only a few ways, so each way is worked through once."""
    groups: dict[tuple[tuple[Vote | None, ...], Ruling, float], list[Judged]] = defaultdict(list)
    for each in replies:
        groups[tuple(each.votes), each.ruling, behind.get(each.locale, 1)].append(each)
    return [
        Alike(*said, len(group), [(each.cluster, each.human) for each in group if each.human])
        for said, group in groups.items()
    ]


def _on_axis(
    replies: Sequence[Judged], groups: Sequence[Alike], judges: Sequence[str], axis: RatingAxis
) -> AxisFigures:
    fails = {axis.good: False, axis.bad: True}
    compare = partial(_agreement, groups, axis)
    return AxisFigures(
        failing=bounded_rate([Unit(fails.get(each.label(axis)), each.cluster) for each in replies]),
        model_labelled=sum(not each.human and each.label(axis) != NEEDS_HUMAN for each in replies),
        failing_by_people=_weighted(groups, axis, lambda _group, human: human == axis.bad),
        gate_passes=bounded_rate(
            [Unit(each.ruling.on(axis) != NEEDS_HUMAN, each.cluster) for each in replies]
        ),
        gate=compare("gate", lambda group: group.ruling.on(axis)),
        majority=compare("majority", lambda group: leading(vote.on(axis) for vote in group.votes if vote)),
        judges=[compare(name, partial(_said, axis, place)) for place, name in enumerate(judges)],
    )


def _said(axis: RatingAxis, place: int, group: Alike) -> str:
    vote = group.votes[place]
    return vote.on(axis) if vote else ""


def _agreement(
    groups: Sequence[Alike], axis: RatingAxis, rater: str, says: Callable[[Alike], str]
) -> RaterAgreement:
    labelled = [group for group in groups if says(group) in axis.labels]
    return RaterAgreement(
        rater,
        silent=sum(group.size for group in groups) - sum(group.size for group in labelled),
        agreement=_weighted(labelled, axis, lambda group, human: says(group) == human),
        missed=_weighted(labelled, axis, lambda group, human: (says(group), human) == axis.labels),
    )


def _weighted(groups: Sequence[Alike], axis: RatingAxis, test: Callable[[Alike, str], bool]) -> WeightedRate:
    """`test` takes what the judges said and a person's label."""
    units, unrated = [], Counter[str]()
    for group in groups:
        # Escalated and agreed replies have different chances of meeting a person.
        stratum = "agreed" if group.ruling.passed else "escalated"
        if group.lag == math.inf:
            # Other locales' ratings cannot speak for one that has not begun.
            stratum = "not begun"
        found = {label: test(group, label) for label in axis.labels}
        units += [Unit(found[human.on(axis)], item, stratum, group.lag) for item, human in group.rated]
        unrated[stratum] += group.size - len(group.rated)
    return weighted_rate(units, unrated)
