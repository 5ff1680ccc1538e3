"""Each locale's queue for translators: items that lack a second language, and translations of others."""

from functools import reduce
from operator import or_

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Blocked, Conflict
from annotation.core.records import Wording
from annotation.families.following import catch_up
from annotation.families.queries import HELD
from annotation.items.drafts import EDITABLE, refresh_findings, require_editor
from annotation.items.records import draft_record
from annotation.items.revisions import freeze
from annotation.items.states import lock_item, move, wrong_state
from annotation.items.translation_queue import offers
from annotation.machine_drafts.storing import machine_side, store_draft
from annotation.models import Contribution, Item, Role, State, User, Verb
from annotation.models.items import QUEUE_ORDER


def waiting(member: access.Member) -> QuerySet[Item]:
    return reduce(or_, _queues(member))


def held(member: access.Member) -> QuerySet[Item]:
    own = Item.objects.filter(
        locale__in=member.writing_locale_ids, state=State.IN_TRANSLATION, translator=member.user
    )
    return own.exclude(HELD)


@transaction.atomic
def take_translation(actor: User, project_id: int) -> Item | None:
    """The item that this person already holds, or else the first of their queues."""
    member = access.get_member(actor, project_id).require(Role.ANNOTATOR)
    # Without this lock, a double click takes two items.
    User.objects.select_for_update(no_key=True).get(pk=actor.pk)
    if item := held(member).first():
        return follow_original(actor, item)
    for queue in _queues(member):
        free = queue.select_for_update(skip_locked=True, no_key=True, of=("self",))
        while item := free.order_by(*QUEUE_ORDER).first():
            # The query may have begun before another taker committed.
            if queue.filter(pk=item.pk).exists():
                _take(member, item, actor)
                return item
    return None


@transaction.atomic
def follow_original(actor: User, item: Item) -> Item:
    """Whoever is editing a stale translation goes on with the original as it is now."""
    member = access.get_member(actor, item.project_id)
    item = lock_item(item.pk)
    require_editor(member, item)
    if item.is_stale:
        if item.state not in EDITABLE:
            raise wrong_state(item)
        _take(member, item, item.translator if item.state == State.IN_TRANSLATION else item.author)
    return item


def hold(translator: User, item: Item) -> None:
    """`item` must be locked, and in translation."""
    item.translator = translator
    item.save(update_fields=["translator"])
    item.draft.saved_at = timezone.now()
    item.draft.save(update_fields=["saved_at"])
    Contribution.objects.get_or_create(item=item, user=translator)


@transaction.atomic
def give_back_translation(actor: User, item: Item) -> Item:
    """The item goes to the end of the queue, with whatever has been typed."""
    member = access.get_member(actor, item.project_id)
    item = lock_item(item.pk)
    if (holder := holder_id(item)) is None:
        return item
    if holder != actor.pk and not member.is_admin:
        raise PermissionDenied(_("Someone else is translating this."))
    if item.state != State.IN_TRANSLATION:
        move(actor, item, State.IN_TRANSLATION, Verb.TRANSLATION_GIVEN_BACK)
        return item
    item.translator = None
    item.state_since = timezone.now()
    item.save(update_fields=["translator", "state_since"])
    record_event(actor, item, Verb.TRANSLATION_GIVEN_BACK)
    return item


def holder_id(item: Item) -> int | None:
    """The translator who could give this back."""
    returned = item.original_id and item.state == State.CHANGES_REQUESTED
    return item.author_id if returned else item.translator_id


@transaction.atomic
def send_for_translation(actor: User, item: Item) -> Item:
    """Queue a one-language item, such as an imported one, wherever it stands.

    A second language that a machine wrote becomes the translator's draft. A translation that is a draft
    goes to its own locale's queue, with its words.
    """
    member = access.get_member(actor, item.project_id)
    item = lock_item(item.pk)
    if item.author_id != actor.pk or item.state == State.APPROVED:
        member.require(Role.ADMIN)
    access.require_writer(actor, item.locale)
    if item.state == State.IN_TRANSLATION:
        return item
    if item.original_id and item.state == State.DRAFT:
        move(actor, item, State.IN_TRANSLATION, Verb.SENT_FOR_TRANSLATION)
        return item
    record = draft_record(item)
    if by_machine := machine_side(record):
        setattr(record, "english" if by_machine.suffix else "native", Wording())
    if len(record.sides()) == 2 or item.locale.is_english or item.original_id:
        raise Conflict(_("This has no language left to translate into."))
    findings = refresh_findings(member, item, record)
    if any(finding.is_error for finding in findings):
        raise Blocked(findings)
    revision = freeze(actor, item, record)
    move(actor, item, State.IN_TRANSLATION, Verb.SENT_FOR_TRANSLATION, revision=revision.number)
    if by_machine:
        store_draft(actor, item, by_machine)
    return item


def _queues(member: access.Member) -> list[QuerySet[Item]]:
    local = Item.objects.filter(locale__in=member.locale_ids(Role.ANNOTATOR)).exclude(HELD)
    if member.has(Role.ANALYST):
        local = local.exclude(pk__in=access.sealed_from(member))
    return [local.filter(offer) for offer in offers(member.user)]


def _take(member: access.Member, item: Item, translator: User | None) -> None:
    # What the words followed until now, from which the original's changes are shown.
    data = {"followed": item.translates_id} if item.is_stale else {}
    if item.state == State.IN_TRANSLATION:
        record_event(member.user, item, Verb.TRANSLATION_TAKEN, **data)
    else:
        move(member.user, item, State.IN_TRANSLATION, Verb.TRANSLATION_TAKEN, **data)
    if translator:
        hold(translator, item)
    if item.original_id:
        catch_up(item)
        refresh_findings(member, item, draft_record(item))
        item.draft.save(update_fields=["findings", "dismissals"])
