"""Sending an item on, which freezes its text as a revision, and the ways back."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.checks import Finding
from annotation.core.errors import Blocked, Conflict, EditConflict, Unchanged
from annotation.core.records import Record
from annotation.core.truth_words import supply_options
from annotation.families.memory import index_lines
from annotation.families.originals import changes_to_follow, is_held, original_record
from annotation.items.changes import MAX_NOTE, clean_text
from annotation.items.drafts import EDITABLE, refresh_findings, require_editor
from annotation.items.objections import open_objections, raise_objection, unanswered_return
from annotation.items.records import draft_record, store_text
from annotation.items.revisions import freeze
from annotation.items.states import lock_item, move, wrong_state
from annotation.items.translation import hold, holder_id
from annotation.models import Contribution, Item, Phase, Role, State, User, Verb
from annotation.projects.terms import Vocabulary
from annotation.sources.corrections import follow_source


def lacks_a_language(item: Item, record: Record) -> bool:
    if item.original_id:
        return not record.native
    return item.project.needs_english and not item.locale.is_english and len(record.sides()) < 2


def next_state(item: Item, record: Record) -> State:
    """An item that has been reviewed in one language, as imported ones are, goes straight back to review."""
    if not lacks_a_language(item, record):
        return State.IN_REVIEW
    returned = item.state == State.CHANGES_REQUESTED
    reviewed_as_is = returned and item.revision and item.revision.renditions.count() == 1
    return State.IN_REVIEW if reviewed_as_is else State.IN_TRANSLATION


def submit_item(actor: User, item: Item, *, version: int | None = None) -> Item:
    """To review or, with a language still to write, to translation. Repeating it changes nothing."""
    with transaction.atomic():
        member = access.get_member(actor, item.project_id)
        item = lock_item(item.pk)
        if _already_sent(actor, item):
            return item
        require_editor(member, item)
        if item.state not in EDITABLE:
            raise wrong_state(item)
        if version is not None and version != item.version:
            raise EditConflict
        if item.original:
            _require_sound_original(item)
        else:
            follow_source(item)
        record = _with_truth_words(item)
        state = next_state(item, record)
        if state == State.IN_REVIEW:
            _require_a_change(actor, item)
        findings = refresh_findings(member, item, record)
        # The checks ask all of this of a translation into a further language.
        if item.state == State.IN_TRANSLATION and not item.original_id:
            findings = [*_untranslated(record, unwritten=state == item.state), *findings]
        if not any(finding.is_error for finding in findings):
            (_send_translation if item.original_id else _send)(actor, item, record, state)
            return item
        item.draft.save(update_fields=["findings"])
    # Outside the transaction, so that the refreshed findings are kept.
    raise Blocked(findings)


@transaction.atomic
def recall_item(actor: User, item: Item) -> Item:
    """Take a sent or withdrawn item back as a draft."""
    item = _lock_own(actor, item)
    withdrawals = item.events.filter(verb=Verb.WITHDRAWN).order_by("pk").values_list("actor", flat=True)
    if item.state == State.WITHDRAWN and withdrawals.last() != actor.pk:
        access.require_admin(actor, item.project_id)
    if item.original_id and item.state != State.WITHDRAWN:
        _recall_translation(actor, item)
    elif item.state != State.DRAFT:
        move(actor, item, State.DRAFT, Verb.RECALLED)
        follow_source(item)
        if item.is_only_asked_for:
            move(actor, item, State.IN_TRANSLATION, Verb.TRANSLATION_ASKED)
    return item


@transaction.atomic
def withdraw_item(actor: User, item: Item, reason: str = "") -> Item:
    item = _lock_own(actor, item)
    # A translator gives a translation back, since someone asked for it.
    if item.state in (State.APPROVED, State.REJECTED) or item.original_id:
        access.require_admin(actor, item.project_id)
    if item.state != State.WITHDRAWN:
        move(actor, item, State.WITHDRAWN, Verb.WITHDRAWN, note=clean_text("reason", reason, MAX_NOTE))
    return item


@transaction.atomic
def reopen_item(actor: User, item: Item, reason: str, state: str = State.CHANGES_REQUESTED) -> Item:
    """Send an approved item back to its author or to review. No pay is taken back."""
    access.get_member(actor, item.project_id).require(Role.ADMIN, Role.ANALYST)
    item = lock_item(item.pk)
    if not reason.strip():
        raise ValidationError({"reason": _("Say why it is reopened: its author will read this.")})
    if item.phase == Phase.GOLD:
        raise Conflict(_("A gold question is not reopened. Retire it instead."))
    if item.state not in (State.APPROVED, state) or state not in (State.CHANGES_REQUESTED, State.IN_REVIEW):
        raise wrong_state(item)
    note = clean_text("reason", reason, MAX_NOTE)
    # Someone else may have reopened it first, for another reason.
    if note not in [objection.note for objection in open_objections(item)]:
        raise_objection(actor, item, state, note=note)
    return item


def _with_truth_words(item: Item) -> Record:
    """Its language may have been given them only since it was written."""
    record = draft_record(item)
    if record.format.supplies_options and record.native and not record.native.options:
        supply_options(record, item.locale.truth_words)
        store_text(item.draft, record)
        item.draft.save()
    return record


def _send(actor: User, item: Item, record: Record, state: State) -> None:
    item.tags = record.tags = Vocabulary(item.project_id).adopt(item.tags, item.locale)
    revision = freeze(actor, item, record)
    item.draft.save(update_fields=["findings"])
    if item.state == State.IN_TRANSLATION:
        verb = Verb.TRANSLATED
    else:
        verb = Verb.SUBMITTED if state == State.IN_REVIEW else Verb.SENT_FOR_TRANSLATION
    move(actor, item, state, verb, revision=revision.number)


def _send_translation(actor: User, item: Item, record: Record, state: State) -> None:
    """Whoever holds it becomes its author."""
    if item.state == State.IN_TRANSLATION:
        was, item.author_id = item.author_id, item.translator_id or actor.pk
        if was != item.author_id and not item.is_only_asked_for:
            Contribution.objects.get_or_create(item=item, user_id=was)
    revision = freeze(actor, item, record)
    item.draft.save(update_fields=["findings"])
    index_lines([(item.pk, item.locale_id, original_record(item))])
    # One that came in a file, and that no translator has taken since, is nobody's paid work.
    imported = item.batch_id and not item.events.filter(verb=Verb.TRANSLATION_TAKEN).exists()
    verb = Verb.SUBMITTED if imported else Verb.TRANSLATED
    move(actor, item, state, verb, revision=revision.number, translator=item.author_id)


def _recall_translation(actor: User, item: Item) -> None:
    """Its translator holds it again, so that it goes back to the queue if they leave it."""
    if item.state == State.IN_REVIEW:
        move(actor, item, State.IN_TRANSLATION, Verb.RECALLED)
        hold(item.author, item)
    elif item.state not in (State.DRAFT, State.IN_TRANSLATION):
        raise wrong_state(item)


def _require_sound_original(item: Item) -> None:
    if is_held(item):
        raise Conflict(_("The original is being looked at again. Your words are kept until it is back."))
    if item.is_stale:
        raise Conflict(_("The original has changed. Go on with the new one before you send this."))


def _require_a_change(actor: User, item: Item) -> None:
    """Or an author could try one paid validator after another. An admin may overrule a return."""
    asks_again = actor.pk == item.author_id
    if item.original_id:
        # It may have been returned for a fault that was the original's.
        asks_again = actor.pk == holder_id(item) and not changes_to_follow(item)
    if asks_again and item.revision_id and not item.disputed and (returned := unanswered_return(item)):
        raise Unchanged(final=returned.final)


def _already_sent(actor: User, item: Item) -> bool:
    if item.state == State.IN_TRANSLATION:
        return not item.original_id and item.author_id == actor.pk != item.translator_id
    sender = item.revision.created_by_id if item.revision else None
    return item.state == State.IN_REVIEW and actor.pk in (item.author_id, sender)


def _untranslated(record: Record, *, unwritten: bool) -> list[Finding]:
    """An author may leave a note in one language, but a translator is paid for the whole."""
    kind, sides = record.kind, record.sides()
    fields = [kind.asked.name + ("" if record.english else "_en")] if unwritten else []
    for note in (note for note in kind.notes if note.required):
        fields += [note.name + at.suffix for at in sides if not getattr(at.wording, note.attribute).strip()]
    return [Finding("empty-field", name, "empty-translation") for name in fields]


def _lock_own(actor: User, item: Item) -> Item:
    member = access.get_member(actor, item.project_id)
    item = lock_item(item.pk)
    if not (member.is_admin or (item.author_id == actor.pk and member.writes_in(item.locale_id))):
        raise PermissionDenied(_("Only the author or an admin can do that."))
    if not member.is_admin and item.awaits_adjudication:
        raise Conflict(_("This waits for an analyst's decision."))
    return item
