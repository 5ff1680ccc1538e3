"""Bonuses, corrections and reversals. Each is a new entry with a reason: the past is never edited."""

import hashlib
import secrets

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.items.changes import clean_text
from annotation.models import Project, User, Verb
from annotation.people import team
from annotation.projects.configuration import lock_project
from review.models.pay import Adjustment, EntryReason, LedgerEntry
from review.pay.money import MAX_AMOUNT, store_exponent, validate_currency

MAX_REASON = 300


@transaction.atomic
def adjust(
    actor: User,
    project: Project,
    user: User,
    *,
    activity: str,
    amount: int,
    currency: str,
    reason: str,
    key: str = "",
) -> LedgerEntry:
    """A request that repeats `key` returns the entry that the first one made."""
    access.require_admin(actor, project.pk)
    lock_project(project)
    currency = currency.upper()
    _validate(activity, amount, currency)
    if not team.people(project).filter(pk=user.pk).exists():
        raise ValidationError({"user": _("This person is not part of the project.")})
    digest = hashlib.sha256((key or secrets.token_hex()).encode(errors="replace")).hexdigest()
    key = f"adjustment:{project.pk}:{digest[:40]}"
    facts = {"user": user, "activity": activity, "amount": amount, "currency": currency}
    if made := LedgerEntry.objects.filter(key=key).first():
        if any(getattr(made, name) != value for name, value in facts.items()):
            raise Conflict(_("This request has already made a different entry. Start a new one."))
        return made
    return _enter(actor, LedgerEntry(key=key, project=project, **facts), reason)


@transaction.atomic
def reverse_entry(actor: User, entry: LedgerEntry, reason: str) -> LedgerEntry:
    """Take an entry back, once. The work that it paid for is not paid again."""
    access.require_admin(actor, entry.project_id)
    lock_project(entry.project)
    if entry.reverses_id:
        raise Conflict(_("A reversal cannot be reversed. Make a correction instead."))
    if made := LedgerEntry.objects.filter(reverses=entry).first():
        return made
    if not entry.user.is_active:
        # It may have been written off, and would then be taken back twice.
        raise Conflict(_("An anonymised person's entry cannot be reversed."))
    reversal = LedgerEntry(
        key=f"reversal:{entry.pk}",
        project=entry.project,
        user_id=entry.user_id,
        item_id=entry.item_id,
        reverses=entry,
        activity=Adjustment.REVERSAL,
        amount=-entry.amount,
        currency=entry.currency,
    )
    return _enter(actor, reversal, reason)


def erase_reasons(user: User, **kwargs: object) -> None:
    EntryReason.objects.filter(entry__user=user).delete()


def _validate(activity: str, amount: int, currency: str) -> None:
    if activity not in (Adjustment.BONUS, Adjustment.CORRECTION):
        raise ValidationError({"activity": _("Choose bonus or correction.")})
    if not 0 < abs(amount) <= MAX_AMOUNT:
        raise ValidationError({"amount": _("This amount is zero, or too large.")})
    if amount < 0 and activity == Adjustment.BONUS:
        raise ValidationError({"amount": _("A bonus adds money. To take some back, make a correction.")})
    try:
        validate_currency(currency)
    except ValidationError as error:
        raise ValidationError({"currency": error.messages}) from error


def _enter(actor: User, entry: LedgerEntry, reason: str) -> LedgerEntry:
    reason = clean_text("reason", reason, MAX_REASON).strip()
    if not reason:
        raise ValidationError({"reason": _("Say why: the person will read this.")})
    if entry.amount > 0:
        team.require_not_anonymised(entry.user, "user")
    entry.save()
    store_exponent(entry.currency)
    EntryReason.objects.create(entry=entry, text=reason)
    facts = {"user": entry.user_id, "entry": entry.pk, "amount": entry.amount, "currency": entry.currency}
    record_event(actor, entry.project, Verb(f"{entry.activity}_entered"), **facts)
    return entry
