"""Languages against each other, on the questions that they share."""

from dataclasses import dataclass
from itertools import combinations

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.results.answers import Results, remembered
from evaluation.results.breakdowns import BreakdownRow, breakdown
from evaluation.results.facets import Cut, Facets
from evaluation.results.sections import by_model
from evaluation.scores.answers import grouped
from evaluation.scores.languages import Consistency, LanguageGrid, LanguagePair


@dataclass(frozen=True)
class Languages:
    model: str
    modality: str
    consistency: Consistency
    pairs: list[LanguagePair]


@dataclass(frozen=True)
class CountryGrid:
    """Accuracy by the country that a question is about, and the language that it was asked in."""

    languages: dict[str, str]
    countries: dict[str, str]
    by_model: dict[str, list[BreakdownRow]]

    @property
    def uneven(self) -> bool:
        """Whether some row's cells count different numbers of questions."""
        rows = (row for rows in self.by_model.values() for row in rows)
        return any(len({score.n for score in row.scores.values()}) > 1 for row in rows)


def released_languages(results: Results) -> dict[str, str]:
    """Their names, by code."""
    return Facets(results).present("language")


@remembered
def compared(results: Results, first: str = "", second: str = "") -> list[Languages]:
    """With the test of these two languages or, given neither, of every pair."""
    if (first or second) and (first == second or not {first, second} <= set(released_languages(results))):
        known = ", ".join(sorted(released_languages(results)))
        raise ValidationError(_("Choose two different languages among: %s.") % known)
    found = []
    for (modality, model), answers in by_model(results.of_models()).items():
        grid = LanguageGrid(answers)
        if consistency := grid.consistency():
            wanted = [(first, second)] if first else list(combinations(sorted(grid.languages), 2))
            pairs = [pair for each in wanted if (pair := grid.pair(*each))]
            found.append(Languages(model, modality, consistency, pairs))
    return found


def country_cut(modality: str) -> Cut:
    return Cut("language", modality, "country")


def country_grid(results: Results, modality: str) -> CountryGrid:
    table = breakdown(results, country_cut(modality))
    return CountryGrid(table.labels, table.groups, grouped(table.rows, lambda row: row.model))
