"""Drawing and closing a sample for raters."""

from collections import defaultdict

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import CharField, Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Cast, Coalesce
from django.utils.translation import gettext as _

from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.models import User, Verb
from annotation.models.base import fill
from annotation.projects.configuration import require_key
from evaluation import access
from evaluation.baseline.answers import rated
from evaluation.models import Baseline, BaselineItem
from evaluation.runs.scope import Pinned, modality_of, pinned
from exports.models import Release
from exports.releases.building import lock_release
from review.statistics.draws import draw


def baselines(release: Release) -> QuerySet[Baseline]:
    """Each with the questions that no takedown has removed, and the answers that those have and want."""
    own = rated(release).filter(subject=Cast(OuterRef("pk"), CharField())).order_by().values("subject")
    answered = Coalesce(Subquery(own.annotate(n=Count("pk")).values("n")), 0)
    counted = release.baselines.annotate(questions=Count("items", filter=Q(items__pin__taken_down=False)))
    return counted.annotate(answered=answered, wanted=F("questions") * F("raters")).order_by("-pk")


@transaction.atomic
def draw_baseline(actor: User, release: Release, **choices: int) -> Baseline:
    """`choices` are size, raters and seed. Asking again for the open sample returns it."""
    require_key(access.evaluator(actor, release.project_id).project)
    lock_release(release.pk)
    baseline = Baseline(release=release, created_by=actor)
    fill(baseline, dict(choices))
    if running := release.baselines.filter(closed=False).first():
        if (running.size, running.raters, running.seed) == (baseline.size, baseline.raters, baseline.seed):
            return running
        raise Conflict(_("This release has an open sample. Close it before you draw another."))
    items = {each.record.id: each for each in pinned(release)}
    if baseline.size > len(items):
        raise ValidationError({"size": _("The release has only %(n)d questions.") % {"n": len(items)}})
    baseline.save()
    order = draw(_strata(list(items.values()), baseline.size), baseline.size, str(baseline.seed)).order
    BaselineItem.objects.bulk_create(BaselineItem(baseline=baseline, pin_id=items[id].pk) for id in order)
    record_event(actor, release.project, Verb.BASELINE_DRAWN, baseline=baseline.pk, size=baseline.size)
    return baseline


def _strata(items: list[Pinned], size: int) -> dict[str, list[str]]:
    """By modality and type, in proportion, so that the plain mean needs no weights."""
    strata = defaultdict(list)
    for _pk, _position, record in items:
        strata[f"{modality_of(record)} {record.tags.get('question_type', '')}"].append(record.id)
    # Every stratum gets a question, which would overweight one that is due less than that.
    fair = all(len(ids) * size >= len(items) for ids in strata.values())
    return strata if fair else {"all": [each.record.id for each in items]}


@transaction.atomic
def close_baseline(actor: User, baseline: Baseline) -> None:
    """Its answers so far still count."""
    access.evaluator(actor, baseline.release.project_id)
    if Baseline.objects.filter(pk=baseline.pk, closed=False).update(closed=True):
        record_event(actor, baseline.release.project, Verb.BASELINE_CLOSED, baseline=baseline.pk)
