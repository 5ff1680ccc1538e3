"""The demo release's runs, its human baseline and its audit."""

import json
import tempfile
from pathlib import Path
from random import Random

from annotation.core.records import ENGLISH, Record, Side
from annotation.models import Role, User
from annotation.people import accounts, team
from evaluation.audit.models import STAGE
from evaluation.audit.opening import open_audit
from evaluation.baseline.samples import draw_baseline
from evaluation.external.importing import check_answers, store_answers
from evaluation.grading.starting import start_grading
from evaluation.providers.specs import BASELINES
from evaluation.runs.scope import clean_scope, pinned
from evaluation.runs.starting import start_runs
from exports.models import Release
from nrityam.demo.cast import AUDITOR
from nrityam.demo.country import Question
from nrityam.demo.history import History, Story
from nrityam.demo.release import DAY
from nrityam.demo.reviews import decide, take, typed_key, work_through

# Baselines cast no vote in an audit, so it needs these. Each knows this share of the English questions.
MADE_UP = {"Made-up model A": 0.8, "Made-up model B": 0.6, "Made-up model C": 0.4}
# And this much of that in other languages.
TRANSFER = 0.75


def add_results(
    admin: User, release: Release, questions: dict[str, list[Question]], history: History
) -> None:
    (miskeyed,) = (each for own in questions.values() for each in own if each.true_key is not None)
    history.do(DAY + 0.1, _add_made_up_answers, admin, release, miskeyed, history)
    # With no judges, the validators get the typed answers that did not match.
    history.do(DAY + 0.15, start_grading, admin, release, list(MADE_UP), judges=[])
    history.do(DAY + 0.2, draw_baseline, admin, release, size=12, raters=1)
    history.begin(DAY + 0.3, _audit(admin, release, miskeyed, history))
    history.play(release.project)
    # The server's worker runs these, so that the demo starts no later.
    start_runs(admin, release, BASELINES, clean_scope(release))


def _add_made_up_answers(admin: User, release: Release, miskeyed: Question, history: History) -> None:
    lines = (
        {"model": model, "id": record.id, "language": side.language}
        | _answer(record, side, skill, miskeyed, history.chance)
        for _pk, _position, record in pinned(release)
        for model, skill in MADE_UP.items()
        for side in record.sides()
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "made-up.jsonl")
        path.write_text("\n".join(map(json.dumps, lines)))
        store_answers(admin, check_answers(admin, release, [(path, path.name)], ""))


def _answer(record: Record, side: Side, skill: float, miskeyed: Question, chance: Random) -> dict[str, str]:
    knows = chance.random() < skill * (1 if side.language == ENGLISH else TRANSFER)
    if not record.has_options:
        return {"reply": typed_key(side.wording) if knows else "It differs from one village to the next."}
    options, choice = side.wording.options, record.answer_index
    if record.id == miskeyed.item.public_id:
        # The release has put the options in an order of its own.
        choice = options.index(miskeyed.fields[f"options{side.suffix}"][miskeyed.true_key])
    elif choice is None or not knows:
        choice = chance.randrange(len(options))
    return {"choice": "ABCD"[choice]}


def _audit(admin: User, release: Release, miskeyed: Question, history: History) -> Story:
    """The first analyst has seen the keys of the spot checks, and so may not audit those items."""
    analyst, key = accounts.create_user(AUDITOR, name="Demo auditor", is_demo=True), miskeyed.true_key
    team.add_member(admin, release.project, username=AUDITOR, role=Role.ANALYST)
    open_audit(admin, release)
    yield history.between(1, 2, "hours")
    claim = take(analyst, miskeyed.item, STAGE)
    yield from decide(history, claim, "revise", key, defects=["wrong-key"], fix={"answer_index": key})
    yield from work_through(history, analyst, release.project_id, STAGE, 4)
