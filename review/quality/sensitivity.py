"""Which items need a sensitivity review, and asking for one."""

from collections import defaultdict

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Exists, Func, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact, In, IsNull
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.defects import Defect
from annotation.families.knowing import family_of, in_families
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.filters import tag_in, tag_value
from annotation.items.lineage import in_outer_lineage
from annotation.items.states import lock_item
from annotation.models import Axis, Item, Project, Revision, State, Term, User, Verb
from annotation.projects.terms import Vocabulary
from review.models import Clearance, Flag, Gold


def uncleared(items: QuerySet[Item], project: Project | None = None) -> QuerySet[Item]:
    """Those that must stay out of a release. An edit, a new flag or a new term needs a new clearance.

    A term that an item was sent with needs one too, even if an amendment has taken it off.
    """
    flags = Flag.objects.filter(item=OuterRef("revision__item")).values("item").annotate(n=Count("pk"))
    cleared = Clearance.objects.filter(
        in_outer_lineage(), flags__gte=Coalesce(Subquery(flags.values("n")), 0)
    )
    flagged = Q(pk__in=Flag.objects.values("item"))
    waits = flagged & Q(~Exists(cleared))
    # It needs no join, and rules most items out.
    may_wait = flagged | Q(revision__in=Revision.objects.filter(amends__gt=0))
    for number, (project_id, axis, codes) in enumerate(_sensitive(project)):
        items = items.alias(**{(name := f"sensitive_{number}"): tag_value(axis)})
        may_wait |= _among(tag_value(axis), codes)
        same_term = Exact(tag_in("revision__tags", axis), OuterRef(name))
        seen = cleared.filter(Q(revision=OuterRef("revision")) | Q(same_term))
        waits |= Q(_among(tag_value(axis), codes), ~Exists(seen), project=project_id)
        waits |= Q(
            _among(tag_in("revision__amends__tags", axis), codes), ~Exists(cleared), project=project_id
        )
    return items.filter(may_wait, waits)


def in_flagged_family(project: Project) -> Q:
    """A flag on one language is about them all, until it is cleared or that language is given up."""
    flagged = project.items.filter(pk__in=Flag.objects.values("item"))
    standing = uncleared(flagged.exclude(state__in=[State.REJECTED, State.WITHDRAWN]), project)
    return in_families(standing.values_list(family_of()))


def sensitive_terms(item: Item) -> list[str]:
    vocabulary = Vocabulary(item.project_id)
    sent = item.revision.amends.tags if item.revision and item.revision.amends else {}
    return [
        f"{axis.worded()}: {vocabulary.label(code, term)}"
        for code, axis in vocabulary.axes.items()
        for term in dict.fromkeys(tags[code] for tags in (item.tags, sent) if code in tags)
        if axis.sensitive or getattr(vocabulary.find(code, term), "sensitive", False)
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


def _sensitive(project: Project | None) -> list[tuple[int, str, list[str] | None]]:
    """Each project and axis with its sensitive codes, or None where the whole axis is sensitive."""
    axes = Axis.objects.filter(project=project) if project else Axis.objects.all()
    codes = defaultdict(list)
    terms = Term.objects.filter(axis__in=axes, sensitive=True)
    for project_id, axis, code in terms.values_list("axis__project", "axis__code", "code"):
        codes[project_id, axis].append(code)
    whole = dict.fromkeys(axes.filter(sensitive=True).values_list("project", "code"))
    return [(*key, listed) for key, listed in {**codes, **whole}.items()]


def _among(tag: Func, codes: list[str] | None) -> Q:
    return Q(IsNull(tag, False) if codes is None else In(tag, codes))
