"""Checking answers made elsewhere, and storing each model's as a run."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access as members
from annotation.core.records import ENGLISH, is_english
from annotation.files.errors import excerpt
from annotation.models import User
from annotation.models.bulk_insert import insert_rows
from annotation.projects.configuration import require_key
from evaluation import access
from evaluation.external.files import read_files
from evaluation.external.key_orders import OtherOrder, check_order, other_orders
from evaluation.external.lines import Line
from evaluation.external.matching import MAX_NAME, Asked, Matched, Sheet, match
from evaluation.models import EXTERNAL, Prediction, Run
from evaluation.protocol import NATIVE, PLAIN, Outcome, followed_up, predict
from evaluation.protocol.predictions import matches_key
from evaluation.providers import Reply
from evaluation.results.preparing import prepare_results
from evaluation.runs import states
from evaluation.runs.scope import Scope, modality_of
from evaluation.runs.starting import create_run
from exports.models import Release
from exports.releases.building import lock_release

EXAMPLES = 20
Row = dict[str, Any]


@dataclass
class Coverage:
    """One model's part of a report. `answered` counts its replies, even those that name no option."""

    model: str
    questions: int
    answered: int
    missing: int
    unparsed: int
    repeats: int
    conflicts: int
    languages: list[str]
    split: str
    doubt: str
    # The run that holds these answers, once they are stored.
    run: int | None = None
    stored_before: bool = False


@dataclass
class Report:
    """It holds no score, and none of the questions' text."""

    models: list[Coverage] = field(default_factory=list)
    unmatched: int = 0
    examples: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def counts(self) -> dict[str, int]:
        new = [each for each in self.models if each.run and not each.stored_before]
        return {"runs": len(new), "stored": sum(each.answered for each in new), "unmatched": self.unmatched}


@dataclass
class Checked:
    """`rows` has each model's predictions, in the order of the report."""

    release: Release
    report: Report
    rows: list[list[Row]]


def importer(actor: User, release: Release) -> members.Member:
    """Whoever can score answers can work the keys out."""
    member = access.evaluator(actor, release.project_id)
    require_key(member.project)
    access.require_keys(member, release)
    return member


def check_answers(actor: User, release: Release, files: Sequence[tuple[Path, str]], label: str) -> Checked:
    """Stores nothing."""
    importer(actor, release)
    matched = match(release, read_files(files), label)
    orders = other_orders(release, (each.item for each in matched.questions))
    examples = [f"{place}: {cause}" for cause, place in islice(matched.causes.items(), EXAMPLES)]
    checked = Checked(release, Report([], matched.unmatched, examples, [*_notes(matched, label)]), [])
    for sheet in matched.sheets:
        coverage, rows = _grade(sheet, matched.questions, orders)
        coverage.run = (
            release.runs.filter(folder=_digest(coverage, rows)).values_list("pk", flat=True).first()
        )
        coverage.stored_before = coverage.run is not None
        checked.report.models.append(coverage)
        checked.rows.append(rows)
    return checked


def _notes(matched: Matched, label: str) -> Iterator[str]:
    if label and matched.sheets and all(each.model != excerpt(label, MAX_NAME) for each in matched.sheets):
        yield _("The label is not used, because the files name several models.")
    for sheet in matched.sheets:
        if ties := sum(line.tied for line in sheet.lines.values()):
            note = _(
                "%(model)s finds two options equally likely on %(n)d of its questions. "
                "These are unparsed here. lm-eval takes the first option, so its accuracy may be higher."
            )
            yield note % {"model": sheet.model, "n": ties}
    if matched.controls:
        note = _("Lines of controls, such as rotated options, are left out: %(n)d.")
        yield note % {"n": matched.controls}
    for name in sorted(matched.other_releases)[:EXAMPLES]:
        note = _("Some answers were made on release %(name)s. Their questions and options are the same here.")
        yield note % {"name": name[:60]}


def _expected(sheet: Sheet, questions: Sequence[Asked]) -> tuple[list[Asked], list[str], str]:
    """A run may leave out a whole split, modality or format, and ask only in English or only natively."""
    given = [each for each in questions if each.key in sheet.lines]
    parts = {(modality_of(each.item.record), each.question.format) for each in given}
    splits = {each.split for each in given}
    within = [each for each in questions if (modality_of(each.item.record), each.question.format) in parts]
    split = min(splits) if splits != {each.split for each in within} else ""
    within = [each for each in within if each.split in splits]
    if all(is_english(each.question.language) for each in given):
        asked, language = [each for each in within if is_english(each.question.language)], ENGLISH
    else:
        both = any(each.second for each in given)
        asked, language = [each for each in within if both or not each.second], NATIVE
    return asked, [ENGLISH, NATIVE] if len(asked) == len(within) else [language], split


def _grade(sheet: Sheet, questions: Sequence[Asked], orders: list[OtherOrder]) -> tuple[Coverage, list[Row]]:
    asked, languages, split = _expected(sheet, questions)
    rows = [_row(each, sheet.lines.get(each.key)) for each in asked]
    outcomes = Counter(row["outcome"] for row in rows)
    # A line that shows its options has been compared with the release already.
    chosen = [
        (each.item.pk, row["option"])
        for each, row in zip(asked, rows, strict=True)
        if row["option"] is not None and not (sheet.lines[each.key].prompt or sheet.lines[each.key].options)
    ]
    coverage = Coverage(
        model=sheet.model,
        questions=len(rows),
        answered=len(rows) - outcomes[Outcome.MISSING],
        missing=outcomes[Outcome.MISSING],
        unparsed=outcomes[Outcome.UNPARSED],
        repeats=sheet.repeats,
        conflicts=sheet.conflicts,
        languages=languages,
        split=split,
        doubt=check_order(sheet.model, chosen, orders),
    )
    return coverage, rows


def _row(asked: Asked, line: Line | None) -> Row:
    question, record, choice, method = asked.question, asked.item.record, "", ""
    if line is None or line.failure:
        outcome = line.failure if line and line.failure else Outcome.MISSING
    elif line.choice and question.options:
        choice = line.choice if line.choice in question.letters else ""
        outcome = Outcome.ANSWERED if choice else Outcome.UNPARSED
    else:
        read = predict(question, Reply(line.reply))
        if line.follow_up and question.options and not read.choice:
            read = followed_up(read, Reply(line.follow_up))
        outcome, choice, method = read.outcome, read.choice or "", read.reply.method.value
    option = question.option_for(choice) if choice else None
    correct = option is not None and option == record.answer_index
    if line and outcome is Outcome.ANSWERED and not question.options:
        correct = matches_key(line.reply, record)
    return {
        "pin_id": asked.item.pk,
        "language": question.language,
        "reply": line.reply or line.choice if line else "",
        "followed_up": bool(line and line.follow_up),
        "follow_up": line.follow_up if line else "",
        "outcome": outcome.value,
        "choice": choice,
        "option": option,
        "correct": correct,
        "method": method,
    }


def _digest(coverage: Coverage, rows: list[Row]) -> str:
    return hashlib.sha256(ascii((coverage.model, rows)).encode()).hexdigest()


def store_answers(actor: User, checked: Checked) -> Report:
    """A model is stored whole or not at all, and the same answers only once."""
    for coverage, rows in zip(checked.report.models, checked.rows, strict=True):
        _store(actor, checked.release, coverage, rows)
    prepare_results(checked.release)
    return checked.report


@transaction.atomic
def _store(actor: User, release: Release, coverage: Coverage, rows: list[Row]) -> None:
    importer(actor, release)
    lock_release(release.pk)
    digest = _digest(coverage, rows)
    run = release.runs.filter(folder=digest).first()
    coverage.stored_before = run is not None
    if not run:
        gone = set(release.items.filter(taken_down=True).values_list("pk", flat=True))
        rows = [row for row in rows if row["pin_id"] not in gone]
        settings = {
            name: value for name in ("missing", "repeats", "split") if (value := getattr(coverage, name))
        }
        run = create_run(
            actor,
            release,
            coverage.model,
            Scope(languages=coverage.languages),
            spec=EXTERNAL + coverage.model,
            folder=digest,
            settings=settings,
            state=Run.State.DONE,
            message=coverage.doubt,
            total=len(rows),
        )
        # No prompt is kept: its examples would put other items' text out of a takedown's reach.
        insert_rows(Prediction, rows, run_id=run.pk, variant=PLAIN, round=run.round, prompt="")
        states.recount(run)
    coverage.run = run.pk
