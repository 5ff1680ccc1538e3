"""The one claim mechanism: take a seat, then answer blind."""

import random
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.answer_formats import Grade, Response
from annotation.core.errors import Conflict
from annotation.core.records import normal_form
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.records import revision_record, whole_revision
from annotation.models import Item, Reveal, Revision, User, Verb
from annotation.models.reuse import built_once
from annotation.projects.configuration import require_key
from review.models import Claim
from review.reviewing.queries import find_claim, live_claim_id, lock_claimed_item
from review.stages import STAGES, enter_stage
from review.stages.base import Seat, Stage, held

LIVE = Claim.Status.LIVE


def own_claim(actor: User, pk: int) -> tuple[access.Member, Claim]:
    claim = find_claim(actor, pk)
    return access.get_member(actor, claim.project_id), claim


def waiting_count(member: access.Member, stage: Stage) -> int:
    """What this person could review now, counting a question that they already hold."""
    own = Claim.objects.filter(
        held(), user=member.user, project=member.project, stage=stage.name, status=LIVE
    )
    holding = sum(
        stage.is_current(member, claim, claim.revision.item) for claim in own.select_related("revision__item")
    )
    return stage.waiting(member) + holding


@transaction.atomic
def claim_next(actor: User, project: int | str, stage_name: str = "validation") -> Claim | None:
    """The claim that this person already holds, or else a new one. `project` is an id or a slug."""
    # Without this lock, a double click takes two items.
    member = access.get_member(actor, project, lock=True)
    stage = enter_stage(member, stage_name)
    if claim := _resume(member, stage):
        return claim
    if item := stage.slip_in(member):
        return take_seat(member, stage, item)
    passed: list[int] = []
    while item := stage.lock_next(member, passed):
        if claim := take_seat(member, stage, item):
            return claim
        passed.append(item.pk)
    return None


@transaction.atomic
def answer_claim(actor: User, claim: Claim | int, answer: Response) -> Claim:
    """Store the blind answer, which from then on lets this person see the key.

    It is a position as shown, or text where the question has no options.
    """
    member, claim, item = lock_claim(actor, claim)
    require_key(member.project)
    choice, typed = (_chosen(claim, answer), "") if claim.has_options else (None, _typed(answer))
    claim.revision = whole_revision(item, claim.revision_id)
    if claim.is_answered:
        if (claim.choice, claim.typed) != (choice, typed):
            raise Conflict(_("Your answer to this question is already stored, and cannot be changed."))
        return claim
    require_live(member, claim, item)
    stage = STAGES[claim.stage]
    if stage.shows_key:
        _reveal(item.pk, actor)
    claim.choice, claim.typed = choice, typed
    if typed:
        grade = item.item_format.grade(typed, revision_record(item, claim.revision))
        claim.matched = None if grade == Grade.UNGRADED else grade == Grade.RIGHT
    claim.answered_at = timezone.now()
    claim.expires_at = claim.answered_at + _lease(member)
    # An admin can read every key in an export, which leaves no trace per item.
    claim.first_exposure = not (claim.revealed or member.is_admin)
    if not stage.decisions:
        claim.status = Claim.Status.DONE
    claim.save(
        update_fields=["choice", "typed", "matched", "answered_at", "expires_at", "first_exposure", "status"]
    )
    stage.after_answer(claim, item)
    return claim


def _chosen(claim: Claim, answer: Response) -> int:
    if isinstance(answer, str) or not 0 <= answer < len(claim.order):
        message = _("Choose a position from 0 to %(last)d.") % {"last": len(claim.order) - 1}
        raise ValidationError({"choice": message})
    return claim.order[answer]


def _typed(answer: Response) -> str:
    if not isinstance(answer, str):
        raise ValidationError({"text": _("This question has no options. Type your answer.")})
    if not (typed := normal_form(clean_text("text", answer, MAX_NOTE)).strip()):
        raise ValidationError({"text": _("Type your answer. If you do not know, give your best guess.")})
    return typed


@transaction.atomic
def skip_claim(actor: User, claim: Claim | int) -> Claim:
    """Give the seat back, unpaid. Repeating it changes nothing."""
    member, claim, item = lock_claim(actor, claim)
    stage = STAGES[claim.stage]
    if not stage.skippable:
        raise Conflict(_("This question cannot be skipped. Give the answer that seems most likely."))
    if claim.status == Claim.Status.DONE:
        raise Conflict(_("Your verdict on this is already stored, and cannot be changed."))
    if claim.status == LIVE:
        wanted = is_live(member, claim, item)
        claim.status = Claim.Status.SKIPPED
        claim.save(update_fields=["status"])
        record_event(actor, item, Verb.SKIPPED, stage=stage.name)
        if wanted:
            stage.after_skip(claim, item)
    return claim


def lock_claim(actor: User, claim: Claim | int) -> tuple[access.Member, Claim, Item]:
    """Claims change only under their item's lock, so the claim is read once that is held."""
    pk = claim if isinstance(claim, int) else claim.pk
    item = lock_claimed_item(actor, pk)
    member, claim = own_claim(actor, pk)
    claim.holder = member
    _share_loaded_rows(member, item)
    # All that a verdict asks of the revision. Its other fields load if they are read.
    # `from_db` takes them in the model's order.
    known = {"id": claim.revision_id, "item_id": item.pk, "answer_index": claim.key_index}
    claim.revision = Revision.from_db(DEFAULT_DB_ALIAS, list(known), list(known.values()))
    claim.revision.item = item
    return STAGES[claim.stage].admit(member), claim, item


def is_live(member: access.Member, claim: Claim, item: Item) -> bool:
    """Past its lease, a claim counts until someone else takes the seat. `claim` is from `find_claim`."""
    return (
        claim.status == LIVE and STAGES[claim.stage].is_current(member, claim, item) and not claim.contributed
    )


def require_live(member: access.Member, claim: Claim, item: Item) -> None:
    if not is_live(member, claim, item):
        raise Conflict(_("This is no longer held for you: time ran out, or it changed. Take the next one."))


def _share_loaded_rows(member: access.Member, item: Item) -> None:
    """The member came with the project and their locales, so the item need not ask for them again."""
    item.project = member.project
    for membership in member.memberships:
        if membership.locale and membership.locale_id == item.locale_id:
            item.locale = membership.locale


def _reveal(item_id: int, user: User) -> None:
    Reveal.objects.bulk_create([Reveal(item_id=item_id, user=user)], ignore_conflicts=True)


def _lease(member: access.Member) -> timedelta:
    return timedelta(minutes=member.project.claim_minutes)


def _resume(member: access.Member, stage: Stage) -> Claim | None:
    if not (pk := live_claim_id(member.user.pk, member.project.pk, stage.name)):
        return None
    _member, claim, item = lock_claim(member.user, pk)
    if not is_live(member, claim, item):
        Claim.objects.filter(pk=claim.pk, status=LIVE).update(status=Claim.Status.LAPSED)
        return None
    if claim.expires_at <= timezone.now():
        claim.expires_at = timezone.now() + _lease(member)
        claim.save(update_fields=["expires_at"])
    claim.revision = whole_revision(item, claim.revision_id)
    return claim


@built_once
def _claims_at(stage: str, subject: str) -> QuerySet[Claim, Any]:
    claims = Claim.objects.filter(stage=stage, subject=subject).annotate(holds=held())
    return claims.values_list("pk", "seat", "user", "holds")


def take_seat(member: access.Member, stage: Stage, item: Item) -> Claim | None:
    # The queue's query may have begun before another claim was committed, so look again under the lock.
    for seat in stage.seats(member, item):
        claims = _claims_at(stage.name, seat.subject).filter(revision__item=item.pk)
        if not any(
            holds and (number == seat.number or user == member.user.pk) for _pk, number, user, holds in claims
        ):
            if lapsed := [pk for pk, number, _user, _holds in claims if number == seat.number]:
                Claim.objects.filter(pk__in=lapsed, status=LIVE).update(status=Claim.Status.LAPSED)
            return _create(member, stage, item, seat)
    return None


def _create(member: access.Member, stage: Stage, item: Item, seat: Seat) -> Claim:
    _share_loaded_rows(member, item)
    revision = whole_revision(item, seat.revision_id)
    order = display_order(revision)
    if not (stage.blind and item.item_kind.has_key):
        _reveal(revision.item_id, member.user)
    return Claim.objects.create(
        project=member.project,
        revision=revision,
        stage=stage.name,
        subject=seat.subject,
        seat=seat.number,
        user=member.user,
        expires_at=timezone.now() + _lease(member),
        order=order,
    )


def names_positions(revision: Revision) -> bool:
    """An option such as "both A and B" means something only in the author's order."""
    return any(finding["code"] == "position-dependent" for finding in revision.findings)


def display_order(revision: Revision) -> list[int]:
    order = list(range(len(revision.texts[0].options)))
    if revision.item.item_format.shuffles and not names_positions(revision):
        random.SystemRandom().shuffle(order)
    return order
