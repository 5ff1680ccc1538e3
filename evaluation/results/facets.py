"""What a release's answers can be broken down by, and narrowed to."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.core import records
from annotation.core.countries import country_name, language_name
from annotation.models import Locale
from evaluation.results.answers import Results, remembered
from evaluation.runs.scope import MODALITIES
from evaluation.scores import Answers

FIXED = {
    "language": gettext_lazy("Language"),
    "locale": gettext_lazy("Locale"),
    "country": gettext_lazy("Country"),
    "continent": gettext_lazy("Continent"),
    "origin": gettext_lazy("Origin of translation"),
}
ORIGINS = {
    "": gettext_lazy("Not stated"),
    records.ORIGINAL: gettext_lazy("Original"),
    records.HUMAN_TRANSLATION: gettext_lazy("Human translation"),
    records.MACHINE_TRANSLATION: gettext_lazy("Machine translation"),
    records.POST_EDITED: gettext_lazy("Post-edited"),
}


@dataclass(frozen=True)
class Cut:
    """Columns `by` one facet, and rows `within` another, of the answers that match `only`.

    A filter is like "language:hi". An answer must match one of those given for each facet.
    """

    by: str = "language"
    modality: str = "text"
    within: str = ""
    only: tuple[str, ...] = ()

    @classmethod
    def of(cls, chosen: Mapping[str, Any]) -> "Cut":
        only = tuple(sorted(set(chosen["only"]) - {""}))
        return cls(chosen["by"], chosen["modality"] or "text", chosen["within"], only)

    @functools.cached_property
    def filters(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for facet, _colon, value in (each.partition(":") for each in self.only):
            found.setdefault(facet, []).append(value)
        return found

    def narrowed(self, answers: Answers) -> Answers:
        for facet, values in self.filters.items():
            answers = answers.where(answers.facet(facet).among(values))
        return answers


class Facets:
    def __init__(self, results: Results) -> None:
        self.results, self.vocabulary = results, results.vocabulary
        taken = {*FIXED, "model", "modality"}
        axes = self.vocabulary.axes.items()
        tags = {f"tags.{code}" if code in taken else code: axis.label for code, axis in axes}
        self.names = {code: str(name) for code, name in FIXED.items()} | tags | {"modality": _("Modality")}

    @functools.cached_property
    def filters(self) -> dict[str, dict[str, str]]:
        """By facet, each filter with its label. Modality is none: every table is of one."""
        return {
            facet: {f"{facet}:{value}": label for value, label in self.present(facet).items()}
            for facet in self._values
        }

    def present(self, facet: str) -> dict[str, str]:
        """The labels of the values that the release has."""
        return self.labels(facet, self._values[facet])

    @functools.cached_property
    def _values(self) -> dict[str, set[str]]:
        return _values(self.results, tuple(code for code in self.names if code != "modality"))

    @property
    def varied(self) -> dict[str, dict[str, str]]:
        return {facet: filters for facet, filters in self.filters.items() if len(filters) > 1}

    def labels(self, facet: str, values: Iterable[str]) -> dict[str, str]:
        pairs = ((value, self._label(facet, value)) for value in set(values))
        return dict(sorted(pairs, key=lambda pair: (not pair[0], pair[1], pair[0])))

    def mended(self, cut: Cut) -> Cut:
        """Without what this release does not have."""
        by = cut.by if cut.by in self.names else Cut.by
        within = cut.within if cut.within in self._beside(by) else ""
        only = tuple(each for each in cut.only if each in self.filters.get(each.partition(":")[0], ()))
        return replace(cut, by=by, within=within, only=only)

    def check(self, cut: Cut) -> None:
        mended = self.mended(cut)
        for field, known in (("by", self.names), ("within", self._beside(cut.by))):
            if getattr(mended, field) != getattr(cut, field):
                raise ValidationError({field: _("Choose one of: %(known)s.") % {"known": ", ".join(known)}})
        if unknown := sorted(set(cut.only) - set(mended.only)):
            message = _("No question of this release has “%(filter)s”. A filter is written like language:hi.")
            raise ValidationError({"only": message % {"filter": unknown[0]}})

    def _beside(self, by: str) -> list[str]:
        return [code for code in self.names if code not in (by, "modality")]

    def _label(self, facet: str, value: str) -> str:
        if facet in ("origin", "modality"):
            return str((ORIGINS if facet == "origin" else MODALITIES).get(value, value))
        if not value:
            return _("No country") if facet in ("country", "continent") else _("Untagged")
        if facet == "locale":
            country, _hyphen, language = value.partition("-") if value[:2].isupper() else ("", "", value)
            return str(Locale(country=country, language=language))
        if facet in ("language", "country"):
            return language_name(value) if facet == "language" else country_name(value)
        return self.vocabulary.label(facet.removeprefix("tags."), value)


@remembered
def _values(results: Results, facets: tuple[str, ...]) -> dict[str, set[str]]:
    askable = Answers.blank(results.packs.items).in_each_wording()
    return {facet: set(askable.facet(facet).present()) for facet in facets}
