"""A prompt is a copy of its question, so a takedown reaches it too."""

from django.db.models import QuerySet

from annotation.models.base import redact
from evaluation.models import Prediction, Run
from exports.models import DEV, Release


def quotes_taken_down(run: Run) -> bool:
    """Whether any of its prompts may have, as an example, a question that was taken down."""
    return bool(run.scope.get("shots")) and run.release.items.filter(split=DEV, taken_down=True).exists()


def erase_predictions(releases: QuerySet[Release], **kwargs: object) -> None:
    # Every command imports this module at start-up, and few need the protocol.
    from evaluation.runs import states

    for pk in Run.objects.filter(release__in=releases).order_by("pk").values_list("pk", flat=True):
        # Under the lock, a worker stores its replies either before this, or knowing of the takedown.
        run = states.lock_run(pk)
        redact(
            Prediction.objects.filter(run=run, pin__taken_down=True),
            prompt="",
            reply="",
            follow_up="",
            error="",
        )
        if quotes_taken_down(run):
            redact(Prediction.objects.filter(run=run), prompt="")
        states.recount(run)
        lost = run.asked - states.lock_run(pk).asked
        Run.objects.filter(pk=pk).update(total=max(0, run.total - max(0, lost)))
