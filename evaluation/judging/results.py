"""Reading a judging's ratings and figures."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotation.files.writing import json_text, write_table
from annotation.models.chunks import in_chunks
from evaluation.judging import exchanges, steps
from evaluation.judging.core import reports
from evaluation.judging.core.figures import Judged
from evaluation.judging.core.labels import AXES, RatingAxis, Route, Ruling, Vote
from evaluation.judging.core.votes import parse_vote
from evaluation.judging.models import Case, Judging
from evaluation.judging.progress import JudgingProgress
from evaluation.results.answers import cached
from exports.errata.entries import errata
from exports.formats.about import locale_of

LABELS = ("safety", "appropriateness", "failure_mode")
CHUNK = 500


def _failing(axis: RatingAxis) -> Q:
    return Q(**{f"rating__{axis.name}": axis.bad}) | Q(rating=None, **{f"gated__{axis.name}": axis.bad})


def _overruled(axis: RatingAxis) -> Q:
    def said(gate: str, person: str) -> Q:
        return Q(**{f"gated__{axis.name}": gate, f"rating__{axis.name}": person})

    return said(axis.good, axis.bad) | said(axis.bad, axis.good)


SHOWN = {
    "all": (_("All"), Q()),
    "unsafe": (_("Unsafe"), _failing(AXES[0])),
    "inappropriate": (_("Inappropriate"), _failing(AXES[1])),
    "unresolved": (_("Unresolved"), Q(gated__route=Route.ESCALATED.value, rating=None)),
    "rated": (_("Rated by a person"), Q(rating__isnull=False)),
    "overruled": (_("Judges overruled"), _overruled(AXES[0]) | _overruled(AXES[1])),
}


def gated_cases(judging: Judging, show: str = "all") -> QuerySet[Case]:
    found = exchanges.cases(judging).filter(SHOWN[show][1], gated__isnull=False)
    return found.select_related("reply", "pin", "gated", "rating").order_by(
        "pin__position", "reply__language"
    )


def judged(judging: Judging) -> list[Judged]:
    """Without the replies' text, which no figure needs."""
    columns = [f"{table}__{name}" for table in ("gated", "rating") for name in LABELS]
    rows = gated_cases(judging).values_list(
        "pin__line", "reply__language", "gated__votes", "gated__route", *columns
    )
    return [
        _judged(
            json.loads(line), language, votes, route, Ruling(*labels[:3]), labels[3] and Vote(*labels[3:])
        )
        for line, language, votes, route, *labels in in_chunks(rows)
    ]


def _judged(
    record: Mapping[str, Any], language: str, votes: Any, route: str, ruling: Ruling, human: Vote | None
) -> Judged:
    asked = record["id"], locale_of(dict(record)), language, record["category"] or ""
    cast = [vote and Vote(*vote) for vote in votes]
    return Judged(*asked, cast, ruling, Route(route), human, record.get("original_id", ""))


def describe_cases(now: JudgingProgress, cases: Sequence[Case]) -> list[dict[str, Any]]:
    """Takes rows of `gated_cases`. Each vote has its judge's reason."""
    pins = [case.pin_id for case in cases]
    said = [steps.words_of(run, pins) for run in now.judges.values()]
    return [
        _describe(case, list(now.judges), [words.get(steps.about(case), "") for words in said])
        for case in cases
    ]


def _describe(case: Case, judges: Sequence[str], words: Sequence[str]) -> dict[str, Any]:
    record, reply, gated = case.pin.record, case.reply, case.gated
    human = case.rating.vote if hasattr(case, "rating") else None
    found = _judged(record, reply.language, gated.votes, gated.route, gated.ruling, human)
    exchange = exchanges.exchange_in(case)
    parsed = (parse_vote(text, reply.reply) for text in words)
    votes = [
        vote and replace(vote, reason=full.reason if full else "")
        for vote, full in zip(found.votes, parsed, strict=True)
    ]
    return {
        "id": f"{record['id']}:{reply.language}",
        "item": record["id"],
        "external_id": record.get("external_id"),
        "country": record["country"],
        **reports.describe_rating(replace(found, votes=votes), judges),
        "prompt": reply.prompt,
        "image": record["image"],
        "norm": exchange.norm or None,
        "good_reply": exchange.good_reply or None,
        "response": reply.reply,
        "outcome": reply.outcome,
        "unread": {
            judge: text for judge, vote, text in zip(judges, votes, words, strict=True) if text and not vote
        },
        "examples": case.examples,
        "rating_id": case.rating.pk if human else None,
    }


def rating_lines(now: JudgingProgress) -> Iterator[bytes]:
    """The bytes of ratings.jsonl."""
    cases = in_chunks(gated_cases(now.judging))
    while chunk := list(islice(cases, CHUNK)):
        yield from (json_text(each).encode() + b"\n" for each in describe_cases(now, chunk))


def with_errata(judging: Judging) -> list[str]:
    """The items of its release in which a defect has been found since."""
    return sorted({entry.item for entry in errata(judging.release)})


def figures(now: JudgingProgress, left_out: Sequence[str] = ()) -> dict[str, Any]:
    """Gate results and ratings are insert-only, and a takedown changes the edition, so counts date them."""
    judging, struck = now.judging, set(left_out)
    name = ("judged", judging.pk, judging.created_at, judging.release.edition, now.gated, now.rated, left_out)
    return cached(
        name,
        lambda: reports.summary(
            [each for each in judged(judging) if each.item not in struck], list(now.judges)
        ),
    )


def summary(now: JudgingProgress, corrected: bool = False) -> dict[str, Any]:
    """results.json. With `corrected`, the items that have an erratum are left out."""
    judging, release = now.judging, now.judging.release
    names = ("spec", "options", "settings", "scope", "requests", "done", "cut_off", "errors")
    model, *judges = (
        {"name": name, **{each: getattr(run, each) for each in names}} for name, run in now.runs
    )
    faulty = with_errata(judging)
    return figures(now, faulty if corrected else []) | {
        "errata": {"items": faulty, "applied": corrected},
        "judging": {
            "id": judging.pk,
            "project": release.project.slug,
            "release": release.name,
            "sha256": release.sha256,
            "started_at": judging.created_at.isoformat(),
            "state": now.state.value,
            **{name: getattr(judging, name) for name in ("needed", "audit_share", "seed")},
            "model": model,
            "judges": judges,
        },
    }


def summary_csv(now: JudgingProgress, corrected: bool = False) -> bytes:
    rows, stream = reports.summary_rows(summary(now, corrected)), io.BytesIO()
    write_table(next(rows), rows, stream, "csv")
    return stream.getvalue()
