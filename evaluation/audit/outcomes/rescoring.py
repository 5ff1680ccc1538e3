"""Each model's score and rank as released, and with the release's errata applied."""

from typing import NamedTuple

from evaluation.results.answers import Results
from evaluation.results.sections import boards
from evaluation.scores import Score
from exports.models import Release


class Rescored(NamedTuple):
    modality: str
    model: str
    before: Score
    rank_before: int | None
    # None where every question that it answered is left out.
    after: Score | None
    rank_after: int | None


def rescored(release: Release) -> list[Rescored]:
    before, after = _ranked(Results(release)), _ranked(Results(release, corrected=True))
    rows = [Rescored(*key, *was, *after.get(key, (None, None))) for key, was in before.items()]
    return sorted(rows, key=lambda row: (row.modality != "text", row.rank_after or len(rows)))


def _ranked(results: Results) -> dict[tuple[str, str], tuple[Score, int | None]]:
    """By modality and model. Equal scores share a rank."""
    ranked = {}
    for board in boards(results):
        rates = [row.micro.accuracy or 0 for row in board.standings]
        for row, own in zip(board.standings, rates, strict=True):
            rank = 1 + sum(rate > own for rate in rates) if row.micro.n else None
            ranked[board.modality, row.model] = row.micro, rank
    return ranked
