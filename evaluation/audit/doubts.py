"""The ranking as a list, for admins and analysts. Models only point: people decide."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import Q
from django.db.models.lookups import Exact
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation.access import Member
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.items.lineage import reviewed
from annotation.items.sending import reopen_item
from annotation.items.states import lock_item
from annotation.models import Item, Role, State, User, Verb
from evaluation import access
from evaluation.audit.core.ranking import NAMED_SHARE
from evaluation.audit.core.signals import VARIANT_OF, Reason
from evaluation.audit.evidence import stored_evidence
from evaluation.audit.models import Audit, AuditItem
from evaluation.audit.ordering import doubt_after_verdicts, hear_new_runs
from evaluation.audit.reasons import REASONS, Signal, signals_of
from evaluation.audit.votes import read_votes
from evaluation.models import DoubtDecision
from evaluation.results.mistakes import Shown, reveal
from exports.models import Release, ReleaseItem

# The audit takes every item in turn. The list names only those that this many models speak against.
FEWEST_MODELS = 2
DECISIONS = {
    DoubtDecision.Kind.DISMISSED.value: gettext_lazy("Doubt dismissed"),
    DoubtDecision.Kind.REOPENED.value: gettext_lazy("Reopened for this doubt"),
    AuditItem.Status.SOUND.value: gettext_lazy("Sound, by the audit"),
    AuditItem.Status.DEFECTIVE.value: gettext_lazy("Defective, by the audit"),
    AuditItem.Status.DISPUTED.value: gettext_lazy("Disputed in the audit"),
}


class Suspect(NamedTuple):
    """`shown` is None, and `signals` is empty, for a reader who may yet audit it blind."""

    item: str
    state: str
    revised: bool
    odds: float
    decision: str | None
    signals: list[Signal]
    shown: Shown | None

    @property
    def state_label(self) -> str:
        return str(State(self.state).label)

    @property
    def audited(self) -> bool:
        return self.decision in AuditItem.Status.values

    @property
    def decision_label(self) -> str:
        return str(DECISIONS.get(self.decision or "", ""))


@dataclass
class Doubts:
    """`waiting` and `decided` hold the ranking's numbers for items, most doubtful first."""

    release: Release

    def __post_init__(self) -> None:
        hear_new_runs(self.release)
        evidence = self.evidence = stored_evidence(self.release.pk)
        self.doubt = doubt_after_verdicts(self.release.pk, evidence)
        shares = evidence.ranking.signals.shares
        self._named = {
            reason: (shares[reason] >= NAMED_SHARE) & (evidence.backers[reason] >= FEWEST_MODELS)
            for reason in VARIANT_OF
        }
        listed = np.flatnonzero(np.any(list(self._named.values()), axis=0))
        listed = listed[np.argsort(-self.doubt.odds[listed], kind="stable")]
        self.decisions = self._decisions()
        self.waiting: list[int] = [at for at in listed.tolist() if at not in self.decisions]
        self.decided: list[int] = [at for at in listed.tolist() if at in self.decisions]

    def reasons(self, at: int) -> list[Reason]:
        return [reason for reason, named in self._named.items() if named[at]]

    def suspects(self, member: Member, page: Sequence[int]) -> list[Suspect]:
        evidence = self.evidence
        pins = {int(evidence.pins[at]): at for at in page}
        held = self.release.held().filter(pk__in=pins)
        revised = ~Q(Exact(reviewed("item__revision"), reviewed()))
        rows = held.annotate(revised=revised).values_list("pk", "item__public_id", "item__state", "revised")
        facts = {row[0]: row[1:] for row in rows}
        # Whoever reads a key here can no longer audit that item, and these are the ones that most need it.
        blind = member.has(Role.ANALYST) and Audit.objects.filter(release=self.release, closed=False).exists()
        readable = [pk for pk, at in pins.items() if not blind or at in self.decisions]
        shown = reveal(member.user, held.filter(pk__in=readable))
        votes = read_votes(evidence.voters, evidence.pins, list(shown))
        return [
            Suspect(
                *facts[pk],
                float(self.doubt.odds[at]),
                self.decisions.get(at),
                [
                    each
                    for each in signals_of(evidence, self.doubt, votes, at)
                    if self._named[each.reason][at]
                ],
                shown.get(pk),
            )
            for pk, at in pins.items()
            if pk in facts
        ]

    def _decisions(self) -> dict[int, str]:
        """A dismissal does not cover a reason that has come up since. What an audit decided stands."""
        index = self.evidence.index
        made = DoubtDecision.objects.filter(pin__release=self.release).values_list("pin", "kind", "reasons")
        audited = AuditItem.objects.filter(audit__release=self.release).exclude(
            status=AuditItem.Status.UNREVIEWED
        )
        return {
            index[pin]: kind
            for pin, kind, seen in made
            if pin in index and set(self.reasons(index[pin])) <= set(seen)
        } | {index[pin]: status for pin, status in audited.values_list("pin", "status") if pin in index}


def reopen_suspect(actor: User, release: Release, public_id: str) -> Item:
    """Send it back to the validators. Its key, and the release, stay as they are."""
    pin, reasons = _doubted(actor, release, public_id)
    words = "; ".join(str(REASONS[reason]) for reason in reasons)
    note = _("After the evaluation of %(release)s: %(reasons)s.") % {"release": release, "reasons": words}
    with transaction.atomic():
        item = lock_item(pin.item_id)
        if not item.revision or item.revision.reviewed_id != pin.revision.reviewed_id:
            raise Conflict(_("This question has been revised since the release."))
        _decide(pin, DoubtDecision.Kind.REOPENED, reasons)
        return reopen_item(actor, item, note, State.IN_REVIEW)


def dismiss_suspect(actor: User, release: Release, public_id: str, dismissed: bool = True) -> None:
    """Take it off the list, or put it back. Neither the item nor any score changes."""
    pin, reasons = _doubted(actor, release, public_id)
    with transaction.atomic():
        lock_item(pin.item_id)
        if dismissed:
            changed = _decide(pin, DoubtDecision.Kind.DISMISSED, reasons)
        else:
            changed = DoubtDecision.objects.filter(pin=pin).delete()[0] > 0
        if changed:
            verb = Verb.DOUBT_DISMISSED if dismissed else Verb.DOUBT_RESTORED
            record_event(actor, release.project, verb, release=release.pk, question=public_id)


def _doubted(actor: User, release: Release, public_id: str) -> tuple[ReleaseItem, list[Reason]]:
    """Call before the transaction, since this may take seconds."""
    access.require_keys(access.evaluator(actor, release.project_id), release)
    pin = get_object_or_404(release.held(), item__public_id=public_id)
    doubts = Doubts(release)
    if not (reasons := doubts.reasons(doubts.evidence.index[pin.pk])):
        raise Conflict(_("The models cast no doubt on this question. Its own page can still reopen it."))
    return pin, reasons


def _decide(pin: ReleaseItem, kind: str, reasons: list[Reason]) -> bool:
    """The item must be locked. Returns whether this is news."""
    decision = DoubtDecision.objects.filter(pin=pin).first()
    if decision and (decision.kind, decision.reasons) == (kind, reasons):
        return False
    DoubtDecision(pin=pin, kind=kind, reasons=reasons).save()
    return True
