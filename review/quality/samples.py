"""Planning and drawing a spot check, and what can be done with it afterwards."""

import hashlib
import json
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet, Value
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.families.queries import IN_STEP
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.models import Item, Phase, Project, Revision, Role, User, Verb
from annotation.models.items import Seal
from annotation.projects.configuration import lock_project
from review import statistics
from review.models import Sample, SampleEnding, SampleItem
from review.quality import batches
from review.quality.results import SPOT_CHECK, Result, result_of, results, spot_checks
from review.stages.spot_check import beyond_every_analyst
from review.statistics.arguments import require_max_rate

ROLES = (Role.ANALYST, Role.ADMIN)
CHUNK = 5000


@dataclass(frozen=True)
class Design:
    """A size, a goal, or both. `limits` names each facet's value by its code or username."""

    size: int | None = None
    max_rate: float | None = None
    confidence: float = 0.95
    limits: Mapping[str, str] = field(default_factory=dict)
    stratify_by: str = ""
    allocation: statistics.Allocation = "proportional"
    # Leave out of the batch what every analyst wrote, validated or adjudicated.
    only_checkable: bool = False

    @property
    def digest(self) -> str:
        stated = asdict(self) | {"limits": {facet: code for facet, code in self.limits.items() if code}}
        return hashlib.sha256(json.dumps(stated, sort_keys=True).encode()).hexdigest()


def find_sample(actor: User, pk: int) -> tuple[access.Member, Sample]:
    sample = get_object_or_404(Sample.objects.defer("population"), pk=pk, purpose=SPOT_CHECK)
    return access.get_member(actor, sample.project_id).require(*ROLES), sample


def plan_sample(actor: User, project: Project, design: Design) -> Result:
    """What such a draw would ask for and allow. Nothing is stored, and no item is named."""
    access.get_member(actor, project.pk).require(*ROLES)
    sample, drawn = _draw(actor, project, design)
    result = Result(sample)
    result.drawn.update({label: len(ids) for label, ids in drawn.strata.items()})
    return result


def draw_sample(
    actor: User,
    project: Project,
    design: Design,
    among: QuerySet[Item] | None = None,
    rivals: QuerySet[Sample] | None = None,
) -> Sample:
    """While one of `rivals` is open, it is returned instead. By default, that is one's own last sample of
    this design, so a retry draws nothing.

    With `among`, those items are the batch, each language for itself, and the design's limits only name it.
    """
    access.get_member(actor, project.pk).require(*ROLES)
    if rivals is None:
        rivals = spot_checks(project).filter(created_by=actor, design_digest=design.digest)[:1]
    if earlier := open_among(rivals):
        return earlier
    # Reading a large batch takes seconds, for which no writer must wait.
    sample, drawn = _draw(actor, project, design, among)
    with transaction.atomic():
        lock_project(project)
        return open_among(rivals) or _store(sample, drawn)


def open_among(samples: QuerySet[Sample]) -> Sample | None:
    return next((result.sample for result in results(samples.all()) if result.status == "open"), None)


def _store(sample: Sample, drawn: statistics.Draw) -> Sample:
    actor, project = sample.created_by, sample.project
    sample.save()
    stratum_of = {int(pk): label for label, ids in drawn.strata.items() for pk in ids}
    for ids in _chunks([int(pk) for pk in drawn.order]):
        item_of = dict(Revision.objects.filter(pk__in=ids).values_list("pk", "item"))
        SampleItem.objects.bulk_create(
            SampleItem(sample=sample, item_id=item_of[pk], revision_id=pk, stratum=stratum_of[pk])
            for pk in ids
        )
        if project.item_kind.has_key:
            Seal.objects.bulk_create(Seal(item_id=item_of[pk], subject=str(sample.pk)) for pk in ids)
    record_event(actor, project, Verb.SAMPLE_DRAWN, sample=sample.pk, size=sample.size)
    return sample


@transaction.atomic
def abandon_sample(actor: User, sample: Sample, reason: str) -> Sample:
    """It stays on record with what it had found, and its unchecked items can be read again."""
    result = lock_sample(actor, sample)
    if result.status == "abandoned":
        return result.sample
    if result.status != "open":
        raise Conflict(_("This spot check is finished, so it cannot be abandoned."))
    reason = clean_text("reason", reason, MAX_NOTE)
    if not reason.strip():
        raise ValidationError({"reason": _("Say why it is abandoned: the reason stays on record.")})
    SampleEnding.objects.create(sample=result.sample, kind=SampleEnding.Kind.ABANDONED, note=reason)
    Seal.objects.filter(item__in=sample.drawn.values("item"), subject=str(sample.pk)).delete()
    record_event(actor, sample.project, Verb.SAMPLE_ABANDONED, sample=sample.pk, note=reason)
    return result.sample


def redraw(sample: Sample) -> list[int]:
    """The revisions that the sample's stored facts select, in the order of checking."""
    return [int(pk) for pk in _select(sample).order]


def _batch(project: Project, design: Design) -> tuple[QuerySet[Item], dict[str, str]]:
    """Its items, and its limits as they are stored."""
    facets = batches.Facets(project)
    asked = {design.stratify_by, *(facet for facet, code in design.limits.items() if code)}
    if unknown := asked - {*facets.labels, ""}:
        raise ValidationError(_("A sample cannot be limited or divided by “%s”.") % min(unknown))
    limits = {facet: facets.stored(facet, code) for facet, code in sorted(design.limits.items()) if code}
    # No release would hold the translations that this leaves out.
    return batches.batch(project, limits).filter(IN_STEP).exclude(original__phase=Phase.GOLD), limits


def _draw(
    actor: User, project: Project, design: Design, among: QuerySet[Item] | None = None
) -> tuple[Sample, statistics.Draw]:
    if design.size is None and design.max_rate is None:
        raise ValidationError({"size": _("Give a size, or a goal from which to work one out.")})
    batch, limits = _batch(project, design) if among is None else (among, dict(design.limits))
    barred = beyond_every_analyst() if design.only_checkable else Value(False)
    population, left_out = batches.population(batch, design.stratify_by, barred, by_family=among is None)
    if left_out and not population:
        raise ValidationError(_("No analyst may check any item of this batch. Ask an admin to add one."))
    if not population and among is not None:
        raise ValidationError(_("Every item that could be released has a verdict, so none is left to check."))
    if not population:
        raise ValidationError(_("No approved item fits, so there is nothing to check."))
    sample = Sample(
        project=project,
        purpose=SPOT_CHECK,
        seed=secrets.token_hex(16),
        max_rate=design.max_rate,
        confidence=design.confidence,
        limits=limits,
        stratify_by=design.stratify_by,
        allocation=design.allocation,
        strata={label: len(ids) for label, ids in population.items()},
        population=population,
        left_out=left_out,
        design_digest=design.digest,
        created_by=actor,
    )
    with _refusing("confidence"):
        statistics.upper_bound(0, 1, design.confidence)
    sample.size = design.size or 0
    if among is not None:
        sample.size = min(sample.size, sample.population_size)
    if design.max_rate is not None:
        with _refusing("max_rate"):
            require_max_rate(design.max_rate)
        if design.size is None:
            sample.size = statistics.size_for_goal(
                sample.strata, design.max_rate, design.confidence, design.allocation
            )
    with _refusing("size"):
        return sample, _select(sample)


def _select(sample: Sample) -> statistics.Draw:
    named = {label: [str(pk) for pk in ids] for label, ids in sample.population.items()}
    return statistics.draw(named, sample.size, sample.seed, sample.allocation)  # type: ignore[arg-type]


def lock_sample(actor: User, sample: Sample) -> Result:
    access.get_member(actor, sample.project_id).require(*ROLES)
    row: QuerySet[Sample] = Sample.objects.defer("population").select_for_update(no_key=True)
    return result_of(row.get(pk=sample.pk))


def _chunks(ids: list[int]) -> Iterator[list[int]]:
    return (ids[start : start + CHUNK] for start in range(0, len(ids), CHUNK))


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValidationError({name: str(error)}) from error
