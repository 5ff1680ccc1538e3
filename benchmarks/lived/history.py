"""Months of writing, review and pay for imported items, as the real rules would have stored them."""

import random
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from annotation.models import Event, Item, Project, Rendition, Revision
from annotation.models.bulk_insert import Values, insert_rows, update_rows
from review.models import Claim, LedgerEntry, Verdict, Work
from review.pay.rates import rates_of
from review.stages.outcomes import OUTCOMES

DAYS = 120
# With no decision, an item still waits for review.
DECISIONS = {"approve": 88, "revise": 3, "reject": 1, "": 8}
COLUMNS = ("pk", "original", "revision", "locale__country", "revision__answer_index", "format", "tags")
WIDTHS = {"choice": 4, "true_false": 2}


@transaction.atomic
def add_history(project: Project, verdicts: int) -> None:
    """Each country's first annotator writes, its validator decides, and a second validator often agrees."""
    chance, now = random.Random(0), timezone.now()
    people = dict(project.memberships.values_list("user__username", "user"))
    items = list(project.items.filter(state="in_review").order_by("pk").values_list(*COLUMNS))
    decisions: dict[int, str] = {}
    for pk, original, *_rest in items:
        [decision] = chance.choices(list(DECISIONS), list(DECISIONS.values()))
        decisions[pk] = "" if original and decisions[original] != "approve" else decision
    decided = [pk for pk, decision in decisions.items() if decision]
    twice = set(chance.sample(decided, verdicts - len(decided)))
    rows: dict[str, list[Values]] = defaultdict(list)
    for pk, original, revision, country, key, format, tags in items:
        author, *validators = (
            people[f"{country.lower()}-{role}"] for role in ("annotator-1", "validator", "annotator-2")
        )
        decision, sent = decisions[pk], now - timedelta(days=chance.uniform(1, DAYS))
        state, at = str(OUTCOMES.get(decision, "in_review")), sent
        work = {"item_id": pk, "difficulty": tags["difficulty"]}
        rows["events"].append(_event(pk, author, "submitted", sent, state="in_review"))
        for seat, user in enumerate(validators[: bool(decision) + (pk in twice)]):
            began = at + timedelta(hours=chance.uniform(1, 10))
            at, width = began + timedelta(seconds=chance.uniform(20, 120)), WIDTHS.get(format, 0)
            choice = chance.randrange(width) if width and chance.random() < 0.25 else key
            times = {"created_at": _stored(began), "answered_at": _stored(began + (at - began) / 2)}
            held = {"revision_id": revision, "seat": seat, "user_id": user, "choice": choice}
            rows["claims"].append(held | times | {"order": list(range(width))})
            told = {"defects": [] if decision == "approve" else ["unclear-options"], "note": "Checked."}
            rows["verdicts"].append(told | {"decision": decision, "created_at": _stored(at)})
            ended = {"state": state} if seat == (pk in twice) else {}
            told |= {"stage": "validation", "round": 1, **ended}
            rows["events"].append(_event(pk, user, f"verdict_{decision}", at, **told))
            rows["reviews"].append(work | {"user_id": user, "activity": "validation", "done_at": _stored(at)})
        if decision == "approve":
            activity = "translation" if original else "authoring"
            paid = {"user_id": author, "activity": activity, "done_at": _stored(at)}
            rows["writing"].append(work | paid | {"key": f"{activity}:{pk}"})
        rows["items"].append(
            {"id": pk, "author_id": author, "state": state, "state_since": _stored(at)}
            | {"created_at": _stored(sent)}
        )
        rows["revisions"].append({"id": revision, "created_by_id": author, "created_at": _stored(sent)})
    _store(project, rows)


def _store(project: Project, rows: dict[str, list[Values]]) -> None:
    update_rows(Item, rows["items"])
    update_rows(Revision, rows["revisions"])
    writers = Rendition.objects.values_list("pk", "revision__created_by")
    update_rows(Rendition, [{"id": pk, "writer_id": writer} for pk, writer in writers])
    insert_rows(Event, sorted(rows["events"], key=lambda row: row["created_at"]), project_id=project.pk)
    done = {"stage": "validation", "subject": "1", "status": "done", "first_exposure": True}
    claims = insert_rows(Claim, rows["claims"], project_id=project.pk, expires_at=timezone.now(), **done)
    verdicts = insert_rows(Verdict, _with("claim_id", claims, rows["verdicts"]))
    work = rows["writing"] + _with("key", [f"verdict:{pk}" for pk in verdicts], rows["reviews"])
    rates = {(rate.activity, rate.difficulty): rate for rate in rates_of(project)}
    entries = []
    for row in _with("work_id", insert_rows(Work, work, project_id=project.pk), work):
        rate = rates.get((row["activity"], row.pop("difficulty"))) or rates[row["activity"], ""]
        price = {"rate_id": rate.pk, "amount": rate.amount, "currency": rate.currency}
        entries.append({"created_at": row.pop("done_at")} | row | price)
    insert_rows(LedgerEntry, entries, project_id=project.pk)


def _with(name: str, values: list[Any], rows: list[Values]) -> list[Values]:
    return [row | {name: value} for value, row in zip(values, rows, strict=True)]


def _event(item: int, actor: int, verb: str, at: datetime, **data: Any) -> Values:
    return {"item_id": item, "actor_id": actor, "verb": verb, "data": data, "created_at": _stored(at)}


def _stored(moment: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)
