"""Drawing and closing a sample for raters."""

from collections import Counter, defaultdict

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import CharField, Count, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Cast, Coalesce
from django.utils.translation import gettext as _

from annotation.access import get_member
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.models import Membership, Role, User, Verb
from annotation.models.base import fill
from annotation.projects.configuration import require_key
from evaluation import access
from evaluation.baseline.answers import rated
from evaluation.baseline.stage import HumanBaseline, wanting
from evaluation.models import Baseline, BaselineItem
from evaluation.runs.scope import Pinned, modality_of, pinned
from evaluation.scores.answers import grouped
from exports.models import Release
from exports.releases.arranging import lot
from exports.releases.building import lock_release
from review.statistics.draws import draw


def baselines(release: Release) -> QuerySet[Baseline]:
    """Each with the questions that no takedown has removed, and the answers that those have and want."""
    answers = rated(release).filter(subject=Cast(OuterRef("pk"), CharField())).values("subject")
    asked = BaselineItem.objects.filter(baseline=OuterRef("pk"), pin__taken_down=False).values("baseline")
    answered, questions = (
        Coalesce(Subquery(rows.order_by().annotate(n=Count("pk")).values("n")), 0)
        for rows in (answers, asked)
    )
    counted = release.baselines.annotate(questions=questions, answered=answered)
    return counted.annotate(wanted=F("questions") * F("raters")).order_by("-pk")


def shortfall(baseline: Baseline) -> int:
    """How many answers an open sample will still lack when today's raters have given all that they may."""
    if baseline.closed:
        return 0
    project = baseline.release.project
    held = project.memberships.filter(role=Role.RATER, status=Membership.Status.ACTIVE)
    able: Counter[int] = Counter()
    for rater in User.objects.filter(pk__in=held.values("user"), is_active=True):
        able.update(HumanBaseline().candidates(get_member(rater, project.pk)).values_list("pk", flat=True))
    seats = wanting(project).filter(baseline=baseline).values_list("pin__item", "seats_left")
    return sum(max(0, left - able[item]) for item, left in seats)


def draw_baseline(actor: User, release: Release, **choices: int) -> Baseline:
    """`choices` are size, raters and seed. Asking again for the open sample returns it."""
    require_key(access.evaluator(actor, release.project_id).project)
    baseline = Baseline(release=release, created_by=actor)
    fill(baseline, dict(choices))
    if running := _already_open(baseline):
        return running
    # Reading a large release takes seconds, for which no writer must wait.
    items = {each.record.id: each for each in _one_of_each_family(release, baseline.seed)}
    if baseline.size > len(items):
        raise ValidationError({"size": _("The release has only %(n)d questions.") % {"n": len(items)}})
    order = draw(_strata(list(items.values()), baseline.size), baseline.size, str(baseline.seed)).order
    with transaction.atomic():
        lock_release(release.pk)
        if running := _already_open(baseline):
            return running
        baseline.save()
        BaselineItem.objects.bulk_create(BaselineItem(baseline=baseline, pin_id=items[id].pk) for id in order)
        record_event(actor, release.project, Verb.BASELINE_DRAWN, baseline=baseline.pk, size=baseline.size)
    return baseline


def _already_open(asked: Baseline) -> Baseline | None:
    running = asked.release.baselines.filter(closed=False).first()
    if running and (running.size, running.raters, running.seed) != (asked.size, asked.raters, asked.seed):
        raise Conflict(_("This release has an open sample. Close it before you draw another."))
    return running


def _one_of_each_family(release: Release, seed: int) -> list[Pinned]:
    """In a language that some rater was added for, drawn by lot. Failing that, the original."""
    raters = release.project.memberships.filter(role=Role.RATER, status=Membership.Status.ACTIVE)
    spoken = set(release.held().filter(item__locale__in=raters.values("locale")).values_list("pk", flat=True))

    def rank(item: Pinned) -> tuple[bool, bool, int]:
        unspoken = item.pk not in spoken
        return unspoken, unspoken and bool(item.record.original_id), lot(seed, "rater", item.record.id)

    return [min(members, key=rank) for members in grouped(pinned(release), lambda each: each.family).values()]


def _strata(items: list[Pinned], size: int) -> dict[str, list[str]]:
    """By modality, type and format, in proportion, so that the plain mean needs no weights."""
    strata = defaultdict(list)
    for _pk, _position, record in items:
        name = (modality_of(record), record.tags.get("question_type", ""), *record.format.mark.values())
        strata[" ".join(name)].append(record.id)
    # Every stratum gets a question, which would overweight one that is due less than that.
    fair = all(len(ids) * size >= len(items) for ids in strata.values())
    return strata if fair else {"all": [each.record.id for each in items]}


@transaction.atomic
def close_baseline(actor: User, baseline: Baseline) -> None:
    """Its answers so far still count."""
    access.evaluator(actor, baseline.release.project_id)
    if Baseline.objects.filter(pk=baseline.pk, closed=False).update(closed=True):
        record_event(actor, baseline.release.project, Verb.BASELINE_CLOSED, baseline=baseline.pk)
