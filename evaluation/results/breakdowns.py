"""Accuracy by one facet."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotation.core.countries import country_name, language_name
from annotation.projects.terms import Vocabulary
from evaluation import scores
from evaluation.results.answers import Results, remembered
from evaluation.runs.scope import MODALITIES
from evaluation.scores import Score, Table
from evaluation.scores.answers import grouped


@dataclass(frozen=True)
class BreakdownRow:
    """`macro` weighs each value of the facet the same. Neither total is given across modalities."""

    model: str
    scores: dict[str, Score]
    micro: Score | None
    macro: Score | None


@dataclass(frozen=True)
class Breakdown:
    title: str
    labels: dict[str, str]
    rows: list[BreakdownRow]

    def table(self, *, totals: bool) -> Table:
        totals = totals and any(row.micro for row in self.rows)
        header = [_("Model"), *self.labels.values(), *([_("Micro"), _("Macro")] if totals else [])]
        rows = [
            [row.model, *map(row.scores.get, self.labels), *([row.micro, row.macro] if totals else [])]
            for row in self.rows
        ]
        return Table(self.title, header, rows)


def facets(vocabulary: Vocabulary) -> dict[str, str]:
    fixed = {"language": _("Language"), "country": _("Country"), "continent": _("Continent")}
    tags = {code: axis.label for code, axis in vocabulary.axes.items() if code != "model"}
    return fixed | tags | fixed | {"modality": _("Modality")}


def breakdown(results: Results, facet: str, modality: str) -> Breakdown:
    vocabulary = Vocabulary(results.release.project_id)
    if facet not in (known := facets(vocabulary)):
        raise ValidationError({"by": _("Choose one of: %(known)s.") % {"known": ", ".join(known)}})
    rows = _rows(results, facet, "" if facet == "modality" else modality)
    labels = {value: _label(vocabulary, facet, value) for row in rows for value in row.scores}
    title = _("%(questions)s by %(facet)s") % {
        "questions": _("Accuracy") if facet == "modality" else MODALITIES[modality],
        "facet": known[facet].lower(),
    }
    return Breakdown(title, dict(sorted(labels.items(), key=lambda pair: (not pair[0], pair[1]))), rows)


@remembered
def _rows(results: Results, facet: str, modality: str) -> list[BreakdownRow]:
    # Raters see both languages at once.
    people = [] if facet == "language" else results.of_people(modality)
    rows = [
        BreakdownRow(
            model,
            {value: score for (value,), score in scores.accuracy_by(answers, facet).items()},
            scores.accuracy(answers) if modality else None,
            scores.accuracy(answers, macro_over=facet) if modality else None,
        )
        for model, answers in grouped(people + results.of_models(modality), lambda each: each.model).items()
    ]
    return sorted(
        rows, key=lambda row: (row.model in results.runs, -((row.micro and row.micro.accuracy) or 0))
    )


def _label(vocabulary: Vocabulary, facet: str, value: str) -> str:
    if not value:
        return _("Untagged")
    if facet == "modality":
        return str(MODALITIES[value])
    if facet in ("language", "country"):
        return language_name(value) if facet == "language" else country_name(value)
    return vocabulary.label(facet, value)
