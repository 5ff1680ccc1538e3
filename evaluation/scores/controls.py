"""What the controls show about one model."""

from dataclasses import dataclass

import numpy as np

from evaluation.protocol import NO_IMAGE, NO_QUESTION, PLAIN, option_order
from evaluation.scores.accuracy import Score, accuracy
from evaluation.scores.answers import VARIANT, VARIANTS, Answers, AnyAnswers
from evaluation.scores.clusters import Array
from evaluation.scores.comparisons import Difference, Tally

HIDING = (NO_QUESTION, NO_IMAGE)


@dataclass(frozen=True, slots=True)
class ControlScore:
    """`drop` is the plain accuracy minus this one, on the same questions."""

    score: Score
    drop: Difference | None

    @property
    def above_chance(self) -> bool:
        return (self.score.low or 0) > (self.score.chance or 1)


@dataclass(frozen=True, slots=True)
class PositionBias:
    """Over the `n` questions answered in every rotation, where the key has stood once at each position."""

    n: int
    # The share of choices that went to A, B, ...
    picked: list[float]
    # Accuracy when the key is at A, B, ...
    by_key_position: list[Score]
    # The shares of questions with the same option, and with the right one, in every rotation.
    consistent: float
    always_right: float

    @property
    def bias(self) -> float:
        """The share of choices that would have to move to give each position its due."""
        return sum(max(0, share - due) for share, due in zip(self.picked, self.due, strict=True))

    @property
    def due(self) -> list[float]:
        """The share of each position with no bias."""
        return [1 / len(self.picked)] * len(self.picked)


@dataclass(frozen=True, slots=True)
class MixedPositionBias(PositionBias):
    """Where the counts of options differ, fewer questions offer the later positions."""

    even: list[float]

    @property
    def due(self) -> list[float]:
        return self.even


def control_scores(answers: AnyAnswers) -> dict[str, ControlScore]:
    """For one model's answers, under "no-question" and "no-image", where those were asked."""
    answers = Answers.of(answers)
    plain = Tally.by_question(answers.asked_as(PLAIN))
    return {
        variant: ControlScore(accuracy(rows, variant=variant), plain.minus(Tally.by_question(rows)))
        for variant in HIDING
        if (rows := answers.asked_as(variant))
    }


def _positions(variants: Array, counts: Array, options: Array) -> Array:
    """Where each option was shown."""
    most = int(counts.max())
    shown_at = np.zeros((len(VARIANTS), most + 1, most), np.intp)
    for number, variant in enumerate(VARIANTS):
        for count in range(1, most + 1):
            shown_at[number, count, option_order(variant, count)] = range(count)
    return np.asarray(shown_at[variants, counts, options])


def _questions(answers: Answers) -> Tally:
    return Tally(answers, answers.question * len(answers.models) + answers.rows["model"])


def _in_every_rotation(answers: Answers) -> Answers:
    whole = answers.where(~np.isin(answers.rows["variant"], [VARIANT[each] for each in HIDING])).scored()
    questions = _questions(whole)
    seen = np.zeros((len(questions.keys), len(VARIANTS)), bool)
    seen[questions.places, whole.rows["variant"]] = True
    return whole.where(seen.sum(axis=1)[questions.places] == whole.items.option_count[whole.item])


def position_bias(answers: AnyAnswers) -> PositionBias | None:
    """For one model's answers. None unless some question was answered in every rotation."""
    if not (whole := _in_every_rotation(Answers.of(answers))):
        return None
    variants, options, counts = (
        whole.rows["variant"],
        whole.rows["option"],
        whole.items.option_count[whole.item],
    )
    positions, chose, questions = range(counts.max()), options >= 0, _questions(whole)
    picks = np.bincount(_positions(variants, counts, options)[chose], minlength=len(positions))
    keyed, as_plain = (
        _positions(variants, counts, whole.items.key[whole.item]),
        whole.changed(variant=VARIANT[PLAIN]),
    )
    steady, choices = questions.stances.max(axis=1) == questions.counts, max(int(chose.sum()), 1)
    found = PositionBias(
        n=len(steady),
        picked=(picks / choices).tolist(),
        by_key_position=[accuracy(as_plain.where(keyed == position)) for position in positions],
        consistent=float(steady.mean()),
        always_right=float((questions.right == 1).mean()),
    )
    if counts.min() == counts.max():
        return found
    even = [float((1 / counts[chose & (counts > at)]).sum()) / choices for at in positions]
    return MixedPositionBias(
        found.n, found.picked, found.by_key_position, found.consistent, found.always_right, even
    )
