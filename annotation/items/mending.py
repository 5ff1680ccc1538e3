"""Applying a fix that reviewers have agreed on, without its author and without a further review."""

from annotation import access
from annotation.activity.events import record_event
from annotation.items.changes import Changes, changed_record
from annotation.items.drafts import refresh_findings
from annotation.items.duplicates import reindex_item
from annotation.items.records import draft_record, store_text
from annotation.items.revisions import freeze
from annotation.items.states import move
from annotation.models import Item, Revision, State, User, Verb
from annotation.projects.terms import Vocabulary


def apply_fix(actor: User, item: Item, fix: Changes, verb: Verb) -> Revision:
    """`item` is locked, and approved or in review. It ends approved, and its translations follow as usual.

    Its writers stay, as when an author accepts a fix, since credit and the licence follow them.
    """
    draft = item.draft
    record = changed_record(draft_record(item), fix, Vocabulary(item.project_id))
    store_text(draft, record)
    draft.file_findings, draft.tab = [], ""
    refresh_findings(access.get_member(actor, item.project_id), item, record)
    draft.save()
    reindex_item(item, record)
    item.version += 1
    revision = freeze(actor, item, record, keep_writers=True)
    if item.state == State.APPROVED:
        item.save()
        record_event(actor, item, verb, state=State.APPROVED.value, revision=revision.number)
    else:
        move(actor, item, State.APPROVED, verb, revision=revision.number)
    return revision
