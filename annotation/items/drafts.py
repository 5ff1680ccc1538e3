"""Creating and editing drafts. A draft may hold errors: only sending is blocked."""

from dataclasses import replace
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.checks import Finding
from annotation.core.errors import Conflict, EditConflict
from annotation.core.records import ENGLISH, HUMAN_TRANSLATION, ORIGINAL, Record
from annotation.core.truth_words import supply_options
from annotation.files import limits
from annotation.items import alignment
from annotation.items.alignment import Caret
from annotation.items.changes import Changes, changed_record, clean_text
from annotation.items.checking import check_item, standing_dismissals, with_reasons
from annotation.items.duplicates import reindex_item
from annotation.items.evidence import find_evidence
from annotation.items.records import draft_record, store_text, text_fields
from annotation.items.states import lock_item, wrong_state
from annotation.machine_drafts.origins import set_drafted_origins
from annotation.models import Contribution, Draft, Item, Locale, Phase, Role, Source, State, User, Verb
from annotation.models.base import new_public_id
from annotation.projects.terms import Vocabulary
from annotation.sources.collecting import decide_relevance, lock_source, require_in_use

EDITABLE = (State.DRAFT, State.IN_TRANSLATION, State.CHANGES_REQUESTED)
MAX_REASON = 500


def phase_for(author: access.Member, locale: Locale) -> Phase:
    qualified = author.is_admin or locale.pk in author.locale_ids(Role.ANNOTATOR)
    return Phase.MAIN if qualified else Phase.PILOT


def blank_item(member: access.Member, locale: Locale, public_id: str = "") -> Item:
    """Not stored yet."""
    item = Item(
        public_id=public_id or new_public_id(),
        project=member.project,
        kind=member.project.kind,
        format=member.project.formats[0],
        locale=locale,
        author=member.user,
        phase=phase_for(member, locale),
    )
    item.draft = Draft()
    return item


def is_editor(member: access.Member, item: Item) -> bool:
    holder = item.translator_id if item.state == State.IN_TRANSLATION else item.author_id
    return member.is_admin or (holder == member.user.pk and member.writes_in(item.locale_id))


def can_edit(member: access.Member, item: Item) -> bool:
    return item.state in EDITABLE and is_editor(member, item)


def suffix_to_translate(member: access.Member, item: Item) -> str | None:
    """The one side that a translator may write, or None for someone who may edit everything."""
    if item.original_id:
        return ""
    if item.state != State.IN_TRANSLATION or not item.revision or member.is_admin:
        return None
    return "" if item.revision.renditions.filter(language=ENGLISH).exists() else "_en"


def require_editor(member: access.Member, item: Item) -> None:
    if is_editor(member, item):
        return
    if item.original_id:
        raise PermissionDenied(_("You do not hold this translation. It may have gone back to the queue."))
    if item.author_id == member.user.pk and item.state == State.IN_TRANSLATION:
        raise Conflict(_("This is with the translators. Take it back to edit it."))
    raise PermissionDenied(_("Only the author can change this."))


@transaction.atomic
def create_item(
    actor: User, locale: Locale, changes: Changes, *, public_id: str = "", caret: Caret | None = None
) -> Item:
    """With a `caret` someone is still typing, so half-typed tags are not yet added to the project's terms."""
    member = access.require_writer(actor, locale)
    item = blank_item(member, locale, public_id)
    _apply(member, item, changes, caret)
    item.save()
    _store(member, item, typing=caret is not None)
    record_event(actor, item, Verb.CREATED)
    return item


@transaction.atomic
def save_draft(actor: User, item: Item, changes: Changes, *, version: int | None = None) -> Item:
    """`version` is the one that the changes were made to. Saving what is already stored does nothing."""
    return edit_locked(actor, lock_item(item.pk), changes, version=version, caret=None)


def edit_locked(
    actor: User, item: Item, changes: Changes, *, version: int | None, caret: Caret | None
) -> Item:
    member = access.get_member(actor, item.project_id)
    require_editor(member, item)
    before, difficulty = _snapshot(item), item.tags.get("difficulty")
    _apply(member, item, changes, caret)
    if _snapshot(item) == before:
        return item
    if item.state not in EDITABLE:
        raise wrong_state(item)
    if version is not None and version != item.version:
        raise EditConflict
    item.version += 1
    if item.tags.get("difficulty") != difficulty:
        item.confirmed_difficulty = ""
    item.save()
    _store(member, item, typing=caret is not None)
    note_contribution(actor, item)
    return item


def note_contribution(actor: User, item: Item) -> None:
    if actor.pk != item.author_id:
        Contribution.objects.get_or_create(item=item, user=actor)


def refresh_findings(member: access.Member, item: Item, record: Record) -> list[Finding]:
    findings = check_item(member, item, record)
    item.draft.dismissals = standing_dismissals(item.draft, findings)
    parts = {item.translator_id: "translator", item.author_id: "translator" if item.original_id else "author"}
    item.draft.findings = with_reasons(findings, item.draft, parts.get(member.user.pk, "admin"))
    return findings


def _snapshot(item: Item) -> tuple[object, ...]:
    draft = item.draft
    evidence = (draft.evidence, draft.evidence_occurrence)
    content = (text_fields(draft_record(item)), draft.answer_index, evidence, item.source_id)
    return item.tags, item.format, content, draft.dismissals, draft.alignment, draft.file_findings


def _apply(member: access.Member, item: Item, changes: Changes, caret: Caret | None) -> None:
    draft = item.draft
    old = draft_record(item)
    translating = suffix_to_translate(member, item)
    if translating is not None and not draft.text.get(origin := f"origin{translating}"):
        changes = {**changes, origin: changes.get(origin) or HUMAN_TRANSLATION}
    record = changed_record(old, changes, Vocabulary(item.project_id))
    if record != old:
        _require_free_format(item, record)
        supply_options(record, item.locale.truth_words)
        set_drafted_origins(item, record)
        _require_translation_only(translating, old, record)
        # A translation cannot choose its key, so no edit shows that this doubt was seen.
        draft.file_findings = [f for f in draft.file_findings if item.original_id and _doubts_key(f)]
        # A translator follows an original that they cannot edit, so nothing of it could be mended.
        draft.alignment = (
            alignment.after_edit(draft.alignment, old, record, caret) if translating is None else {}
        )
    if looked_at := changes.get("aligned"):
        draft.alignment = alignment.after_look(
            draft.alignment, record, None if looked_at is True else looked_at
        )
    if item.original_id and looked_at in (True, "answer"):
        draft.file_findings = [f for f in draft.file_findings if not _doubts_key(f)]
    item.tags, item.format = record.tags, record.format.code
    store_text(draft, record)
    if "source" in changes:
        _set_source(member, item, changes["source"])
    if {"evidence", "evidence_occurrence"} & changes.keys():
        was = (draft.evidence, draft.evidence_occurrence)
        _set_evidence(item, changes)
        if item.original_id and was != (draft.evidence, draft.evidence_occurrence):
            raise PermissionDenied(_("Only the author can change the source."))
    if "dismissals" in changes:
        reasons = (changes["dismissals"] or {}).items()
        draft.dismissals = {
            clean_text("dismissals", code, MAX_REASON): clean_text("dismissals", reason, MAX_REASON)
            for code, reason in reasons
            if reason.strip()
        }


def _doubts_key(finding: dict[str, Any]) -> bool:
    return bool(finding["code"] == "answer-mismatch")


def has_fixed_format(item: Item) -> bool:
    """A revision has its item's format, and a translation its original's."""
    return bool(item.pk and (item.revision_id or item.original_id or item.translations.exists()))


def _require_free_format(item: Item, record: Record) -> None:
    if record.format is item.item_format:
        return
    if has_fixed_format(item):
        raise ValidationError({"format": _("This has been sent, so its format stays. Write a new question.")})
    if record.format.code not in item.project.formats:
        message = _("This project does not take this format. It takes: %(known)s.")
        raise ValidationError({"format": message % {"known": ", ".join(item.project.formats)}})


def _require_translation_only(suffix: str | None, old: Record, new: Record) -> None:
    if suffix is None:
        return
    rest = replace(new, english=old.english) if suffix else replace(new, native=old.native)
    if new.original_id and new.native.origin == ORIGINAL:
        raise ValidationError({"origin": _("A translation cannot be marked as the original.")})
    if rest != old and new.original_id:
        raise PermissionDenied(_("A translator writes only the translation. Report a fault in the original."))
    if rest != old:
        raise PermissionDenied(_("A translator writes only the translation. Tell the author in a comment."))


def _set_source(member: access.Member, item: Item, source: Source | None) -> None:
    if source == item.source:
        return
    if suffix_to_translate(member, item) is not None:
        raise PermissionDenied(_("Only the author can change the source."))
    if source:
        if source.locale_id != item.locale_id and not item.locale.siblings().contains(source.locale):
            raise ValidationError({"source_id": _("This source belongs to another country.")})
        require_in_use(source := lock_source(source))
        if source.relevance == Source.Relevance.REJECTED:
            raise ValidationError({"source_id": _("This source was rejected as not relevant.")})
        # Writing from a source says that it is relevant.
        source = decide_relevance(member.user, source, relevant=True)
    item.source = source
    item.has_image = bool(source and source.has_picture)
    item.draft.evidence, item.draft.evidence_occurrence = "", 1


def _set_evidence(item: Item, changes: Changes) -> None:
    """What is stored is the passage's own words."""
    draft, passage = item.draft, item.source.passage if item.source else ""
    words = clean_text("evidence", changes.get("evidence", draft.evidence), limits.MAX_PASSAGE_LENGTH)
    unchanged = words.split() == draft.evidence.split()
    occurrence = changes.get("evidence_occurrence") or (draft.evidence_occurrence if unchanged else 1)
    if span := find_evidence(passage, words, occurrence):
        draft.evidence, draft.evidence_occurrence = passage[span], occurrence
    elif not words.strip():
        draft.evidence, draft.evidence_occurrence = "", 1
    elif find_evidence(passage, words, 1):
        fewer = _("The source's passage has these words fewer times than was given. Mark the evidence again.")
        raise ValidationError({"evidence": fewer})
    else:
        raise ValidationError({"evidence": _("Evidence must be words of the source's passage.")})


def _store(member: access.Member, item: Item, *, typing: bool) -> None:
    if not (typing or item.original_id):
        Vocabulary(item.project_id).adopt(item.tags, item.locale)
    record = draft_record(item)
    refresh_findings(member, item, record)
    item.draft.item = item
    item.draft.tab = ""
    item.draft.saved_at = timezone.now()
    item.draft.save()
    reindex_item(item, record)
