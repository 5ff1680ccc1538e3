"""A release's items and each run's answers, stored as arrays. Their rows would take seconds to read.

A pack is made when its run ends. One that is missing or out of date is made by whoever needs it first.
"""

import functools
import hashlib
import io
import threading
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
from django.db.models import Count

from annotation.core.answer_formats import Format, Grade
from evaluation import access
from evaluation.judging.models import Case
from evaluation.models import Pack, Run
from evaluation.protocol import Outcome
from evaluation.runs.scope import pinned
from evaluation.runs.stored import current, grade_of, graded
from evaluation.scores.answers import ROW, Answers, Entry
from evaluation.scores.items import Items
from exports.models import Release, Takedown

# Raise the number when what is stored changes. An upgrade makes all packs again in any case.
VERSION = 1, version("nrityam")


@functools.lru_cache(maxsize=256)
def turn_at(work: str) -> threading.Lock:
    """Visitors who need the same work wait for the first, and leave the processor to others."""
    return threading.Lock()


def grade_counts(release: Release) -> dict[int, tuple[int, int]]:
    """By run: how many of its answers judges and people have graded. A grade is never changed."""
    counts = Case.objects.filter(judging__release=release).values("judging__run")
    counts = counts.annotate(by_judges=Count("gated"), by_people=Count("rating"))
    return {row[0]: row[1:] for row in counts.values_list("judging__run", "by_judges", "by_people")}


def with_grade(
    entry: Entry, format: Format, correct: bool, by_judges: str | None, by_person: str | None
) -> Entry:
    if entry.outcome != Outcome.ANSWERED:
        return entry
    grade, by = grade_of(format, correct, by_judges, by_person)
    return entry._replace(
        grade=grade, labelled_by=by, held_back=grade is Grade.UNGRADED and by_judges is None
    )


@dataclass
class Packs:
    """Of one format."""

    release: Release
    format: Format

    def fingerprint(self, run: Run | None = None) -> str:
        release = self.release
        facts: list[object] = [VERSION, release.pk, release.frozen_at, release.edition, self._takedowns]
        if run:
            facts += [run.pk, run.created_at, run.round, run.done, run.errors, self._grades.get(run.pk)]
        return hashlib.sha256(repr((self.format.code, facts)).encode()).hexdigest()

    @functools.cached_property
    def items(self) -> Items:
        return Items.from_arrays(self._of_items)

    @functools.cached_property
    def pins(self) -> Any:
        """The id of each item's released row."""
        return self._of_items["pins"]

    @functools.cached_property
    def places(self) -> dict[int, int]:
        """By the id of a released row, its place in `items`."""
        return dict(zip(self.pins.tolist(), range(len(self.pins)), strict=True))

    def answers(self, runs: list[Run]) -> list[Answers]:
        stored = self._stored(runs)
        return [self._answers(run, self._load(run, stored.pop(self.fingerprint(run), None))) for run in runs]

    def update(self, runs: list[Run]) -> None:
        made = set(Pack.objects.filter(release=self.release).values_list("fingerprint", flat=True))
        for run in runs:
            if self.fingerprint(run) not in made:
                self._load(run, None)

    @functools.cached_property
    def _takedowns(self) -> int:
        """Erasing a passage can change a cluster, even where it was left out and the edition stays."""
        return Takedown.objects.filter(project=self.release.project_id).count()

    @functools.cached_property
    def _grades(self) -> dict[int, tuple[int, int]]:
        return {} if self.format.has_options else grade_counts(self.release)

    @functools.cached_property
    def _of_items(self) -> Any:
        return self._load(None, None)

    def _answers(self, run: Run, arrays: Any) -> Answers:
        # A takedown during this request has numbered the items anew.
        if arrays["item_count"] != len(self.pins):
            arrays = self._read_answers(run)
        return Answers(self.items, arrays["rows"].view(ROW), arrays["languages"].tolist(), [run.label])

    def _stored(self, runs: list[Any]) -> dict[str, Any]:
        packs = Pack.objects.filter(release=self.release, name__in=[*map(self._name, runs)])
        return dict(packs.values_list("fingerprint", "arrays"))

    def _name(self, run: Run | None) -> str:
        return f"{self.format.code}-{run.pk}" if run else self.format.code

    def _load(self, run: Run | None, packed: Any) -> Any:
        if packed is None:
            fingerprint = self.fingerprint(run)
            with turn_at(fingerprint):
                packed = self._stored([run]).get(fingerprint) or self._make(run)
        return np.load(io.BytesIO(packed))

    def _make(self, run: Run | None) -> bytes:
        stream = io.BytesIO()
        np.savez(stream, **(self._read_answers(run) if run else self._read_items()))
        values = {"fingerprint": self.fingerprint(run), "arrays": stream.getvalue()}
        Pack.objects.update_or_create(release=self.release, name=self._name(run), defaults=values)
        return stream.getvalue()

    def _read_items(self) -> dict[str, Any]:
        held = pinned(self.release, item__format=self.format.code)
        items = Items.of([each.record for each in held], self.format)
        return {**items.arrays(), "pins": np.array([each.pk for each in held], np.int64)}

    def _read_answers(self, run: Run) -> dict[str, Any]:
        places, fields = self.places, ["pin", "language", "outcome", "option", "variant"]
        rows: Any = current(run).filter(pin__item__format=self.format.code)
        if not self.format.has_options:
            rows, fields = graded(rows), [*fields, "correct", "by_judges", "by_person"]
        entries = []
        for pin, language, outcome, option, variant, *grades in rows.values_list(*fields):
            if pin in places:
                entry = Entry("", places[pin], language, outcome, option, variant)
                entries.append(with_grade(entry, self.format, *grades) if grades else entry)
        answers = Answers.from_entries(self.items, entries)
        # The database gives them in no fixed order, and a sum's last digit depends on it.
        order = np.lexsort([answers.rows[name] for name in ("variant", "language", "item")])
        rows, languages = answers.rows.take(order).view(np.uint8), np.array(answers.languages, str)
        return {"rows": rows, "languages": languages, "item_count": len(places)}


def pack_runs(release: Release) -> bool:
    """Those that have ended. Says whether there are any."""
    runs = [run for run in access.runs(release) if run.asked and not run.running]
    for format in release.formats:
        Packs(release, format).update(runs)
    return bool(runs)
