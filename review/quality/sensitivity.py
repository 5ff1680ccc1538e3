"""Which items need a sensitivity review, and asking for one."""

from collections import defaultdict

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.db.models.lookups import In
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.defects import Defect
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.filters import tag_value
from annotation.items.states import lock_item
from annotation.models import Axis, Item, Project, Term, User, Verb
from annotation.projects.terms import Vocabulary
from review.models import Clearance, Flag, Gold


def uncleared(items: QuerySet[Item], project: Project | None = None) -> QuerySet[Item]:
    """Those that must stay out of a release. An edit, or a new flag, needs a new clearance."""
    flags = Flag.objects.filter(item=OuterRef("revision__item")).values("item").annotate(n=Count("pk"))
    cleared = Clearance.objects.filter(
        revision=OuterRef("revision"), flags__gte=Coalesce(Subquery(flags.values("n")), 0)
    )
    return items.filter(Q(pk__in=Flag.objects.values("item")) | _carries_a_term(project), ~Exists(cleared))


def sensitive_terms(item: Item) -> list[str]:
    vocabulary = Vocabulary(item.project_id)
    return [
        f"{axis.label}: {vocabulary.label(code, item.tags[code])}"
        for code, axis in vocabulary.axes.items()
        if code in item.tags
        and (axis.sensitive or getattr(vocabulary.find(code, item.tags[code]), "sensitive", False))
    ]


@transaction.atomic
def flag_item(actor: User, item: Item, reason: str) -> Item:
    """Anyone who may read an item may flag it."""
    access.item(actor, item.public_id)
    reason = clean_text("reason", reason, MAX_NOTE)
    if not reason.strip():
        raise ValidationError({"reason": _("Say what worries you, so that the analyst knows where to look.")})
    item = lock_item(item.pk)
    repeated = Item.objects.filter(pk=_original_id(item), flags__raised_by=actor, flags__note=reason)
    if not uncleared(repeated, item.project).exists():
        Flag.objects.create(item_id=_original_id(item), raised_by=actor, note=reason)
        record_event(actor, item, Verb.FLAGGED, note=reason)
    return item


def flag_by_verdict(actor: User, item: Item, note: str) -> None:
    """For a verdict of "not respectful". Where that defect was planted, it is only the right answer."""
    if not (
        item.copy_of_id and Gold.objects.filter(item=item.copy_of_id, defect=Defect.INSENSITIVE).exists()
    ):
        Flag.objects.create(item_id=_original_id(item), raised_by=actor, note=note)


def _original_id(item: Item) -> int:
    """A flag on one validator's copy of a gold item is about the item that the next one will get."""
    return item.copy_of_id or item.pk


def _carries_a_term(project: Project | None) -> Q:
    axes = Axis.objects.filter(project=project) if project else Axis.objects.all()
    carries = Q(pk__in=[])
    for project_id, axis in axes.filter(sensitive=True).values_list("project", "code"):
        carries |= Q(project=project_id, tags__has_key=axis)
    codes = defaultdict(list)
    terms = Term.objects.filter(axis__in=axes, sensitive=True)
    for project_id, axis, code in terms.values_list("axis__project", "axis__code", "code"):
        codes[project_id, axis].append(code)
    for (project_id, axis), listed in codes.items():
        carries |= Q(In(tag_value(axis), listed), project=project_id)
    return carries
