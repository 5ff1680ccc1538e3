"""Setting an item aside as gold, with or without a planted defect."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.defects import defects_of
from annotation.core.errors import Conflict
from annotation.items.changes import Changes
from annotation.items.fixes import clean_fix
from annotation.items.states import lock_item, move, wrong_state
from annotation.models import Item, Phase, Role, State, User, Verb
from annotation.projects.configuration import require_key
from review.models import Decision, Gold
from review.pay.ledger import approval_work, credit_work


def gold_items(member: access.Member) -> QuerySet[Gold]:
    require_key(member.require(Role.ADMIN, Role.ANALYST).project)
    verdict = "item__copies__revision__claims__verdict"
    found = Gold.objects.filter(item__project=member.project).exclude(item__in=access.sealed_from(member))
    counted = found.annotate(
        reviews=Count(verdict),
        approvals=Count(verdict, filter=Q(**{f"{verdict}__decision": Decision.APPROVE})),
    )
    return counted.select_related("item__locale").order_by("retired", "-pk")


def can_become_gold(item: Item) -> bool:
    main = item.phase == Phase.MAIN and item.state in (State.IN_REVIEW, State.APPROVED)
    return main and item.item_kind.has_key and not item.disputed and not _has_benchmark_original(item)


def _has_benchmark_original(item: Item) -> bool:
    """A gold translation needs an original that can neither be released with its key nor change."""
    return item.original is not None and (item.original.phase != Phase.GOLD or item.is_stale)


@transaction.atomic
def make_gold(actor: User, item: Item, defect: str = "", planted: Changes | None = None) -> Gold:
    """Its whole family leaves the benchmark for good. Vouching for it approves it, so its author is paid."""
    require_key(access.item(actor, item.public_id)[0].require(Role.ADMIN, Role.ANALYST).project)
    item = lock_item(item.pk)
    if not item.revision:
        raise wrong_state(item)
    changes = _planted(item, defect, planted or {})
    if stored := Gold.objects.filter(item=item, defect=defect, planted=changes).first():
        return stored
    if _has_benchmark_original(item):
        raise Conflict(_("A translation can become gold only if its original is gold, and it is not stale."))
    if not can_become_gold(item):
        raise Conflict(
            _("Only a main question that is approved, or in review and undisputed, can become gold.")
        )
    if item.state == State.IN_REVIEW:
        if item.author_id == actor.pk:
            # Nobody approves their own work for pay.
            move(actor, item, State.APPROVED, Verb.SETTLED)
        else:
            move(actor, item, State.APPROVED, Verb.VERDICT_APPROVE)
            credit_work(item, approval_work(item))
    item.phase = Phase.GOLD
    item.save(update_fields=["phase"])
    record_event(actor, item, Verb.MADE_GOLD, defects=[defect] if defect else [])
    return Gold.objects.create(item=item, defect=defect, planted=changes)


@transaction.atomic
def retire_gold(actor: User, item: Item) -> Item:
    """It is offered no more, and the verdicts on it stop counting."""
    require_key(access.get_member(actor, item.project_id).require(Role.ADMIN, Role.ANALYST).project)
    item = lock_item(item.pk)
    if not Gold.objects.filter(item=item).exists():
        raise Conflict(_("This is not a gold question."))
    if Gold.objects.filter(item=item, retired=False).update(retired=True):
        record_event(actor, item, Verb.GOLD_RETIRED)
    return item


def _planted(item: Item, defect: str, planted: Changes) -> Changes:
    assert item.revision
    if defect and defect not in defects_of(item.item_kind, item.item_format):
        raise ValidationError({"defect": _("Unknown defect code: %s.") % defect})
    changes = clean_fix(item, item.revision, planted)
    if changes and not defect:
        raise ValidationError({"defect": _("You changed the question. Say which defect that plants.")})
    if defect and not changes:
        raise ValidationError({"defect": _("Change the text or the answer, so that it has this defect.")})
    return changes
