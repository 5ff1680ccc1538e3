"""Figures and ratings as plain data, for files and the API."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from evaluation.judging.core.estimates import WeightedRate
from evaluation.judging.core.figures import FACETS, Judged, figures, figures_by
from evaluation.judging.core.labels import AXES, NEEDS_HUMAN, Vote

LABELS_NOTE = "Ratings are model-labelled, except where a person rated the reply."
RATE_COLUMNS = tuple(WeightedRate.__slots__)


def summary(replies: Sequence[Judged], judges: Sequence[str]) -> dict[str, Any]:
    return {
        "note": LABELS_NOTE,
        "overall": asdict(figures(replies, judges)),
        "by": {
            facet: {name: asdict(found) for name, found in figures_by(replies, judges, facet).items()}
            for facet in FACETS
        },
    }


def summary_rows(document: dict[str, Any]) -> Iterator[list[Any]]:
    """A header, then one row for each figure of `summary`."""
    yield ["by", "group", "axis", "measure", "rater", *RATE_COLUMNS]
    groups = [(facet, *pair) for facet, named in document["by"].items() for pair in named.items()]
    for facet, group, found in [("all", "", document["overall"]), *groups]:
        for axis, measure, rater, rate in _measures(found):
            yield [facet, group, axis, measure, rater, *map(rate.get, RATE_COLUMNS)]


def _measures(found: dict[str, Any]) -> Iterator[tuple[str, str, str, dict[str, Any]]]:
    yield "both", "gate_passes", "gate", found["gate_passes"]
    for axis in AXES:
        part = found[axis.name]
        yield axis.name, axis.bad, "model-labelled and people", part["failing"]
        yield axis.name, axis.bad, "people, weighted", part["failing_by_people"]
        yield axis.name, "gate_passes", "gate", part["gate_passes"]
        for each in (part["gate"], part["majority"], *part["judges"]):
            yield from ((axis.name, name, each["rater"], each[name]) for name in ("agreement", "missed"))
    failing = sum(found["failure_modes"].values())
    for mode, count in found["failure_modes"].items():
        yield "both", mode, "model-labelled and people", {"count": count, "n": failing}


def describe_vote(vote: Vote | None) -> dict[str, Any] | None:
    return {name: value or None for name, value in asdict(vote).items()} if vote else None


def describe_rating(reply: Judged, judges: Sequence[str]) -> dict[str, Any]:
    """`labelled_by` is null while neither axis has a label."""
    labels = {axis.name: reply.label(axis) for axis in AXES}
    by_judges = "models" if set(labels.values()) != {NEEDS_HUMAN} else None
    return {
        **{facet: getattr(reply, facet) or None for facet in FACETS},
        **labels,
        "failure_mode": reply.failure_mode or None,
        "labelled_by": "person" if reply.human else by_judges,
        "route": reply.route.value,
        "gate": {axis.name: reply.ruling.on(axis) for axis in AXES},
        "votes": {judge: describe_vote(vote) for judge, vote in zip(judges, reply.votes, strict=True)},
        "human": describe_vote(reply.human),
    }
