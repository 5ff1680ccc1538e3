"""Each item's odds of a defect, which every verdict corrects.

    odds = its groups' factors × (its signals + a base × its groups' factors for faults that models miss)

Each factor starts where the models' votes put it, and moves by defects found over defects expected. An item's
place in its file is left out on purpose: published lists of defects are often sorted with the defects first.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evaluation.audit.core.signals import Floats, Ints, Reason, Signals

# A wrong key spoils an item, a bad translation half of it, and a shortcut only makes it easy.
SEVERITY = {
    Reason.AGREED_WRONG: 1.0,
    Reason.LANGUAGE_FLIP: 0.75,
    Reason.SOLVED_WITHOUT_QUESTION: 0.1,
    Reason.SOLVED_WITHOUT_IMAGE: 0.2,
    Reason.CHECK_FINDING: 0.05,
}
SWEEPS = 4
# How many defects it takes to outweigh what is assumed of a signal.
SIGNAL_PRIOR = 8.0
# How much evidence it takes to outweigh the assumed spread between an axis's groups, in squared defects.
SPREAD_PRIOR = 10.0
LEAST_SPREAD = 0.01
# From these on, a signal or a group is named as a cause.
NAMED_SHARE = 0.5
NAMED_FACTOR = 1.5


@dataclass(frozen=True, slots=True)
class Weights:
    """`benchmarks/audit_weights.py` chooses these most often in cross-validation."""

    # The odds of an item with no signal, and what complete agreement on a wrong option adds.
    base: float = 0.04
    signal: float = 0.5
    # A share counts to this power: models that split over a hard question say little.
    power: float = 5.0
    # The variance of the groups' factors that is assumed before any verdict.
    spread: float = 1.0


class Axis(NamedTuple):
    """One way to group items, such as by author. Items that have no value share the empty one."""

    name: str
    values: list[str]
    group: Ints
    # By group: the factor that the votes alone give it.
    prior: Floats


class BadGroup(NamedTuple):
    """`factor` is how many times the usual odds its items have. With no `defects`, only votes say so."""

    axis: str
    value: str
    factor: float
    reviewed: int
    defects: int


class Ranking:
    """What no verdict changes, fit to cache. `groups` gives each item's value on each axis."""

    def __init__(
        self, signals: Signals, groups: Mapping[str, Sequence[str]], weights: Weights | None = None
    ) -> None:
        self.signals, self.weights = signals, weights or Weights()
        self.strengths = np.stack(
            [SEVERITY[reason] * signals.shares[reason] ** self.weights.power for reason in Reason]
        )
        self.axes = _axes(groups, self.strengths[:2].sum(axis=0))

    def after(self, verdicts: Mapping[int, bool]) -> "Doubt":
        """`verdicts` says, by index, whether each item that has been reviewed was defective."""
        return Doubt(self, verdicts)


def _axes(groups: Mapping[str, Sequence[str]], strength: Floats) -> list[Axis]:
    axes: list[Axis] = []
    for name, column in groups.items():
        values, group = np.unique(np.asarray(column, dtype=np.dtypes.StringDType()), return_inverse=True)
        # Two axes that split the items alike, such as an import and its subject, would count twice.
        alike = (axis.group for axis in axes if len(axis.values) == len(values))
        same = (len(np.unique(other * len(values) + group)) == len(values) for other in alike)
        if 1 < len(values) < len(column) and not any(same):
            axes.append(Axis(name, values.tolist(), group, np.ones(len(values))))
    if strength.any():
        expected, noise = np.full(len(strength), strength.mean()), (strength**2).sum() / strength.sum()
        for axis in axes * SWEEPS:
            expected /= axis.prior[axis.group]
            found, due = (np.bincount(axis.group, each).astype(float) for each in (strength, expected))
            prior = noise / _spread(found, due, noise, 0)
            axis.prior[:] = (prior + found) / (prior + due)
            expected *= axis.prior[axis.group]
    return axes


def _spread(found: Floats, due: Floats, noise: float, assumed: float) -> float:
    """The variance between groups beyond chance's. A tag that says nothing of defects gets next to none."""
    excess = ((found - due) ** 2 - noise * found).sum()
    return max(LEAST_SPREAD, float((excess + SPREAD_PRIOR * assumed) / ((due**2).sum() + SPREAD_PRIOR)))


class Doubt:
    """The ranking after some verdicts. `odds` order the items, and are no estimate of a defect rate."""

    def __init__(self, ranking: Ranking, verdicts: Mapping[int, bool]) -> None:
        self.ranking, axes = ranking, ranking.axes
        self.reviewed = np.fromiter(verdicts, np.intp, len(verdicts))
        self.defective = np.fromiter(verdicts.values(), float, len(verdicts))
        self.base, self.of_signals = 1.0, np.ones(len(Reason))
        self.of_groups = [axis.prior.copy() for axis in axes]
        self.of_unseen = [np.ones(len(axis.values)) for axis in axes]
        if verdicts:
            self._learn()
        self.odds = np.asarray(sum(self._parts(slice(None))))

    def _parts(self, items: Ints | slice) -> Floats:
        """Rows that add up to the odds: one for each signal, and last the one for faults that models miss."""
        ranking = self.ranking
        seen = ranking.weights.signal * self.of_signals[:, None] * ranking.strengths[:, items]
        factor, unseen = np.ones(seen.shape[1]), np.full(seen.shape[1], ranking.weights.base * self.base)
        for axis, of_group, of_unseen in zip(ranking.axes, self.of_groups, self.of_unseen, strict=True):
            group = axis.group[items]
            factor *= of_group[group]
            unseen *= of_unseen[group]
        return np.vstack([seen, unseen]) * factor

    def _shared_out(self) -> tuple[Floats, Floats]:
        """The reviewed items' defects, as found and as expected, shared among the rows of `_parts`."""
        parts = self._parts(self.reviewed)
        odds = parts.sum(axis=0)
        return parts / odds * self.defective, parts / (1 + odds)

    def _learn(self) -> None:
        for _sweep in range(SWEEPS):
            for axis, of_group, of_unseen in zip(
                self.ranking.axes, self.of_groups, self.of_unseen, strict=True
            ):
                group = axis.group[self.reviewed]
                found, due = self._shared_out()
                self._move(of_group, axis.prior, group, found.sum(axis=0), due.sum(axis=0))
                found, due = self._shared_out()
                self._move(of_unseen, 1.0, group, found[-1], due[-1])
            found, due = (rows.sum(axis=1) for rows in self._shared_out())
            factors = (SIGNAL_PRIOR + found) / (SIGNAL_PRIOR + due / np.append(self.of_signals, self.base))
            self.of_signals, self.base = factors[:-1], factors[-1]

    def _move(self, factors: Floats, start: Floats | float, group: Ints, found: Floats, due: Floats) -> None:
        found = np.bincount(group, found, len(factors)).astype(float)
        due = np.bincount(group, due, len(factors)) / factors * start
        prior = 1 / _spread(found, due, 1, self.ranking.weights.spread)
        factors[:] = start * (prior + found) / (prior + due)

    def order(self, first: int | None = None) -> Ints:
        """The items that have no verdict, most doubtful first. Ties keep the order of their indexes."""
        odds = self.odds.copy()
        odds[self.reviewed] = -1
        least = -np.partition(-odds, first - 1)[first - 1] if first and first < len(odds) else 0
        waiting = np.flatnonzero(odds >= max(least, 0))
        return waiting[np.argsort(-odds[waiting], kind="stable")][:first]

    def reasons(self, item: int) -> list[Reason]:
        """The item's own signals, strongest first."""
        shares = self.ranking.signals.shares
        strengths = dict(zip(Reason, self.ranking.strengths[:, item], strict=True))
        named = (reason for reason in Reason if shares[reason][item] >= NAMED_SHARE)
        return sorted(named, key=lambda reason: -strengths[reason])

    def bad_groups(self, item: int) -> list[BadGroup]:
        """Those of the item's groups that raise its odds, worst first."""
        found = []
        for axis, of_group, of_unseen in zip(self.ranking.axes, self.of_groups, self.of_unseen, strict=True):
            group = axis.group[item]
            factor = float(of_group[group] * max(1, of_unseen[group]))
            if factor >= NAMED_FACTOR and axis.values[group]:
                verdicts = self.defective[axis.group[self.reviewed] == group]
                found.append(
                    BadGroup(axis.name, axis.values[group], factor, len(verdicts), int(verdicts.sum()))
                )
        return sorted(found, key=lambda each: -each.factor)
