"""Sending the batch of a failed spot check back to validation: a job that takes a few hundred at a time."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.families.knowing import family_of, in_families
from annotation.items.lineage import lineages
from annotation.items.states import review_all_again
from annotation.jobs.many_items import CHUNK, finish_if_quick, in_turns
from annotation.jobs.queue import enqueue
from annotation.jobs.running import Attempt
from annotation.models import Event, Item, Phase, Revision, State, User, Verb
from review.models import Sample, SampleEnding
from review.quality import batches
from review.quality.samples import lock_sample

JOB = "send_back"


def send_back(actor: User, sample: Sample, *, wait: bool = True) -> Sample:
    """Each item of the batch that is still approved as drawn, or as amended, goes to validation again.

    Without `wait`, a large batch is left to a worker.
    """
    with transaction.atomic():
        result = lock_sample(actor, sample)
        if result.ending and result.ending.kind == SampleEnding.Kind.SENT_BACK:
            return result.sample
        if not result.can_send_back:
            raise Conflict(_("Only a finished spot check that failed can send its batch back."))
        job = enqueue(actor, sample.project, JOB, sample=sample.pk)
    finish_if_quick(job, sample.population_size, wait=wait)
    return Sample.objects.defer("population").get(pk=sample.pk)


def run_sending_back(attempt: Attempt) -> dict[str, Any]:
    """Each item's event names the sample, so no item is sent back twice, or counted twice."""
    actor, sample = attempt.job.created_by, Sample.objects.get(pk=attempt.job.params["sample"])
    note = _("Its batch failed spot check %(id)d.") % {"id": sample.pk}
    sent_back = Event.objects.filter(verb=Verb.REOPENED, data__failed_sample=sample.pk)
    revisions = sorted(pk for stratum in sample.population.values() for pk in stratum)
    for chunk, done in in_turns(revisions, CHUNK):
        with transaction.atomic():
            items = _as_drawn(sample, chunk).exclude(Exists(sent_back.filter(item=OuterRef("pk"))))
            locked = items.select_for_update(no_key=True, of=("self",)).order_by("pk")
            ids = list(locked.values_list("pk", flat=True))
            review_all_again(actor, sample.project_id, ids, note, failed_sample=sample.pk)
            attempt.write(done=done, total=len(revisions))
    count = sent_back.filter(project=sample.project_id).count()
    with transaction.atomic():
        if not lock_sample(actor, sample).ending:
            SampleEnding.objects.create(sample=sample, kind=SampleEnding.Kind.SENT_BACK, reopened=count)
            record_event(actor, sample.project, Verb.BATCH_SENT_BACK, sample=sample.pk, items=count)
    return {"reopened": count}


def _as_drawn(sample: Sample, revision_ids: list[int]) -> QuerySet[Item]:
    """The one language that stood for a family stood for all that were in the batch."""
    families = Revision.objects.filter(pk__in=revision_ids).values_list(family_of("item"))
    # Listed first, so that neither database reads the whole project for each chunk.
    members = list(Item.objects.filter(in_families(families)).values_list("pk", flat=True))
    stood_for = batches.batch(sample.project, sample.limits).filter(
        pk=OuterRef("pk"), state_since__lt=sample.created_at
    )
    drawn = Q(revision__in=lineages(revision_ids)) | Q(Exists(stood_for))
    return Item.objects.filter(drawn, pk__in=members, state=State.APPROVED, phase=Phase.MAIN)
