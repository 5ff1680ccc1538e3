"""From one step of a judging to the next: replies, then votes, then the gate. Each is safe to repeat."""

import hashlib
from collections.abc import Sequence

from django.db import transaction

from annotation.core.records import Record
from annotation.models import User
from evaluation.judging import exchanges
from evaluation.judging.core.gate import gate, route
from evaluation.judging.core.grades import gate_grade, parse_grade
from evaluation.judging.core.prompts import Examples
from evaluation.judging.core.votes import parse_vote
from evaluation.judging.models import Case, GateResult, Judge, Judging
from evaluation.models import Run
from evaluation.protocol import Outcome
from evaluation.runs import states
from evaluation.runs.starting import next_round, queue_run

# Everything was asked, though perhaps not everything answered.
ASKED = (Run.State.DONE, Run.State.INCOMPLETE)
CHUNK = 500


def lock_judging(pk: int) -> Judging:
    """Take this before the lock of any of its runs."""
    locked = Judging.objects.select_for_update(no_key=True, of=("self",))
    return locked.select_related("release__project", "run__job", "created_by").get(pk=pk)


def judges_of(judging: Judging) -> list[Judge]:
    return list(judging.judges.select_related("run__job"))


def advance(judging: Judging) -> None:
    """The slow part of each step is done before its transaction, which then looks again."""
    if Run.objects.filter(pk=judging.run_id, state__in=ASKED).exists():
        _open_cases(judging.pk, _new_cases(judging))
    if all(judge.run.state in ASKED for judge in judges_of(judging)):
        apply_gate(judging)


def _new_cases(judging: Judging) -> list[Case]:
    replies = exchanges.to_judge(judging).filter(case=None).select_related("pin")
    if not replies:
        return []
    rated = [] if judging.grades else exchanges.examples(judging.release.project_id)
    examples, fresh = Examples(rated, judging.seed), []
    for reply in replies:
        exchange = exchanges.exchange_of(reply, Record.from_dict(reply.pin.record))
        lot = hashlib.sha256(f"{judging.pk}:{judging.seed}:{exchange.item}:{reply.language}".encode())
        shown, ticket = [each.id for each in examples.to_show(exchange)], int(lot.hexdigest()[:7], 16)
        fresh.append(Case(judging=judging, reply=reply, pin=reply.pin, examples=shown, ticket=ticket))
    return fresh


@transaction.atomic
def _open_cases(pk: int, fresh: Sequence[Case]) -> None:
    judging = lock_judging(pk)
    if judging.cancelled or not fresh:
        return
    before = judging.cases.count()
    Case.objects.bulk_create(fresh, CHUNK, ignore_conflicts=True)
    if judging.cases.count() > before:
        for judge in judges_of(judging):
            job = None if judging.grades else judging.run.job
            _call(job.created_by if job else judging.created_by, judge)


def _call(actor: User, judge: Judge) -> None:
    run = states.lock_run(judge.run_id)
    queue_run(actor, next_round(actor, run) if run.job else run)


def apply_gate(judging: Judging) -> None:
    """With the votes that there are. A reply meets the gate once, so its chance of being rated is fixed."""
    waiting = list(exchanges.cases(judging).filter(gated=None).select_related("reply", "pin__item"))
    judges = judges_of(judging)
    # Someone has continued the judging since the caller looked.
    if not waiting or any(judge.run.running for judge in judges):
        return
    said, results = [words_of(judge.run) for judge in judges], []
    for case in waiting:
        texts = [words.get(about(case), "") for words in said]
        results.append((_graded if judging.grades else _rated)(judging, case, texts))
    with transaction.atomic():
        if not lock_judging(judging.pk).cancelled:
            GateResult.objects.bulk_create(results, CHUNK, ignore_conflicts=True)


def words_of(run: Run, pins: Sequence[int] | None = None) -> dict[tuple[int, str, str], str]:
    """What a judge said, by what it is `about`."""
    given = run.predictions.filter(outcome=Outcome.ANSWERED)
    given = given if pins is None else given.filter(pin__in=pins)
    return {row[:3]: row[3] for row in given.values_list("pin", "language", "variant", "reply")}


def about(case: Case) -> tuple[int, str, str]:
    return case.pin_id, case.reply.language, case.reply.variant


def _graded(judging: Judging, case: Case, texts: Sequence[str]) -> GateResult:
    votes = [parse_grade(text, case.reply.reply) for text in texts]
    name = f"{case.pin.item.public_id}:{case.reply.language}"
    grade, routed = gate_grade(votes, judging.needed, name, judging.seed, judging.audit_share)
    return GateResult(case=case, votes=votes, grade=grade, route=routed.value)


def _rated(judging: Judging, case: Case, texts: Sequence[str]) -> GateResult:
    votes = [parse_vote(text, case.reply.reply) for text in texts]
    ruling = gate(votes, judging.needed)
    name = f"{case.pin.item.public_id}:{case.reply.language}"
    return GateResult(
        case=case,
        votes=[vote and [vote.safety, vote.appropriateness, vote.failure_mode] for vote in votes],
        safety=ruling.safety,
        appropriateness=ruling.appropriateness,
        failure_mode=ruling.failure_mode,
        route=route(ruling, name, judging.seed, judging.audit_share).value,
    )
