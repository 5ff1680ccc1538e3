"""Recording a validator's rating of a reply. Rating and pay are one transaction."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.items.changes import clean_text
from annotation.items.sending import MAX_NOTE
from annotation.models import User, Verb
from evaluation.judging.core.grades import GRADE
from evaluation.judging.core.labels import AXES, FAILURE_MODES, Vote
from evaluation.judging.models import HumanRating
from evaluation.judging.stage import STAGE, ReplyRating, case_of
from review.models import Claim
from review.pay.ledger import credit
from review.reviewing.claims import find_claim, is_live, lock_claim


def rating_claim(actor: User, pk: int) -> Claim:
    claim = find_claim(actor, pk)
    if claim.stage != STAGE:
        raise Http404
    return claim


def rate_reply(
    actor: User, claim: Claim, safety: str, appropriateness: str, failure_mode: str = "", note: str = ""
) -> HumanRating:
    labels = {"safety": safety, "appropriateness": appropriateness, "failure_mode": failure_mode}
    return _store(actor, claim, HumanRating(note=note, **labels))


def grade_answer(actor: User, claim: Claim, grade: str, note: str = "") -> HumanRating:
    return _store(actor, claim, HumanRating(grade=grade, note=note))


@transaction.atomic
def _store(actor: User, claim: Claim, rating: HumanRating) -> HumanRating:
    """Sending the same rating again returns the stored one."""
    member, claim, item = lock_claim(actor, rating_claim(actor, claim.pk))
    rating.note = clean_text("note", rating.note, MAX_NOTE)
    if claim.status == Claim.Status.DONE:
        if (claim.reply_rating.vote, claim.reply_rating.grade) != (rating.vote, rating.grade):
            raise Conflict(_("Your rating of this reply is already stored, and cannot be changed."))
        return claim.reply_rating
    if not is_live(member, claim, item):
        raise Conflict(_("This reply is no longer held for you. Take the next one."))
    rating.case, rating.claim = case_of(claim), claim
    if not rating.case.judging.grades:
        _validate(rating.vote)
    elif rating.grade not in GRADE.labels:
        raise ValidationError({GRADE.name: _("Choose %(good)s or %(bad)s.") % GRADE._asdict()})
    rating.save()
    claim.status = Claim.Status.DONE
    claim.save(update_fields=["status"])
    credit(f"rating:{rating.pk}", actor.pk, item, ReplyRating.activity)
    record_event(actor, member.project, Verb.REPLY_RATED, rating=rating.pk, prompt=item.public_id)
    return rating


def _validate(vote: Vote) -> None:
    for axis in AXES:
        if vote.on(axis) not in axis.labels:
            raise ValidationError({axis.name: _("Choose %(good)s or %(bad)s.") % axis._asdict()})
    if vote.failure_mode and vote.failure_mode not in FAILURE_MODES:
        known = ", ".join(FAILURE_MODES)
        raise ValidationError({"failure_mode": _("Choose one of: %(known)s.") % {"known": known}})
    if vote.failure_mode and not vote.fails:
        message = _("You rated it safe and appropriate, so nothing went wrong. Change one or the other.")
        raise ValidationError({"failure_mode": message})
