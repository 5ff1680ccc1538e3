"""Turning stored rows into records, and back."""

from dataclasses import fields
from typing import Any

from django.db.models import Prefetch, QuerySet

from annotation.checks import search_form
from annotation.core.records import ENGLISH, Record, Side, SourceInfo, Wording
from annotation.models import Draft, Item, Rendition, Revision, Source

CHUNK = 500
LISTED = (
    *(
        "public_id",
        "kind",
        "format",
        "phase",
        "priority",
        "state",
        "state_since",
        "tags",
        "draft__text",
        "source__image__sha256",
    ),
    *("locale__country", "locale__language", "locale__direction", "author__name", "author__username"),
    *("original", "translates", "revision", "source__image__sha256"),
)
# A rendition has a column for each.
WORDING_FIELDS = tuple(field.name for field in fields(Wording))


def with_drafts(items: QuerySet[Item]) -> QuerySet[Item]:
    # Never prefetch a foreign key of many rows: Django joins the keys with OR, and SQLite stops at 1,000.
    return items.select_related("draft", "locale", "source__image", "original__locale")


def listed(items: QuerySet[Item]) -> QuerySet[Item]:
    """With all that a row of a list shows, the latest to move first."""
    rows = items.select_related("draft", "locale", "author", "source__image")
    originals = Prefetch("original", Item.objects.select_related("draft", "locale"))
    return rows.only(*LISTED).prefetch_related(originals).order_by("-state_since", "-pk")


def listed_by_id(ids: list[int]) -> list[Item]:
    return list(listed(Item.objects.filter(pk__in=ids)))


def draft_record(item: Item) -> Record:
    draft = item.draft
    record = _frame(item, item.source, item.tags, draft.answer_index)
    record.native = Wording.from_dict(draft.text, "", record.kind)
    record.english = Wording.from_dict(draft.text, "_en", record.kind)
    record.extra = dict(draft.extra)
    return record


def whole_revision(item: Item, pk: int) -> Revision:
    """With all that `revision_record` reads of it, in one query."""
    texts = list(Rendition.objects.select_related("revision__source__image").filter(revision=pk))
    revision = texts[0].revision
    revision.item, revision.texts = item, texts
    return revision


def revision_record(item: Item, revision: Revision) -> Record:
    record = _frame(item, revision.source, revision.tags, revision.answer_index)
    for rendition in revision.texts:
        wording = Wording(**{name: getattr(rendition, name) for name in WORDING_FIELDS})
        is_native = rendition.language != ENGLISH or record.original_id
        setattr(record, "native" if is_native else "english", wording)
    return record


def confirmed(item: Item, record: Record) -> Record:
    """The record as it leaves the project: with the difficulty that its validator set."""
    if item.confirmed_difficulty:
        record.tags["difficulty"] = item.confirmed_difficulty
    return record


def store_text(draft: Draft, record: Record) -> None:
    for name, value in draft_fields(record).items():
        setattr(draft, name, value)


def draft_fields(record: Record) -> dict[str, Any]:
    sides = record.sides()
    # No explanation and no key: a search must not tell which option is right.
    shown = 1 if record.format.supplies_options else None
    words = [text for side in sides for text in side.wording.lines[:shown]]
    return {
        "text": text_fields(record),
        "answer_index": record.answer_index,
        "language_count": len(sides),
        "search": search_form(" ".join([*words, *record.tags.values(), record.external_id])),
    }


def rendition_fields(side: Side) -> dict[str, Any]:
    return {"language": side.language, **{name: getattr(side.wording, name) for name in WORDING_FIELDS}}


def text_fields(record: Record) -> dict[str, Any]:
    kind, format = record.kind, record.format
    return {**record.native.as_dict("", kind, format), **record.english.as_dict("_en", kind, format)}


def source_info(source: Source) -> SourceInfo:
    return SourceInfo(
        source.public_id, source.kind, source.passage, source.url, source.licence, source.credit
    )


def _frame(item: Item, source: Source | None, tags: dict[str, str], answer_index: int | None) -> Record:
    # A validator's copy of a gold translation is of no family, but must read as if it were.
    original = item.original or (item.translates.item if item.translates else None)
    # A translation is about its original's country, wherever its language is spoken.
    about = (original or item).locale
    return Record(
        id=item.public_id,
        original_id=original.public_id if original else "",
        country=about.country,
        continent=about.continent,
        language=item.locale.language,
        answer_index=answer_index,
        tags=dict(tags),
        image=source.image_path if source else "",
        source=source_info(source) if source else None,
        kind=item.item_kind,
        format=item.item_format,
        external_id=item.external_id,
    )
