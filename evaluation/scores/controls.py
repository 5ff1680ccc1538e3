"""What the controls show about one model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from evaluation.protocol import NO_IMAGE, NO_QUESTION, PLAIN, Outcome, option_order
from evaluation.scores.accuracy import Score, accuracy
from evaluation.scores.answers import Answer, grouped, scored
from evaluation.scores.comparisons import Difference, difference, paired, same_question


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


def control_scores(answers: Iterable[Answer]) -> dict[str, ControlScore]:
    """For one model's answers, under "no-question" and "no-image", where those were asked."""
    variants = grouped(answers, lambda answer: answer.variant)
    plain = scored(variants.get(PLAIN, []))
    return {
        variant: ControlScore(
            accuracy(rows, variant=variant), difference(paired(plain, scored(rows, variant), same_question))
        )
        for variant in (NO_QUESTION, NO_IMAGE)
        if (rows := variants.get(variant))
    }


def _position(answer: Answer, option: int | None) -> int | None:
    order = option_order(answer.variant, answer.option_count)
    return order.index(option) if option in order else None


def position_bias(answers: Iterable[Answer]) -> PositionBias | None:
    """For one model's answers. None unless some question was answered in every rotation."""
    whole = (
        row for row in answers if row.variant not in (NO_QUESTION, NO_IMAGE) and row.outcome != Outcome.ERROR
    )
    questions = grouped(whole, lambda answer: (answer.model, same_question(answer))).values()
    sets = [rows for rows in questions if len({row.variant for row in rows}) == rows[0].option_count]
    if not sets:
        return None
    rows = [row for each in sets for row in each]
    positions = range(max(row.option_count for row in rows))
    picks = [_position(row, row.option) for row in rows if row.option is not None]
    keyed = grouped(rows, lambda answer: _position(answer, answer.record.answer_index))
    steady = [
        each[0] for each in sets if len({row.option for row in each}) == 1 and each[0].option is not None
    ]
    found = PositionBias(
        n=len(sets),
        picked=[picks.count(position) / max(len(picks), 1) for position in positions],
        by_key_position=[
            accuracy(replace(row, variant=PLAIN) for row in keyed.get(position, [])) for position in positions
        ],
        consistent=len(steady) / len(sets),
        always_right=sum(row.right for row in steady) / len(sets),
    )
    if len({row.option_count for row in rows}) == 1:
        return found
    counts = [row.option_count for row in rows if row.option is not None]
    even = [sum(1 / count for count in counts if at < count) / max(len(counts), 1) for at in positions]
    return MixedPositionBias(
        found.n, found.picked, found.by_key_position, found.consistent, found.always_right, even
    )
