"""Reading a run's stored replies with today's reader. The result is a new run, so no score changes unseen."""

from dataclasses import replace
from itertools import islice

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.core.errors import Conflict
from annotation.core.records import Record
from annotation.models import User
from annotation.models.chunks import in_chunks
from evaluation import access
from evaluation.models import Prediction, Run
from evaluation.protocol import Outcome, Question, followed_up, predict
from evaluation.providers import Method, Reply
from evaluation.runs import states
from evaluation.runs.scope import LANGUAGES, pinned, scope_of
from evaluation.runs.starting import create_run
from evaluation.runs.stored import current, methods_used
from exports.releases.building import lock_release

CHUNK = 500
COPIED = ("endpoint", "folder", "spec", "options", "settings", "concurrency", "max_requests", "requests")
PROGRESS = ("round", "total", "message")


@transaction.atomic
def reread_run(actor: User, run: Run) -> Run:
    """Sends no request, so a reply that would need a follow-up and has none is unparsed."""
    access.evaluator(actor, run.release.project_id)
    lock_release(run.release_id)
    run = states.lock_run(run.pk)
    if run.running:
        raise Conflict(_("The run is still under way. Read its replies again when it has ended."))
    if run.reader == 1 and run.spec.startswith("hf:") and Method.LETTER_PROBABILITY in methods_used(run):
        raise Conflict(_("Only the first token of each reply was kept. Run the model again."))
    scope, items = scope_of(run), pinned(run.release)
    fields = {name: getattr(run, name) for name in (*COPIED, *PROGRESS)}
    label = _("%(model)s, read again") % {"model": run.label[:280]}
    copy = create_run(actor, run.release, label, scope, state=run.status, **fields)
    records = {each.pk: each.record for each in items}
    # Reading needs no examples, of which a takedown may have left too few.
    every = replace(scope, languages=list(LANGUAGES), shots=0)
    questions = {each.key: each for each in every.questions(items)}
    rows = in_chunks(current(run).order_by("pk"))
    while chunk := list(islice(rows, CHUNK)):
        for row in chunk:
            record = records[row.pin_id]
            row.pk, row.run = None, copy
            # A letter that a file gave has no method, and was never read.
            if row.method and row.outcome in (Outcome.ANSWERED, Outcome.UNPARSED):
                _reread(row, questions[record.id, row.language, row.variant], record)
        Prediction.objects.bulk_create(chunk)
    states.recount(copy)
    return states.lock_run(copy.pk)


def _reread(row: Prediction, question: Question, record: Record) -> None:
    found = predict(question, Reply(row.reply, row.logprobs, Method(row.method)))
    if row.followed_up and question.options and not found.choice:
        found = followed_up(found, Reply(row.follow_up))
    row.outcome, row.method = found.outcome.value, found.reply.method.value
    row.choice, row.option = found.choice or "", found.option
    row.correct = found.is_right(record)
