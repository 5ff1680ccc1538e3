"""Mixing gold into a validator's queue.

Each validator gets a copy of their own: a real item with its own id, which their verdict really settles.
So nothing has to be feigned afterwards, and two validators cannot find gold by comparing ids.
"""

import functools

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from annotation import access
from annotation.families.knowing import family_of, in_families
from annotation.items.changes import changed_record
from annotation.items.records import rendition_fields, revision_record, store_text
from annotation.models import Draft, Item, Phase, Rendition, Revision, Role, State
from annotation.projects.terms import Vocabulary
from review.models import Claim, Gold
from review.quality.secret_seeds import secret_seed
from review.statistics import in_share


def due_among(member: access.Member, waiting: int) -> int:
    """How many gold items come before the last of `waiting` real ones.

    The lot is cast for each of a person's turns, so their queue's count falls by one whatever they get.
    """
    # Analysts and admins can look gold up, so it would not test them.
    if not (member.project.gold_percent and waiting) or member.browses_all:
        return 0
    seed, share = secret_seed(f"gold {member.user.pk}"), member.project.gold_percent / 100
    turn = Claim.objects.filter(user=member.user, project=member.project, stage="validation").count()
    due, stock = 0, functools.cache(lambda: _unseen(member).count())
    while waiting:
        if in_share(seed, str(turn), share):
            if due == stock():
                break
            due += 1
        else:
            waiting -= 1
        turn += 1
    return due


def copy_for(member: access.Member) -> Item | None:
    gold = (
        _unseen(member).select_related("item__locale", "item__revision", "item__draft").order_by("?").first()
    )
    if not gold or not gold.item.revision:
        return None
    original, model = gold.item, gold.item.revision
    record = changed_record(revision_record(original, model), gold.planted, Vocabulary(original.project_id))
    copy = Item.objects.create(
        copy_of=original,
        phase=Phase.GOLD,
        state=State.IN_REVIEW,
        round=1,
        state_since=model.created_at,
        **_same(
            original,
            "project format locale author source has_image tags translates external_id version created_at",
        ),
    )
    draft = Draft(
        item=copy, **_same(original.draft, "evidence evidence_occurrence dismissals findings saved_at")
    )
    store_text(draft, record)
    draft.save()
    copy.revision = Revision.objects.create(
        item=copy,
        number=1,
        answer_index=record.answer_index,
        **_same(model, "source tags evidence evidence_occurrence findings guideline created_by created_at"),
    )
    Rendition.objects.bulk_create(
        Rendition(revision=copy.revision, writer_id=original.author_id, **rendition_fields(side))
        for side in record.sides()
    )
    copy.save(update_fields=["revision"])
    return copy


def _same(row: Item | Draft | Revision, names: str) -> dict[str, object]:
    columns = (row._meta.get_field(name).attname for name in names.split())  # type: ignore[union-attr]
    return {column: getattr(row, column) for column in columns}


def _unseen(member: access.Member) -> QuerySet[Gold]:
    met = Claim.objects.filter(user=member.user, revision__item__phase=Phase.GOLD)
    families = met.values_list(Coalesce(family_of("revision__item__copy_of"), family_of("revision__item")))
    gold = Item.objects.filter(Q(phase=Phase.GOLD) | Q(original__phase=Phase.GOLD), project=member.project)
    known = gold.filter(access.known_to(member.user)).values_list(family_of())
    offered = Gold.objects.filter(
        item__locale__in=member.locale_ids(Role.VALIDATOR),
        item__state=State.APPROVED,
        item__phase=Phase.GOLD,
        retired=False,
    )
    return offered.exclude(in_families(known, "item") | in_families(families, "item"))
