"""What a new revision of an original does to its translations.

If its words are the same, they take its key, order, tags and source, and keep their review. Otherwise they
are left as they are, and so are stale.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from annotation.core.records import Record
from annotation.families.creating import inherited
from annotation.families.ordering import Order, option_order, outline, outlined, reordered, same_words
from annotation.items.amendments import store_amendments
from annotation.items.duplicates import reindex_item
from annotation.items.records import draft_record, revision_record, store_text
from annotation.items.states import move
from annotation.models import Draft, Event, Item, Revision, State, User, Verb
from annotation.models.bulk_insert import insert_rows, update_rows

# In these states an item reads as its revision does.
FROZEN = (State.IN_REVIEW, State.APPROVED, State.REJECTED)
ITEM_COLUMNS = ("id", "version", "revision_id")
DRAFT_COLUMNS = (
    "item_id",
    "text",
    "answer_index",
    "search",
    "evidence",
    "evidence_occurrence",
    "findings",
    "tab",
)


@dataclass(frozen=True)
class Step:
    """From the original's revision that a translation follows, to its present one."""

    revision: Revision
    order: Order
    same_words: bool


def carry_over(actor: User, originals: Iterable[Item]) -> None:
    """Call with locked items that have just been given new revisions, whether or not they are saved yet."""
    by_id = {item.pk: item for item in originals if not item.original_id}
    live = Item.objects.filter(original__in=by_id).exclude(state=State.WITHDRAWN).order_by("pk")
    # Locked first, so that the drafts are current too.
    if not list(live.select_for_update(no_key=True).values_list("pk")):
        return
    translations = list(live.select_related("draft", "source__image").prefetch_related("locale"))
    for item in translations:
        item.original = by_id[item.original_id or 0]
    steps = _steps(translations)
    following = [item for item in translations if steps[item.pk].same_words or _unwritten(item)]
    retagged = {item.pk for item in following if item.tags != steps[item.pk].revision.tags}
    rearranged = {item.pk for item in following if _follow(item, steps[item.pk])}
    changed = rearranged | retagged
    frozen = [item for item in following if item.state in FROZEN and item.pk in changed]
    numbers = store_amendments(actor.pk, [(item, draft_record(item)) for item in frozen])
    _save(following)
    events = []
    for item, number in zip(frozen, numbers, strict=True):
        if item.state == State.IN_REVIEW and item.pk in rearranged:
            # A new round, because whoever holds it was shown the old key, order or picture.
            move(actor, item, State.IN_REVIEW, Verb.TRANSLATION_FOLLOWED, revision=number)
        else:
            events.append({"item_id": item.pk, "data": {"revision": number}})
    project_id = translations[0].project_id
    insert_rows(Event, events, verb=Verb.TRANSLATION_FOLLOWED, project_id=project_id, actor_id=actor.pk)


def catch_up(translation: Item) -> None:
    """Give a locked translation's draft the key, order, tags and source that its original has now.

    It is then no longer stale, so the caller must see to it that its words are checked and reviewed.
    """
    if translation.is_stale:
        _follow(translation, _steps([translation])[translation.pk])
        _save([translation])


def _original(item: Item) -> Item:
    assert item.original
    return item.original


def _steps(translations: list[Item]) -> dict[int, Step]:
    ids = {pk for item in translations for pk in (item.translates_id, _original(item).revision_id)}
    revisions = (
        Revision.objects.select_related("source__image").prefetch_related("renditions").in_bulk(ids - {None})
    )
    # Once a translation is edited, it may follow what the unsent original said at that time.
    unedited = [item for item in translations if not item.translates_id and item.version == 1]
    imports = Event.objects.filter(item__in=unedited, verb=Verb.IMPORTED, data__has_key="outline")
    outlines = dict(imports.values_list("item", "data__outline"))
    known: dict[tuple[int, int | None], Step] = {}
    steps = {}
    for item in translations:
        original = _original(item)
        present = revisions[original.revision_id]
        if item.pk in outlines:
            old, new = outlined(outlines[item.pk]), outlined(outline(revision_record(original, present)))
            steps[item.pk] = Step(
                present, option_order(old, new), original.version == 1 or same_words(old, new)
            )
            continue
        if (key := (original.pk, item.translates_id)) not in known:
            known[key] = _step(original, revisions.get(item.translates_id), present)
        steps[item.pk] = known[key]
    return steps


def _step(original: Item, followed: Revision | None, present: Revision) -> Step:
    new = revision_record(original, present)
    if not followed:
        # Both were imported as drafts, so only an original that nobody has edited is known to be the same.
        return Step(present, option_order(new, new), same_words=original.version == 1)
    old = revision_record(original, followed)
    return Step(present, option_order(old, new), same_words(old, new))


def _unwritten(item: Item) -> bool:
    return not item.draft.language_count and not item.revision_id


def _follow(item: Item, step: Step) -> bool:
    """Saves nothing but the index of duplicates. Returns whether the key, order or source has changed."""
    draft, revision, was = item.draft, step.revision, draft_record(item)
    before = (was.answer_index, was.native.options, item.source_id)
    for name, value in inherited(_original(item)).items():
        setattr(item, name, value)
    item.source, item.tags = revision.source, revision.tags
    draft.evidence, draft.evidence_occurrence = revision.evidence, revision.evidence_occurrence
    record = draft_record(item)
    record.answer_index = revision.answer_index
    if record.native.options:
        _reorder(item, record, step.order)
    store_text(draft, record)
    changed = before != (record.answer_index, record.native.options, item.source_id)
    if changed or step.order != list(range(len(step.order))):
        # An editor that is open must not save the old order over the new.
        item.version, draft.tab = item.version + 1, ""
    if changed and record.native:
        reindex_item(item, record)
    return changed


def _reorder(item: Item, record: Record, order: Order) -> None:
    if order == list(range(len(record.native.options))):
        return
    record.native.options = reordered(record.native.options, order)
    fields = {f"options.{was}": f"options.{now}" for now, was in enumerate(order)}
    item.draft.findings = [f | {"field": fields.get(f["field"], f["field"])} for f in item.draft.findings]


def _save(items: list[Item]) -> None:
    names = (*ITEM_COLUMNS, *inherited(items[0])) if items else ()
    update_rows(Item, [{name: getattr(item, name) for name in names} for item in items])
    update_rows(Draft, [{name: getattr(item.draft, name) for name in DRAFT_COLUMNS} for item in items])
