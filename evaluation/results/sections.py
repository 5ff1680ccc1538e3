"""The parts of a results section, for one format. Text and image questions are scored apart."""

import itertools
from collections import Counter
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.core.answer_formats import Grade
from annotation.core.records import ENGLISH
from evaluation import scores
from evaluation.baseline.answers import PEOPLE
from evaluation.results.answers import Results, remembered
from evaluation.runs.scope import MODALITIES
from evaluation.scores import Answer, ControlScore, Difference, LanguageGap, PositionBias, Standing
from evaluation.scores.answers import MODELS, grouped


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


@remembered
def boards(results: Results) -> list[Board]:
    models, people = scores.leaderboards(results.of_models()), scores.leaderboards(results.of_people())
    return [
        Board(modality, models.get(modality, []), next(iter(people.get(modality, [])), None))
        for modality in MODALITIES
        if modality in models or modality in people
    ]


@remembered
def grading_notes(results: Results) -> dict[str, str]:
    """By model: what its typed answers' scores rest on, other than the key. It goes wherever they do."""
    if results.format.has_options:
        return {}
    notes = {}
    for model, answers in grouped(results.of_people() + results.of_models(), lambda each: each.model).items():
        grades = Counter(each.grade for each in answers)
        counts = (
            (_("%(n)d unmatched"), grades[Grade.UNMATCHED]),
            (_("%(n)d ungraded"), grades[Grade.UNGRADED]),
            (_("%(n)d model-labelled"), sum(each.labelled_by == MODELS for each in answers)),
        )
        if note := "; ".join(words % {"n": n} for words, n in counts if n):
            notes[model] = note
    return notes


@remembered
def gaps(results: Results) -> list[Gaps]:
    found = []
    for (modality, model), answers in by_model(results.of_models()).items():
        if overall := scores.language_gap(answers):
            groups = grouped(answers, lambda answer: answer.language)
            english = groups.pop(ENGLISH)
            each = {name: scores.language_gap(_beside(groups[name], english)) for name in sorted(groups)}
            found.append(Gaps(model, modality, overall, {name: gap for name, gap in each.items() if gap}))
    return found


def _beside(native: list[Answer], english: list[Answer]) -> list[Answer]:
    families = {answer.family for answer in native}
    return native + [answer for answer in english if answer.family in families]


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


@remembered
def comparison(results: Results, first: str, second: str) -> dict[str, Difference]:
    """By modality, on the questions that both answered."""
    known = contestants(results)
    if first == second or not {first, second} <= set(known):
        raise ValidationError(_("Choose two different ones among: %s.") % ", ".join(known))
    answers = results.of_models(labels={first, second} - {PEOPLE})
    # A rater saw both languages, so their answer is paired with the model's in each.
    answers += [
        replace(answer, language=side.language)
        for answer in results.of_people()
        for side in answer.record.sides()
    ]
    groups = grouped(answers, lambda answer: answer.facet("modality"))
    tests = {name: scores.compare(groups.get(name, []), first, second) for name in MODALITIES}
    return {name: test for name, test in tests.items() if test}


def by_model(answers: list[Answer]) -> dict[tuple[str, str], list[Answer]]:
    groups = grouped(answers, lambda answer: (answer.facet("modality"), answer.model))
    return dict(sorted(groups.items(), key=lambda pair: (pair[0][0] != "text", pair[0][1])))
