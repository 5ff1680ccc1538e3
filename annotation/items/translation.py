"""Each locale's queue of items that wait for their second language."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Blocked, Conflict
from annotation.items.drafts import note_contribution, refresh_findings
from annotation.items.records import draft_record
from annotation.items.revisions import freeze
from annotation.items.states import lock_item, move
from annotation.models import Draft, Item, Role, State, User, Verb

IDLE_HOURS = 48


def waiting(member: access.Member) -> QuerySet[Item]:
    """Items that nobody holds, or whose translator has not touched them for a while."""
    idle = Q(draft__saved_at__lt=timezone.now() - timedelta(hours=IDLE_HOURS))
    queue = Item.objects.filter(locale__in=member.locale_ids(Role.ANNOTATOR), state=State.IN_TRANSLATION)
    return queue.filter(Q(translator=None) | idle).exclude(author=member.user)


def held(member: access.Member) -> QuerySet[Item]:
    return Item.objects.filter(
        locale__in=member.writing_locale_ids, state=State.IN_TRANSLATION, translator=member.user
    )


@transaction.atomic
def take_translation(actor: User, project_id: int) -> Item | None:
    """The item that this person already holds, or else the one that has waited longest."""
    member = access.get_member(actor, project_id).require(Role.ANNOTATOR)
    # Without this lock, a double click takes two items.
    User.objects.select_for_update(no_key=True).get(pk=actor.pk)
    if item := held(member).first():
        return item
    queue = waiting(member).select_for_update(skip_locked=True, no_key=True, of=("self",))
    while item := queue.order_by("state_since", "pk").first():
        # The query may have begun before another taker committed.
        if waiting(member).filter(pk=item.pk).exists():
            item.translator = actor
            item.save(update_fields=["translator"])
            Draft.objects.filter(item=item).update(saved_at=timezone.now())
            note_contribution(actor, item)
            record_event(actor, item, Verb.TRANSLATION_TAKEN)
            return item
    return None


@transaction.atomic
def give_back_translation(actor: User, item: Item) -> Item:
    """The item goes to the end of the queue, with whatever has been typed."""
    member = access.get_member(actor, item.project_id)
    item = lock_item(item.pk)
    if item.translator_id is None:
        return item
    if item.translator_id != actor.pk and not member.is_admin:
        raise PermissionDenied(_("Someone else is translating this."))
    item.translator = None
    item.state_since = timezone.now()
    item.save(update_fields=["translator", "state_since"])
    record_event(actor, item, Verb.TRANSLATION_GIVEN_BACK)
    return item


@transaction.atomic
def send_for_translation(actor: User, item: Item) -> Item:
    """Queue a one-language item, such as an imported one, wherever it stands."""
    member = access.get_member(actor, item.project_id)
    item = lock_item(item.pk)
    if item.author_id != actor.pk or item.state == State.APPROVED:
        member.require(Role.ADMIN)
    access.require_writer(actor, item.locale)
    if item.state == State.IN_TRANSLATION:
        return item
    record = draft_record(item)
    if len(record.sides()) == 2 or item.locale.is_english:
        raise Conflict(_("This has no language left to translate into."))
    findings = refresh_findings(member, item, record)
    if any(finding.is_error for finding in findings):
        raise Blocked(findings)
    revision = freeze(actor, item, record)
    move(actor, item, State.IN_TRANSLATION, Verb.SENT_FOR_TRANSLATION, revision=revision.number)
    return item
