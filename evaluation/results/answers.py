"""A release's stored answers, and a cache of what is worked out from them."""

import functools
import hashlib
import logging
from collections.abc import Callable, Iterable
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numpy as np
from django.conf import settings
from django.core.cache import cache
from django.utils.translation import get_language

from annotation.core.answer_formats import CHOICE, FORMATS, Format
from annotation.management.migrating import database_id
from annotation.projects.terms import Vocabulary
from evaluation import access
from evaluation.baseline.answers import rated
from evaluation.models import Run
from evaluation.results.corrections import corrections
from evaluation.results.people import answers_of_people
from evaluation.runs.packing import Packs, grade_counts, turn_at
from evaluation.scores import Answers, with_errata
from exports.models import Release

P = ParamSpec("P")
Value = TypeVar("Value")
# Raise it when a statistic or a cached class changes: Redis outlives an upgrade.
CACHE_VERSION = 6
CACHE_SECONDS = 7 * 24 * 3600

logger = logging.getLogger(__name__)
_database_id = functools.cache(database_id)


class Results:
    """The answers of one format: `format`, or else the release's first.

    With `corrected`, the errata are applied. A run joins when it ends, unless `runs` names it.
    """

    def __init__(
        self, release: Release, corrected: bool = False, runs: Iterable[Run] | None = None, format: str = ""
    ) -> None:
        self.release, self.corrected, self._format = release, corrected, format
        if runs is None:
            runs = (run for run in access.runs(release) if run.asked and not (run.hidden or run.running))
        self.runs = {run.label: run for run in sorted(runs, key=lambda run: run.pk)}

    @property
    def formats(self) -> list[Format]:
        return self.release.formats

    @property
    def format(self) -> Format:
        return FORMATS[self._format] if self._format else self.formats[0]

    @property
    def names_format(self) -> bool:
        """A release of nothing but choices need not say so."""
        return {*self.formats, self.format} != {CHOICE}

    def by_format(self) -> list["Results"]:
        if self.formats == [self.format]:
            return [self]
        found = [
            Results(self.release, self.corrected, self.runs.values(), each.code) for each in self.formats
        ]
        for each in found if self.corrected else []:
            each.errata = self.errata
        return found

    @functools.cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.release.project_id)

    @functools.cached_property
    def errata(self) -> dict[str, int | None]:
        return corrections(self.release)

    @functools.cached_property
    def ratings(self) -> int:
        return rated(self.release).count()

    @property
    def fingerprint(self) -> str:
        """Changes with anything that a score of any format depends on."""
        return repr((self.models_fingerprint, self.ratings, sorted(grade_counts(self.release).items())))

    @functools.cached_property
    def models_fingerprint(self) -> str:
        """Changes with anything that the models' scores in this format depend on."""
        runs = [self.packs.fingerprint(run) for run in self.runs.values()]
        return repr((self.packs.fingerprint(), runs, self.errata if self.corrected else {}))

    @functools.cached_property
    def packs(self) -> Packs:
        return Packs(self.release, self.format)

    def of_models(
        self, modality: str = "", *, controls: bool = False, labels: Iterable[str] | None = None
    ) -> Answers:
        runs = [self.runs[label] for label in (self.runs if labels is None else labels)]
        parts = [each if controls else each.asked_as() for each in self.packs.answers(runs)]
        return self._finished(Answers.joined(self.packs.items, parts), modality)

    def of_people(self, modality: str = "") -> Answers | None:
        """None of their figures is cached, so that a rater's answer leaves the models' alone."""
        return (self._finished(self._people, modality) or None) if self._people else None

    @functools.cached_property
    def _people(self) -> Answers | None:
        return answers_of_people(self.packs) if self.ratings else None

    def _finished(self, answers: Answers, modality: str) -> Answers:
        if modality:
            answers = answers.where(answers.facet("modality").among([modality]))
        if (waiting := answers.rows["held_back"]).any():
            # All of a model's answers wait, or only its refusals would count, and make a score of 0.
            answers = answers.changed(
                held_back=np.isin(answers.rows["model"], answers.rows["model"][waiting])
            )
        return with_errata(answers, self.errata) if self.corrected else answers


def remembered(
    work: Callable[Concatenate[Results, P], Value],
) -> Callable[Concatenate[Results, P], Value]:
    """For the models' figures. They must hold no question's text, which a takedown could not reach here."""

    @functools.wraps(work)
    def recall(results: Results, /, *args: P.args, **kwargs: P.kwargs) -> Value:
        name = (work.__name__, args, kwargs, results.models_fingerprint, get_language())
        return cached(name, lambda: work(results, *args, **kwargs))

    return recall


def cached(name: tuple[object, ...], work: Callable[[], Value]) -> Value:
    """`name` must change with anything that the value depends on."""
    # Redis outlives a restore, after which work that is done again comes to the same counts.
    name = (CACHE_VERSION, _database_id() if settings.REDIS_URL else "", *name)
    key = f"results:{hashlib.sha256(repr(name).encode()).hexdigest()}"
    with turn_at(key):
        if found := _quietly(cache.get, key):
            return cast(Value, found[0])
        value = work()
        _quietly(cache.set, key, [value], CACHE_SECONDS)
    return value


def _quietly(call: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return call(*arguments)
    except Exception as error:
        # Redis may be down, or hold an older version's objects. Either only costs time.
        logger.warning("The cache could not be used: %s", error)
        return None
