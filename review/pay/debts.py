"""What is owed to someone who is about to be anonymised. Afterwards nobody could tell whom to pay."""

import secrets
from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.families.queries import ORIGINALS, TRANSLATIONS
from annotation.models import Event, Item, Project, State, User, Verb
from annotation.projects.configuration import lock_project
from review.models.pay import Activity, Adjustment, LedgerEntry, Statement, StatementWriteOff, Work
from review.pay.earnings import Earnings, earnings
from review.pay.money import Money
from review.pay.translators import IMPORTED_WORK, TRANSLATING


def settle_debts(actor: User, user: User, write_off: bool, **kwargs: object) -> None:
    """Refuses while any project owes them anything, unless it is to be written off."""
    for project in Project.objects.filter(pk__in=user.memberships.values("project")).order_by("pk"):
        lock_project(project)
        (earned,) = earnings(access.require_admin(actor, project.pk), user)
        waiting = _awaiting_approval(project, user).count()
        if not (debts := list(_in_words(earned, waiting))):
            continue
        if not write_off:
            message = _("In %(project)s this is still unpaid: %(debts)s. Settle it first, or write it off.")
            raise Conflict(message % {"project": project, "debts": "; ".join(debts)})
        _write_off(project, earned)
        record_event(actor, project, Verb.PAY_WRITTEN_OFF, user=user.pk, owed=debts)


def _awaiting_approval(project: Project, user: User) -> QuerySet[Item]:
    """Their writing and translating that an approval would pay for."""
    credited = Work.objects.filter(item=OuterRef("pk"))
    written = Q(author=user, imported_as_approved=False, state__in=[State.IN_TRANSLATION, State.IN_REVIEW])
    translations = Event.objects.filter(project=project, actor=user, verb=Verb.TRANSLATED).values("item")
    translated = Q(pk__in=translations, state__in=[State.IN_REVIEW, State.CHANGES_REQUESTED])
    # It went back to the queue before it was approved.
    translated |= Q(TRANSLATIONS, pk__in=translations, state=State.IN_TRANSLATION)
    imported = IMPORTED_WORK & Q(author=user, state=State.IN_REVIEW)
    paid = credited.filter(activity__in=TRANSLATING)
    return project.items.filter(
        (ORIGINALS & written & ~Q(Exists(credited.filter(activity=Activity.AUTHORING))))
        | (ORIGINALS & translated & ~Q(author=user) & ~Q(Exists(paid)))
        | (TRANSLATIONS & (translated | imported) & ~Q(Exists(paid.filter(user=user)))),
        copy_of=None,
    )


def _in_words(earned: Earnings, waiting: int) -> Iterator[str]:
    for balance in earned.balances:
        if owed := balance.due + max(balance.open, 0):
            yield str(Money(owed, balance.currency))
    if n := earned.unpriced:
        yield ngettext("%d piece of work without a rate", "%d pieces of work without a rate", n) % n
    if waiting:
        yield ngettext("%d item in review", "%d items in review", waiting) % waiting


def _write_off(project: Project, earned: Earnings) -> None:
    """Work that has no price yet needs no entry: `review.pay.ledger` prices none of an anonymised person."""

    def cancel(amount: int, currency: str) -> LedgerEntry:
        return LedgerEntry.objects.create(
            key=f"write-off:{secrets.token_hex(16)}",
            project=project,
            user=earned.user,
            activity=Adjustment.WRITE_OFF,
            amount=-amount,
            currency=currency,
        )

    for balance in earned.balances:
        if balance.open > 0:
            cancel(balance.open, balance.currency)
    unpaid = Statement.objects.filter(period__project=project, period__payment=None, user=earned.user)
    for statement in unpaid.filter(amount__gt=0):
        entry = cancel(statement.amount, statement.currency)
        StatementWriteOff.objects.create(statement=statement, entry=entry)
