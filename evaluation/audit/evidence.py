"""All that is known against a release's items before any verdict. It is stored, since it takes seconds."""

import functools
import hashlib
import io
import json
import re
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from django.db.models.functions import Coalesce

from annotation.core.answer_formats import FORMATS
from annotation.families.knowing import family_of
from annotation.models.chunks import in_chunks
from evaluation.audit.core.ranking import Ranking
from evaluation.audit.core.signals import Ints, Questions, Reason, Signals, backing, find_signals
from evaluation.audit.models import StoredSignals
from evaluation.audit.votes import Voters, read_votes, voters_of, voting_runs
from exports.models import Release

# Raise it when the signals or the stored arrays change.
VERSION = 2
TAG, COLUMN = "tag:", "column:"
# Of an import's extra columns only these are groups, since another may hold the verdicts of an earlier audit.
TOPIC_COLUMN = re.compile(
    r"(sub[ -]?)?(subject|topic|category|domain|discipline|field|task|exam)( name)?|subset"
)
# These warn of how a question can be shuffled or guessed, and say nothing against its truth.
OF_FORM = ("position-dependent", "longest-option")
GROUPS = {
    "author": "item__author",
    "source": Coalesce("revision__source__first_version", "revision__source"),
    "import": "item__batch",
    "locale": "item__locale",
}


@dataclass(frozen=True)
class Evidence:
    """The arrays have an entry for each item, in the ranking's numbering."""

    pins: Ints
    items: Ints
    keys: Ints
    # By reason: how many models that have a say show it.
    backers: dict[Reason, Ints]
    voters: Voters
    ranking: Ranking

    @functools.cached_property
    def index(self) -> dict[int, int]:
        """By the id of a released row."""
        return {pin: at for at, pin in enumerate(self.pins.tolist())}


def update_evidence(release: Release) -> bool:
    """Work it out if the runs have changed, and say whether they had. Call outside any transaction."""
    runs = voting_runs(release)
    facts = [(run.pk, run.created_at, run.round, run.done, run.reader) for run in runs]
    named = (VERSION, release.pk, release.frozen_at, release.edition, facts)
    fingerprint = hashlib.sha256(repr(named).encode()).hexdigest()
    if StoredSignals.objects.filter(release=release, fingerprint=fingerprint).exists():
        return False
    packed = io.BytesIO()
    np.savez_compressed(packed, **_work_out(release, voters_of(runs)))
    values = {"fingerprint": fingerprint, "arrays": packed.getvalue()}
    StoredSignals.objects.update_or_create(release=release, defaults=values)
    return True


def stored_evidence(release_id: int) -> Evidence:
    """As `update_evidence` last left it."""
    return _load(release_id, StoredSignals.objects.values_list("fingerprint", flat=True).get(pk=release_id))


def _work_out(release: Release, voters: Voters) -> dict[str, Any]:
    facts = (
        "option_order",
        "revision__answer_index",
        "item__has_image",
        "revision__findings",
        "item__format",
    )
    columns: tuple[Any, ...] = (
        "pk",
        "item",
        family_of("item"),
        *facts,
        "revision__tags",
        "item__draft__extra",
        *GROUPS.values(),
    )
    rows = list(in_chunks(release.held().values_list(*columns)))
    # Ties keep this order. It is not the file's, because published files often list their defects first.
    rows = [rows[at] for at in np.random.default_rng(0).permutation(len(rows))]
    pins, items, families, orders, keys, images, findings, formats, tags, extras, *groups = (
        zip(*rows, strict=True) if rows else [()] * len(columns)
    )
    first: dict[int, int] = {}
    questions = Questions(
        np.array([max(0, order.find(str(key))) for order, key in zip(orders, keys, strict=True)], np.intp),
        np.array([max(1, len(order)) for order in orders], np.intp),
        np.array(images, bool),
        np.array([any(map(_casts_doubt, found)) for found in findings], bool),
        np.array([first.setdefault(family, at) for at, family in enumerate(families)], np.intp),
        np.array([list(FORMATS).index(code) for code in formats], np.intp),
    )
    votes = read_votes(voters, np.array(pins, np.intp))
    signals = find_signals(questions, votes)
    backers = np.zeros((len(Reason), len(rows)), np.intp)
    for reason, each in backing(questions.key, signals, votes).items():
        voted = np.unique(each.model * len(rows) + each.item) % max(1, len(rows))
        backers[list(Reason).index(reason)] = np.bincount(voted, minlength=len(rows))
    named: dict[str, Any] = dict(zip(GROUPS, groups, strict=True))
    for axis in sorted({axis for each in tags for axis in each}):
        named[TAG + axis] = [each.get(axis) for each in tags]
    for header in sorted({header for each in extras for header in each}):
        if TOPIC_COLUMN.fullmatch(header.casefold().replace("_", " ").strip()):
            # By number, because no reviewer may read an extra column and a takedown erases it.
            numbers: dict[str, int] = {"": 0}
            named[COLUMN + header] = [
                numbers.setdefault(each.get(header, ""), len(numbers)) for each in extras
            ]
    values: dict[str, dict[Any, int]] = {name: {} for name in named}
    numbered = [[values[name].setdefault(each, len(values[name])) for each in named[name]] for name in named]
    names = {name: [str(value or "") for value in each] for name, each in values.items()}
    return {
        "ids": np.array([pins, items, questions.key, signals.rival, signals.weakest_language], np.intp),
        "shares": np.stack([signals.shares[reason] for reason in Reason]),
        "has_say": signals.has_say,
        "backers": backers,
        "groups": np.array(numbered, np.intp),
        "names": np.frombuffer(json.dumps([asdict(voters), names]).encode(), np.uint8),
    }


def _casts_doubt(finding: dict[str, Any]) -> bool:
    return not finding.get("reason") and finding["code"] not in OF_FORM


@functools.lru_cache(maxsize=2)
def _load(release_id: int, _fingerprint: str) -> Evidence:
    arrays = np.load(io.BytesIO(StoredSignals.objects.get(pk=release_id).arrays))
    pins, items, keys, rival, weakest = arrays["ids"]
    voters, names = json.loads(arrays["names"].tobytes())
    signals = Signals(dict(zip(Reason, arrays["shares"], strict=True)), rival, weakest, arrays["has_say"])
    groups = {
        name: [values[number] for number in numbers.tolist()]
        for (name, values), numbers in zip(names.items(), arrays["groups"], strict=True)
    }
    backers = dict(zip(Reason, arrays["backers"], strict=True))
    return Evidence(pins, items, keys, backers, Voters(**voters), Ranking(signals, groups))
