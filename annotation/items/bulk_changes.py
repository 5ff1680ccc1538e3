"""One change to everything that matches a filter: which items it touches, its preview, and starting it."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotation import access
from annotation.activity.events import record_event
from annotation.core.answer_formats import FORMATS
from annotation.core.kinds import Kind
from annotation.files import limits
from annotation.items.amending import AMENDABLE, Planner, clean_reason, for_correcting
from annotation.items.changes import clean_text
from annotation.items.corrections import Correction
from annotation.items.drafts import EDITABLE
from annotation.items.filters import tag_value
from annotation.items.replacing import Replacer
from annotation.jobs.many_items import as_runs
from annotation.jobs.queue import enqueue
from annotation.jobs.running import finish_job
from annotation.models import Item, Job, Phase, Role, State, Verb
from annotation.models.chunks import in_chunks
from annotation.projects.terms import Vocabulary

JOB = "bulk_change"
# Up to this many items are changed while the person waits.
AT_ONCE = 30


class Action(models.TextChoices):
    SET_TAG = "set_tag", gettext_lazy("Set a tag")
    REPLACE = "replace", gettext_lazy("Search and replace")
    REOPEN = "reopen", gettext_lazy("Reopen")
    WITHDRAW = "withdraw", gettext_lazy("Withdraw")


@dataclass(frozen=True)
class BulkChange:
    action: str
    # To set a tag: the axis, and its term. No term takes the tag off.
    tag: str = ""
    term: str = ""
    # To replace. With `review`, what is more than a typo goes back to review, and is not refused.
    find: str = ""
    replacement: str = ""
    whole_words: bool = False
    review: bool = False
    # To reopen: where to.
    state: str = State.IN_REVIEW.value

    @property
    def corrects(self) -> bool:
        return self.action in (Action.SET_TAG, Action.REPLACE)

    def replacer(self, kind: Kind) -> Replacer:
        return Replacer(kind, self.find, self.replacement, whole_words=self.whole_words)

    def changes(self, item: Item) -> dict[str, Any]:
        """As record fields."""
        if self.action == Action.REPLACE:
            return self.replacer(item.item_kind).changes(item.draft.text, item.item_format)
        return {"tags": {self.tag: self.term}} if self.action == Action.SET_TAG else {}


def actions_of(member: access.Member) -> list[Action]:
    member.require(Role.ADMIN, Role.ANALYST)
    return [action for action in Action if member.is_admin or action != Action.WITHDRAW]


def touched(
    member: access.Member, items: QuerySet[Item], change: BulkChange, as_of: datetime | None = None
) -> list[int]:
    """The ids of those that the change applies to. With `as_of`, none that came after that preview."""
    if change.action not in actions_of(member):
        member.require(Role.ADMIN)
    items = items.filter(copy_of=None).order_by("pk")
    if as_of:
        items = items.filter(Q(created_at__lte=as_of) if change.corrects else Q(state_since__lte=as_of))
    if change.corrects and not member.is_admin:
        items = items.filter(state__in=AMENDABLE)
    if change.action == Action.SET_TAG:
        # A translation has its original's tags.
        code, items = _code(member, change), items.filter(original=None)
        items = items.alias(now=Coalesce(tag_value(change.tag), Value(""), output_field=models.TextField()))
        return list(items.exclude(now=code).values_list("pk", flat=True))
    items = items.exclude(phase=Phase.GOLD)
    if change.action == Action.REPLACE:
        return _holding(member, items.filter(state__in=[*AMENDABLE, *EDITABLE]), change)
    wanted = Q(state=State.APPROVED) if change.action == Action.REOPEN else ~Q(state=State.WITHDRAWN)
    return list(items.filter(wanted).values_list("pk", flat=True))


def preview(member: access.Member, ids: list[int], change: BulkChange) -> list[Correction]:
    """What would become of these few items. Reopening and withdrawing correct nothing."""
    items = list(for_correcting(access.items(member).filter(pk__in=ids).order_by("pk")))
    if change.action == Action.REPLACE:
        # An explanation can give the key away.
        access.note_reveals(member.user, items)
    planner = Planner(member, review=change.review)
    return [planner.plan(item, change.changes(item)) for item in items]


def start_bulk_change(
    member: access.Member,
    items: QuerySet[Item],
    change: BulkChange,
    reason: str,
    as_of: datetime | None = None,
) -> Job:
    """The items are chosen now, so that none which comes to match later is changed unseen."""
    ids, reason = touched(member, items, change, as_of), clean_reason(reason)
    with transaction.atomic():
        job = queue_change(member, ids, change, reason)
        about = {"job": job.pk, "action": change.action, "items": len(ids)}
        record_event(member.user, member.project, Verb.BULK_CHANGE_STARTED, **about)
    return finish_if_small(job, ids)


def queue_change(member: access.Member, ids: list[int], change: BulkChange, reason: str) -> Job:
    """`ids` are in order."""
    return enqueue(member.user, member.project, JOB, change=asdict(change), reason=reason, items=as_runs(ids))


def finish_if_small(job: Job, ids: list[int]) -> Job:
    return finish_job(job) if len(ids) <= AT_ONCE else job


def _code(member: access.Member, change: BulkChange) -> str:
    vocabulary = Vocabulary(member.project.pk)
    if change.tag not in vocabulary.axes:
        raise ValidationError({"tag": _("This project has no such tag.")})
    term = clean_text("term", change.term, limits.MAX_FIELD_LENGTH)
    try:
        return vocabulary.resolve(change.tag, term) if term.strip() else ""
    except ValidationError as error:
        raise ValidationError({"term": error.messages}) from error


def _holding(member: access.Member, items: QuerySet[Item], change: BulkChange) -> list[int]:
    for name in ("find", "replacement"):
        clean_text(name, getattr(change, name), limits.MAX_FIELD_LENGTH)
    if not change.find:
        raise ValidationError({"find": _("Type the text to look for.")})
    replacer = change.replacer(member.project.item_kind)
    rows = in_chunks(items.values_list("pk", "draft__text", "format"))
    return [pk for pk, text, format in rows if replacer.changes(text, FORMATS[format])]
