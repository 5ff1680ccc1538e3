"""Withdrawing an erratum that was a mistake."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.objections import open_objections
from annotation.items.states import lock_item, move
from annotation.models import Item, Role, State, User, Verb
from exports.errata.entries import ErratumEntry
from exports.models import ErratumWithdrawal, Release
from exports.releases.sharing import errata_for
from review.stages.outcomes import VERBS


def find_erratum(member: access.Member, release: Release, name: str) -> ErratumEntry:
    listed = errata_for(member.require(Role.ADMIN, Role.ANALYST), release, every=True)
    if not (found := [entry for entry in listed if entry.id == name]):
        raise Http404
    return found[0]


def withdraw_erratum(actor: User, release: Release, name: str, reason: str) -> ErratumEntry:
    """From every release and language that lists it. It stays on their pages, as withdrawn."""
    member = access.get_member(actor, release.project_id)
    entry = find_erratum(member, release, name)
    if not (reason := clean_text("reason", reason, MAX_NOTE).strip()):
        raise ValidationError({"reason": _("Say why it is withdrawn.")})
    with transaction.atomic():
        item = lock_item(Item.objects.get(public_id=entry.original or entry.item).pk)
        values = {"item": item, "note": reason, "created_by": actor}
        if ErratumWithdrawal.objects.get_or_create(values, erratum=name)[1]:
            if _only_withdrawn_reports_hold(item):
                move(actor, item, State.APPROVED, Verb.ERRATUM_WITHDRAWN, erratum=name, note=reason)
            else:
                record_event(actor, item, Verb.ERRATUM_WITHDRAWN, erratum=name, note=reason)
    return find_erratum(member, release, name)


def _only_withdrawn_reports_hold(item: Item) -> bool:
    """Then a mistyped id costs no review. Anything else since its approval is for validators to settle."""
    if item.state != State.IN_REVIEW or item.awaits_adjudication:
        return False
    approval = item.events.filter(data__state=State.APPROVED.value).latest("pk")
    since = item.events.filter(pk__gt=approval.pk)
    causes = [
        *(event for event in since if "state" in event.data or event.verb in VERBS.values()),
        *(objection.event for objection in open_objections(item)),
    ]
    withdrawn = set(ErratumWithdrawal.objects.filter(item=item).values_list("erratum", flat=True))
    return all(event.data.get("report") in withdrawn for event in causes)
