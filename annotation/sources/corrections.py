"""Correcting a source's passage or picture, and removing a source.

A revision points at the source that it was sent with. Once one does, a correction makes a new version
of the source and retires the old one, which only those revisions still show.
"""

from typing import IO

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.errors import Conflict
from annotation.core.records import normal_form
from annotation.items.drafts import EDITABLE
from annotation.items.duplicates import reindex_item
from annotation.items.evidence import find_evidence
from annotation.items.records import draft_record
from annotation.items.states import lock_item
from annotation.models import Item, Revision, Source, State, User, Verb
from annotation.models.base import fill, new_public_id
from annotation.sources.collecting import DETAILS, change_source, content_digest, lock_source, require_in_use
from annotation.sources.images import drop_if_unused, store_upload
from annotation.sources.missing_pictures import forget_missing


def can_correct(member: access.Member, source: Source) -> bool:
    own = source.added_by_id == member.user.pk and member.writes_in(source.locale_id)
    return own or member.is_admin or source.locale_id in member.open_locale_ids


def correct_source(
    actor: User,
    source: Source,
    *,
    passage: str | None = None,
    image: IO[bytes] | None = None,
    remove_image: bool = False,
    **details: str,
) -> Source:
    """Returns the corrected source. What is not given stays, and repeating a correction changes nothing."""
    member = require_corrector(actor, source)
    picture = store_upload(image) if image else None
    with transaction.atomic():
        items, old = _lock(source.latest_version() or source)
        require_in_use(old)
        new = lock_source(old)
        if passage is not None and normal_form(passage) != normal_form(old.passage):
            fill(new, {"passage": passage})
        if picture or remove_image:
            new.image, new.missing_image = picture, ""
        if not new.passage.strip() and not new.has_picture:
            raise ValidationError({"passage": _("A source needs a passage or a picture. Remove it instead.")})
        if (new.passage, new.image_path) == (old.passage, old.image_path):
            return change_source(actor, old, **details)
        require_in_use(lock_source(source))
        if _was_sent(old):
            _retire(old)
            new.pk, new.public_id = None, new_public_id()
            new.first_version_id = old.first_version_id or old.pk
        # The new text or picture may be someone else's, so the old version keeps its own details.
        fill(new, {name: details[name] for name in DETAILS if name in details})
        new.digest = content_digest(new.image_path, new.passage)
        new.save()
        drop_if_unused(old.image)
        record_event(
            actor, member.project, Verb.SOURCE_CORRECTED, source=old.public_id, version=new.public_id
        )
        for item in items:
            if item.state in (*EDITABLE, State.WITHDRAWN):
                _attach(item, new)
                record_event(actor, item, Verb.SOURCE_CORRECTED)
    return new


@transaction.atomic
def remove_source(actor: User, source: Source) -> None:
    """Drafts lose it. If nothing was ever sent with it, its passage and picture are erased."""
    member = require_corrector(actor, source)
    items, source = _lock(source)
    if source.retired and not source.latest_version():
        return
    require_in_use(source)
    using = Item.objects.filter(source__in=source.versions(), copy_of=None, original=None)
    if using.exclude(state__in=[State.DRAFT, State.WITHDRAWN]).exists():
        raise Conflict(_("Items have been sent with this source. Withdraw them first, or correct it."))
    image = source.image
    if not _was_sent(source):
        source.passage, source.image, source.missing_image, source.digest = "", None, "", ""
    _retire(source)
    drop_if_unused(image)
    record_event(actor, member.project, Verb.SOURCE_REMOVED, source=source.public_id)
    for item in items:
        if item.state == State.DRAFT:
            _attach(item, None)
            record_event(actor, item, Verb.SOURCE_REMOVED)


def follow_source(item: Item) -> None:
    """Move a locked, editable item on from a source that was corrected or removed while it was away.

    A translation keeps its original's source, and moves on when that is sent again.
    """
    if item.source and item.source.retired and not item.original_id:
        _attach(item, item.source.latest_version())


def require_corrector(actor: User, source: Source) -> access.Member:
    member = access.require_collector(actor, source.locale)
    if not can_correct(member, source):
        raise PermissionDenied(
            _("Only an admin, a lead or whoever added this source can correct or remove it.")
        )
    return member


def _lock(source: Source) -> tuple[list[Item], Source]:
    # Items before the source, which is the order in which an edit takes the two locks.
    using = Item.objects.filter(source__in=source.versions(), copy_of=None, original=None).order_by("pk")
    return [lock_item(pk) for pk in using.values_list("pk", flat=True)], lock_source(source)


def _was_sent(source: Source) -> bool:
    return Revision.objects.filter(source=source).exists()


def _retire(source: Source) -> None:
    # Whatever refuses or leaves out a source that is not relevant then does the same with this one.
    source.retired, source.relevance = True, Source.Relevance.REJECTED
    source.save()


def _attach(item: Item, source: Source | None) -> None:
    if not (source and source.missing_image):
        forget_missing([item], item.source.missing_image if item.source else "")
    item.source, item.has_image = source, bool(source and source.has_picture)
    item.save(update_fields=["source", "has_image"])
    draft = item.draft
    if not (source and find_evidence(source.passage, draft.evidence, draft.evidence_occurrence)):
        draft.evidence, draft.evidence_occurrence = "", 1
    draft.save(update_fields=["evidence", "evidence_occurrence"])
    reindex_item(item, draft_record(item))
