"""The rules for cancelling, continuing and pausing a judging."""

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.models import User, Verb
from evaluation.access import evaluator
from evaluation.judging import steps
from evaluation.judging.models import Judging
from evaluation.judging.progress import JudgingProgress, current_progress
from evaluation.runs.starting import cancel_run, resume_run


def _lock(actor: User, judging: Judging) -> JudgingProgress:
    evaluator(actor, judging.release.project_id)
    return current_progress(steps.lock_judging(judging.pk).pk)


def _record(actor: User, judging: Judging, verb: Verb, **fields: bool) -> None:
    Judging.objects.filter(pk=judging.pk).update(**fields)
    record_event(actor, judging.release.project, verb, judging=judging.pk, model=judging.run.label)


@transaction.atomic
def cancel_judging(actor: User, judging: Judging) -> None:
    """No model is asked anything more. Answers that are under way are still stored."""
    now = _lock(actor, judging)
    if now.busy and not now.judging.cancelled:
        _record(actor, judging, Verb.JUDGING_CANCELLED, cancelled=True)
        for _name, run in now.runs:
            if run.job:
                cancel_run(actor, run)


def resume_judging(actor: User, judging: Judging, max_requests: int | None = None) -> None:
    """Goes on where it stopped, or asks the model again where it gave an error.

    `max_requests` replaces the cap of the runs that are continued.
    """
    with transaction.atomic():
        now = _lock(actor, judging)
        if now.busy and now.judging.cancelled:
            raise Conflict(_("It is still storing its last replies. Try again in a moment."))
        if not now.can_resume:
            return
        _record(actor, judging, Verb.JUDGING_RESUMED, cancelled=False)
        model = now.judging.run
        between_steps = now.gated < max(model.done, now.replies)
        for run in now.stalled or ([model] if model.errors and not between_steps else []):
            resume_run(actor, run, max_requests)
    steps.advance(current_progress(judging.pk).judging)


def settle_judging(actor: User, judging: Judging) -> None:
    """Applies the gate without waiting for a judge that has stopped, whose missing votes are not cast."""
    with transaction.atomic():
        if not _lock(actor, judging).can_settle:
            raise Conflict(_("No reply waits for a judge that has stopped."))
        _record(actor, judging, Verb.JUDGING_SETTLED, cancelled=False)
    steps.apply_gate(judging)


@transaction.atomic
def pause_rating(actor: User, judging: Judging, paused: bool) -> None:
    """Validators are paid for each rating, so a trial's replies can be kept from them."""
    if _lock(actor, judging).judging.paused != paused:
        _record(actor, judging, Verb.RATING_PAUSED if paused else Verb.RATING_RESUMED, paused=paused)
