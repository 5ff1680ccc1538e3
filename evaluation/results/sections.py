"""The parts of a results section, for one format. Text and image questions are scored apart."""

import itertools
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation import scores
from evaluation.baseline.answers import PEOPLE
from evaluation.results.answers import Results, remembered
from evaluation.runs.scope import MODALITIES
from evaluation.scores import Answers, ControlScore, Difference, LanguageGap, PositionBias, Standing
from evaluation.scores.comparisons import Tally, english_and_native, gap_between


@dataclass(frozen=True)
class Board:
    """Raters answer only a sample, so they stand beside the ranking."""

    modality: str
    standings: list[Standing]
    people: Standing | None

    @property
    def rows(self) -> list[Standing]:
        return [self.people, *self.standings] if self.people else self.standings

    @property
    def uneven(self) -> bool:
        """Equal counts are not enough: one model may have been asked in English, and the next in Hindi."""
        neighbours = itertools.pairwise(each for each in self.standings if not _waits(each.micro))
        return any(not (one.lead and one.lead.n == one.micro.n == other.micro.n) for one, other in neighbours)


def _waits(score: scores.Score) -> bool:
    return isinstance(score, scores.TypedScore) and not score.n


@dataclass(frozen=True)
class Gaps:
    model: str
    modality: str
    overall: LanguageGap
    by_language: dict[str, LanguageGap]


@dataclass(frozen=True)
class Controls:
    model: str
    modality: str
    hidden: dict[str, ControlScore]
    position: PositionBias | None


def boards(results: Results) -> list[Board]:
    models, people = _standings(results), scores.leaderboards(results.of_people() or [])
    return [
        Board(modality, models.get(modality, []), next(iter(people.get(modality, [])), None))
        for modality in MODALITIES
        if modality in models or modality in people
    ]


@remembered
def _standings(results: Results) -> dict[str, list[Standing]]:
    return scores.leaderboards(results.of_models())


def grading_notes(results: Results) -> dict[str, str]:
    """By model: what its typed answers' scores rest on, other than the key. It goes wherever they do."""
    if results.format.has_options:
        return {}
    people = results.of_people()
    return (_notes(people) if people else {}) | _models_notes(results)


@remembered
def _models_notes(results: Results) -> dict[str, str]:
    return _notes(results.of_models())


def _notes(answers: Answers) -> dict[str, str]:
    notes, models = {}, answers.by("model")
    for model in filter(models.__contains__, answers.models):
        score = scores.accuracy(models[model])
        assert isinstance(score, scores.TypedScore)
        counts = (
            (_("%(n)d unmatched"), score.unmatched),
            (_("%(n)d ungraded"), score.ungraded),
            (_("%(n)d model-labelled"), score.model_labelled),
        )
        if note := "; ".join(words % {"n": n} for words, n in counts if n):
            notes[model] = note
    return notes


@remembered
def gaps(results: Results) -> list[Gaps]:
    found = []
    for (modality, model), answers in by_model(results.of_models()).items():
        in_english, native = english_and_native(answers)
        english = Tally.by_family(in_english)
        if overall := gap_between(english, Tally.by_family(native)):
            each = {
                name: gap_between(english, Tally.by_family(own))
                for name, own in native.by("language").items()
            }
            found.append(Gaps(model, modality, overall, {name: gap for name, gap in each.items() if gap}))
    return found


@remembered
def controls(results: Results) -> list[Controls]:
    labels = [label for label, run in results.runs.items() if run.scope["controls"]]
    found = (
        Controls(model, modality, scores.control_scores(answers), scores.position_bias(answers))
        for (modality, model), answers in by_model(results.of_models(controls=True, labels=labels)).items()
    )
    return [each for each in found if each.hidden or each.position]


def contestants(results: Results) -> list[str]:
    return [*results.runs, *([PEOPLE] if results.ratings else [])]


def comparison(results: Results, first: str, second: str) -> dict[str, Difference]:
    """By modality, on the questions that both answered."""
    known = contestants(results)
    if first == second or not {first, second} <= set(known):
        raise ValidationError(_("Choose two different ones among: %s.") % ", ".join(known))
    answers = results.of_models(labels={first, second} - {PEOPLE})
    if PEOPLE in (first, second) and (people := results.of_people()):
        # A rater saw both languages, so their answer is paired with the model's in each.
        answers = Answers.joined(answers.items, [answers, people.in_each_wording()])
    groups = answers.by("modality")
    tests = {name: scores.compare(groups[name], first, second) for name in MODALITIES if name in groups}
    return {name: test for name, test in tests.items() if test}


def by_model(answers: Answers) -> dict[tuple[str, str], Answers]:
    """By modality, text first, and model."""
    groups = answers.by("modality")
    return {
        (modality, model): own
        for modality in MODALITIES
        if modality in groups
        for model, own in groups[modality].by("model").items()
    }
