"""A release's stored answers, and a cache of what is worked out from them."""

import functools
import hashlib
import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from django.core.cache import cache
from django.db.models import Count
from django.utils.translation import get_language

from annotation.core.answer_formats import CHOICE, FORMATS, Format
from annotation.core.records import Record
from evaluation import access
from evaluation.baseline.answers import human_answers, rated
from evaluation.judging.models import Case
from evaluation.models import Run
from evaluation.protocol import PLAIN, Outcome
from evaluation.results.corrections import corrections
from evaluation.results.typed import typed_answers, typed_by_people
from evaluation.runs.scope import modality_of, pinned
from evaluation.runs.stored import current
from evaluation.scores import Answer, with_errata
from exports.models import Release

P = ParamSpec("P")
Value = TypeVar("Value")
# Raise it when a statistic or a cached class changes: Redis outlives an upgrade.
CACHE_VERSION = 5
CACHE_SECONDS = 7 * 24 * 3600
OUTCOMES = {outcome.value: outcome for outcome in Outcome}

logger = logging.getLogger(__name__)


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
        return [Results(self.release, self.corrected, self.runs.values(), each.code) for each in self.formats]

    @functools.cached_property
    def errata(self) -> dict[str, int | None]:
        return corrections(self.release)

    @functools.cached_property
    def ratings(self) -> int:
        return rated(self.release).count()

    @functools.cached_property
    def fingerprint(self) -> str:
        """Changes with anything that a score of any format depends on."""
        release = self.release
        runs = [(run.pk, run.created_at, run.round, run.done, run.errors) for run in self.runs.values()]
        errata = self.errata if self.corrected else {}
        grades = {}
        if not all(each.has_options for each in self.formats):
            grades = Case.objects.filter(judging__release=release).aggregate(Count("gated"), Count("rating"))
        return repr((release.pk, release.frozen_at, release.edition, runs, self.ratings, errata, grades))

    @functools.cached_property
    def records(self) -> dict[int, Record]:
        return {each.pk: each.record for each in pinned(self.release, item__format=self.format.code)}

    def of_models(
        self, modality: str = "", *, controls: bool = False, labels: Iterable[str] | None = None
    ) -> list[Answer]:
        records, answers = self._records(modality), []
        for label in self.runs if labels is None else labels:
            rows = current(self.runs[label]).filter(**{} if controls else {"variant": PLAIN})
            if not self.format.has_options:
                answers += typed_answers(label, rows, records)
                continue
            fields = rows.values_list("pin", "language", "outcome", "option", "variant")
            answers += [
                Answer(label, records[pin], language, OUTCOMES[outcome], option, variant)
                for pin, language, outcome, option, variant in fields
                if pin in records
            ]
        return self._corrected(answers)

    def of_people(self, modality: str = "") -> list[Answer]:
        if not self.ratings:
            return []
        read = human_answers if self.format.has_options else typed_by_people
        return self._corrected(read(self.release, self._records(modality)))

    def _records(self, modality: str) -> Mapping[int, Record]:
        return {pk: record for pk, record in self.records.items() if modality in ("", modality_of(record))}

    def _corrected(self, answers: list[Answer]) -> list[Answer]:
        return with_errata(answers, self.errata) if self.corrected else answers


def remembered(
    work: Callable[Concatenate[Results, P], Value],
) -> Callable[Concatenate[Results, P], Value]:
    """The value must hold no question's text, which a takedown could not reach here."""

    @functools.wraps(work)
    def recall(results: Results, /, *args: P.args, **kwargs: P.kwargs) -> Value:
        name = (work.__name__, args, kwargs, results.fingerprint, results.format, get_language())
        return cached(name, lambda: work(results, *args, **kwargs))

    return recall


def cached(name: tuple[object, ...], work: Callable[[], Value]) -> Value:
    """`name` must change with anything that the value depends on."""
    key = f"results:{hashlib.sha256(repr((CACHE_VERSION, *name)).encode()).hexdigest()}"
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
