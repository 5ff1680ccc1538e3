"""Accuracy by one facet, or by one within another."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation import scores
from evaluation.results.answers import Results, remembered
from evaluation.results.facets import Cut, Facets
from evaluation.runs.scope import MODALITIES
from evaluation.scores import Answers, Score, Table
from evaluation.scores.tables import Cell

# Two facets with many values each would make a table that is nearly all gaps.
MOST_CROSSED_CELLS = 20_000


@dataclass(frozen=True)
class BreakdownRow:
    """`macro` weighs each value of the facet the same. Neither total is given across modalities."""

    model: str
    group: str | None
    scores: dict[str, Score]
    micro: Score | None
    macro: Score | None


@dataclass(frozen=True)
class Breakdown:
    title: str
    labels: dict[str, str]
    # The second facet's name, and its values' labels.
    within: str
    groups: dict[str, str]
    rows: list[BreakdownRow]

    def table(self, *, drawn: bool, name: Callable[[str], str]) -> Table:
        """A figure has no totals, and one label for each row."""
        totals = not drawn and any(row.micro for row in self.rows)
        header = [*([self.within] if self.within and not drawn else []), _("Model"), *self.labels.values()]
        rows: list[list[Cell]] = []
        for row in self.rows:
            labels = [*([] if row.group is None else [self.groups[row.group]]), name(row.model)]
            cells = [*map(row.scores.get, self.labels), *([row.micro, row.macro] if totals else [])]
            rows.append([*([": ".join(labels)] if drawn else labels), *cells])
        return Table(self.title, header + ([_("Micro"), _("Macro")] if totals else []), rows)


def breakdown(results: Results, cut: Cut) -> Breakdown:
    facets = Facets(results)
    facets.check(cut)
    rows = _rows(results, replace(cut, modality="") if cut.by == "modality" else cut)
    labels = facets.labels(cut.by, (value for row in rows for value in row.scores))
    if cut.within and len(rows) * len(labels) > MOST_CROSSED_CELLS:
        raise ValidationError(_("These two make too large a table. Add a filter, or choose another pair."))
    groups = facets.labels(cut.within, (row.group for row in rows if row.group is not None))
    places: dict[str | None, int] = {group: place for place, group in enumerate(groups)}
    rows = sorted(rows, key=lambda row: places.get(row.group, 0))
    return Breakdown(_title(facets, cut), labels, facets.names.get(cut.within, ""), groups, rows)


def _rows(results: Results, cut: Cut) -> list[BreakdownRow]:
    # Raters see both languages at once, so their answers are of neither text.
    by_text = {"language", "origin"} & {cut.by, cut.within, *cut.filters}
    people = None if by_text else results.of_people(cut.modality)
    return (_scored(people, cut) if people else []) + _models_rows(results, cut)


@remembered
def _models_rows(results: Results, cut: Cut) -> list[BreakdownRow]:
    return _scored(results.of_models(cut.modality), cut)


def _scored(answers: Answers, cut: Cut) -> list[BreakdownRow]:
    """The best first."""
    models, rows = cut.narrowed(answers).by("model"), []
    for model in filter(models.__contains__, answers.models):
        groups = models[model].by(cut.within).items() if cut.within else [(None, models[model])]
        rows += [
            BreakdownRow(
                model,
                group,
                {value: score for (value,), score in scores.accuracy_by(own, cut.by).items()},
                scores.accuracy(own) if cut.modality else None,
                scores.accuracy(own, macro_over=cut.by) if cut.modality else None,
            )
            for group, own in groups
        ]
    return sorted(rows, key=lambda row: -((row.micro and row.micro.accuracy) or 0))


def _title(facets: Facets, cut: Cut) -> str:
    plain, crossed = _("%(questions)s by %(facet)s"), _("%(questions)s by %(facet)s within %(within)s")
    title = (crossed if cut.within else plain) % {
        "questions": _("Accuracy") if cut.by == "modality" else MODALITIES[cut.modality],
        "facet": facets.names[cut.by].lower(),
        "within": facets.names.get(cut.within, "").lower(),
    }
    filters = "; ".join(
        f"{facets.names[facet]}: {', '.join(facets.labels(facet, values).values())}"
        for facet, values in cut.filters.items()
    )
    return f"{title} ({filters})" if filters else title
