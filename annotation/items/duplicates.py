"""Finding an item's duplicates among its locale's items, through an index in the database."""

import functools
import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from annotation import access
from annotation.checks import DuplicateIndex, Finding, Signature, duplicate_finding, phrase, signature
from annotation.core.records import Record
from annotation.items.records import draft_record, with_drafts
from annotation.models import DuplicateKey, Item, Phase, State
from annotation.models.bulk_insert import insert_tuples

# Templated questions crowd into a few keys. These caps keep a look-up's cost fixed.
PER_KEY = 20
NEAR_CANDIDATES = 12
TABLE = DuplicateKey._meta.db_table


@functools.cache
def _salt(locale_id: int) -> int:
    return int.from_bytes(hashlib.sha256(str(locale_id).encode()).digest()[:8], signed=True)


def local_keys(locale_id: int, keys: Iterable[int]) -> list[int]:
    """Mixing the locale into each key keeps other countries out of a look-up with no join."""
    salt = _salt(locale_id)
    return [key ^ salt for key in dict.fromkeys(keys)]


def index_items(signed: Iterable[tuple[int, int, Signature]]) -> None:
    """Takes each item's id, its locale's id and its signature."""
    rows = sorted((key, pk) for pk, locale_id, mark in signed for key in local_keys(locale_id, mark.keys))
    insert_tuples(DuplicateKey, DuplicateKey._meta.concrete_fields, rows)


def reindex_item(item: Item, record: Record) -> None:
    DuplicateKey.objects.filter(item=item).delete()
    index_items([(item.pk, item.locale_id, signature(record))])


def keyless(record: Record) -> Signature:
    native, english = map(record.format.present, (record.native, record.english))
    return signature(replace(record, native=native, english=english, answer_index=None))


def duplicate_findings(member: access.Member, item: Item, record: Record) -> list[Finding]:
    mark = signature(record)
    index: DuplicateIndex[Item] = DuplicateIndex(member.project.passage_in_question)
    for other, other_mark in sorted(_comparable(member, item, record, mark), key=lambda pair: pair[0].pk):
        index.add(other_mark, other)
    if not (match := index.find(mark)):
        return []
    code, other = match
    # A rejected item's key may be what was wrong with it, and a later copy must not block the original.
    doubtful = other.state == State.REJECTED or (item.round and other.pk > item.pk)
    # A translator cannot change the key, so an error would leave them no way on.
    if code == "conflicting-key" and (doubtful or item.original_id):
        code = "duplicate-item"
    label = phrase("rejected-item" if other.state == State.REJECTED else "item", id=other.public_id)
    return [duplicate_finding(code, label, item.item_kind, other_id=other.public_id)]


def _comparable(
    member: access.Member, item: Item, record: Record, mark: Signature
) -> list[tuple[Item, Signature]]:
    if not member.answers_blind:
        return [
            (other, signature(draft_record(other))) for other in _candidates(item, mark, Item.objects.all())
        ]
    # Any hint that depends on a hidden item's key would give it away, one guess at a time.
    readable = access.items(member)
    hidden = Item.objects.exclude(Exists(readable.filter(pk=OuterRef("pk"))))
    return [
        *((other, signature(draft_record(other))) for other in _candidates(item, mark, readable)),
        *((other, keyless(draft_record(other))) for other in _candidates(item, keyless(record), hidden)),
    ]


def _candidates(item: Item, mark: Signature, among: QuerySet[Item]) -> list[Item]:
    exact = local_keys(item.locale_id, mark.exact_keys)
    hits = [row for row in _hits(local_keys(item.locale_id, mark.keys)) if row[1] != item.pk]
    nearest = Counter(pk for _key, pk in hits).most_common(NEAR_CANDIDATES)
    wanted = {pk for key, pk in hits if key in exact} | {pk for pk, _count in nearest}
    others = with_drafts(among.filter(pk__in=wanted))
    return [other for other in others if other.locale_id == item.locale_id and _counts(other, item)]


def _counts(other: Item, item: Item) -> bool:
    """The finding falls on the later item, and a mere draft never holds up an older one."""
    if other.state == State.WITHDRAWN or (other.phase == Phase.GOLD) != (item.phase == Phase.GOLD):
        return False
    if item.pk is None or (other.pk < item.pk and not _being_translated(other)):
        return True
    # A translation gets its id when it is asked for, which can be long before it is written.
    return (
        other.state not in (State.DRAFT, State.REJECTED)
        and not _being_translated(other)
        and (item.state in (State.DRAFT, State.CHANGES_REQUESTED) or _being_translated(item))
    )


def _being_translated(item: Item) -> bool:
    return bool(item.original_id) and item.state == State.IN_TRANSLATION


def _hits(keys: list[int]) -> list[tuple[int, int]]:
    if not keys:
        return []
    # The ORM cannot put a limit on each part of a union in SQLite.
    part = f'SELECT "key", item_id FROM {TABLE} WHERE "key" = %s ORDER BY item_id DESC LIMIT {PER_KEY}'
    with connection.cursor() as cursor:
        cursor.execute(" UNION ALL ".join(f"SELECT * FROM ({part}) AS k{n}" for n in range(len(keys))), keys)
        return list(cursor.fetchall())
