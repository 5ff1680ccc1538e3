"""Each model's score and rank as released, and with the release's errata applied."""

from typing import NamedTuple

from evaluation.results.answers import Results
from evaluation.results.sections import by_model, grading_notes
from evaluation.scores import Score, accuracy
from exports.models import Release


class Rescored(NamedTuple):
    modality: str
    model: str
    before: Score
    rank_before: int | None
    # None where every question that it answered is left out.
    after: Score | None
    rank_after: int | None
    # Empty if the release has nothing but choices.
    format: str
    # What its typed answers' grades rest on.
    note: str


def rescored(release: Release) -> list[Rescored]:
    pairs = zip(Results(release).by_format(), Results(release, corrected=True).by_format(), strict=True)
    return [row for pair in pairs for row in _of_format(*pair)]


def _of_format(released: Results, corrected: Results) -> list[Rescored]:
    before, after, notes = _ranked(released), _ranked(corrected), grading_notes(released)
    format = released.format.code * released.names_format
    rows = []
    for (modality, model), was in before.items():
        score, rank = after.get((modality, model), (None, None))
        rows.append(Rescored(modality, model, *was, score, rank, format, notes.get(model, "")))
    return sorted(rows, key=lambda row: (row.modality != "text", row.rank_after or len(rows)))


def _ranked(results: Results) -> dict[tuple[str, str], tuple[Score, int | None]]:
    """By modality and model. Equal scores share a rank."""
    # Not the leaderboard, whose paired tests take most of its time.
    found = {key: accuracy(answers) for key, answers in by_model(results.of_models()).items()}
    ranked = {}
    for (modality, model), score in sorted(
        found.items(), key=lambda pair: (-(pair[1].accuracy or 0), pair[0])
    ):
        rivals = (other.accuracy or 0 for (kind, _model), other in found.items() if kind == modality)
        rank = 1 + sum(rate > (score.accuracy or 0) for rate in rivals) if score.n else None
        ranked[modality, model] = score, rank
    return ranked
