"""The options that models chose. All runs of one model speak as one."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from django.db.models import Q

from evaluation.audit.core.signals import Ints, Votes
from evaluation.models import Prediction, Run
from evaluation.protocol import NO_IMAGE, NO_QUESTION, PLAIN
from evaluation.providers.specs import BASELINES
from evaluation.results.answers import Results
from evaluation.scores.answers import grouped
from exports.models import Release

VARIANTS = (PLAIN, NO_QUESTION, NO_IMAGE)


@dataclass
class Voters:
    """`Votes` numbers models and languages by their places here."""

    labels: list[str]
    # The ids of each model's runs. On a question that several answered, the first speaks.
    runs: list[list[int]]
    # In order of their codes, which settles ties between them.
    languages: list[str]


def voting_runs(release: Release) -> list[Run]:
    """Those with the most answers first. A shortcut that beats chance still knows nothing about a key."""
    runs = (run for run in Results(release).runs.values() if run.spec not in BASELINES)
    return sorted(runs, key=lambda run: (-run.done, -run.pk))


def voters_of(runs: list[Run]) -> Voters:
    models = grouped(runs, lambda run: (run.spec, run.options.get("base_url"))).values()
    languages = Prediction.objects.filter(run__in=runs).values_list("language", flat=True).distinct()
    return Voters(
        [each[0].label for each in models], [[run.pk for run in each] for each in models], sorted(languages)
    )


def read_votes(voters: Voters, pins: Ints, only: Collection[int] | None = None) -> dict[str, Votes]:
    """By variant, with items numbered by their places in `pins`."""
    rows = np.fromiter(_numbered(voters, only), np.dtype((np.intp, 6)))
    rows = rows[np.isin(rows[:, 1], pins)]
    # By variant, item, model, language and run. The first run speaks for its model.
    rows = rows[np.lexsort(rows.T[4::-1])]
    rows = rows[np.diff(rows[:, :4], axis=0, prepend=-1).any(axis=1)]
    by_id = np.argsort(pins)
    rows[:, 1] = by_id[np.searchsorted(pins, rows[:, 1], sorter=by_id)]
    return {name: Votes(*rows[rows[:, 0] == at].T[[1, 2, 3, 5]]) for at, name in enumerate(VARIANTS)}


def _numbered(voters: Voters, only: Collection[int] | None) -> Iterator[tuple[int, ...]]:
    places = {run: (model, at) for model, runs in enumerate(voters.runs) for at, run in enumerate(runs)}
    chosen = Prediction.objects.filter(
        variant__in=VARIANTS, language__in=voters.languages, option__isnull=False
    )
    # A whole release is read a run at a time, so that its answers pile up only as numbers.
    parts = [Q(run=run) for run in places] if only is None else [Q(run__in=list(places), pin__in=only)]
    for part in parts:
        rows = chosen.filter(part).values_list("run", "variant", "pin", "language", "option")
        for run, variant, pin, language, option in rows:
            model, precedence = places[run]
            yield (
                VARIANTS.index(variant),
                pin,
                model,
                voters.languages.index(language),
                precedence,
                option or 0,
            )
