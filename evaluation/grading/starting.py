"""The rules for sending typed answers to the judges."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.models import User, Verb
from evaluation import access
from evaluation.baseline import rater_variant
from evaluation.baseline.answers import PEOPLE, PEOPLES_RUN, PEOPLES_TASK
from evaluation.endpoints import named_endpoints
from evaluation.grading.overview import entries, unsettled_by_people
from evaluation.grading.scopes import Grading
from evaluation.judging import steps
from evaluation.judging.core.labels import FEWEST_JUDGES
from evaluation.judging.models import Judge, Judging
from evaluation.judging.starting import AUDIT_SHARE, endpoint_run, gate_rules, judges_needed
from evaluation.models import ModelEndpoint, Prediction, Run
from evaluation.protocol import Outcome
from evaluation.runs import states
from evaluation.runs.scope import Scope
from exports.models import Release
from exports.releases.building import lock_release


def start_grading(
    actor: User,
    release: Release,
    models: Sequence[str],
    judges: Sequence[str],
    *,
    needed: int | None = None,
    audit_share: float = AUDIT_SHARE,
    seed: int = 0,
    max_requests: int | None = None,
) -> None:
    """`models` are names on the leaderboard. With no judges, every answer goes to a validator.

    A run keeps its first judges. Naming it again sends them whatever it has answered since.
    """
    access.require_keys(access.evaluator(actor, release.project_id), release)
    panel = named_endpoints(release.project, "judges", judges)
    rules = gate_rules(judges_needed(panel, needed) if panel else FEWEST_JUDGES, audit_share, seed)
    with transaction.atomic():
        lock_release(release.pk)
        known = {each.model: each.run for each in entries(release)}
        if not known:
            raise Conflict(_("No short or long answer of this release needs a grade."))
        if not models or not set(models) <= set(known):
            raise ValidationError({"models": _("Choose among: %s.") % ", ".join(known)})
        judgings = []
        for name in dict.fromkeys(models):
            run = _copy_raters(actor, release) if name == PEOPLE else known[name]
            assert run
            earlier = Judging.objects.filter(run=run).first()
            judgings.append(earlier or _begin(actor, run, panel, rules, max_requests))
    for judging in judgings:
        steps.advance(judging)


def _begin(
    actor: User, run: Run, panel: list[ModelEndpoint], rules: dict[str, Any], cap: int | None
) -> Judging:
    release = run.release
    judging = Judging.objects.create(release=release, run=run, created_by=actor, **rules)
    for position, judge in enumerate(panel):
        name, scope = f"{judge.name} grading {run.label[:200]}", Grading(replies=run.pk, position=position)
        voting = endpoint_run(actor, release, cap, judge, name, scope)
        Judge.objects.create(judging=judging, position=position, name=judge.name, run=voting)
    record_event(actor, release.project, Verb.JUDGING_STARTED, judging=judging.pk, model=run.label, **rules)
    return judging


def _copy_raters(actor: User, release: Release) -> Run:
    """Their answers become a run's, so that the same judges grade them alike, and a takedown erases them."""
    run = release.runs.filter(PEOPLES_RUN).first() or release.runs.create(
        label=PEOPLE,
        spec=PEOPLES_TASK,
        scope=Scope().as_dict() | {"task": PEOPLES_TASK},
        state=Run.State.DONE,
        created_by=actor,
    )
    states.lock_run(run.pk)
    same = {"run": run, "round": run.round, "outcome": Outcome.ANSWERED, "correct": False}
    copies = [
        Prediction(pin_id=pin, language=language, variant=rater_variant(rater), reply=text, **same)
        for pin, language, rater, text in unsettled_by_people(release)
    ]
    Prediction.objects.bulk_create(copies, steps.CHUNK, ignore_conflicts=True)
    states.recount(run)
    return run
