"""What differs between two releases. Options that were only shuffled are no change."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from annotation.core.diffs import Change, diff, record_changes
from annotation.core.records import SOURCE_FIELDS, Record
from annotation.models import Locale
from annotation.models.chunks import in_chunks
from exports.models import Release, ReleaseItem
from exports.releases.arranging import reorder

KINDS = {"added": _("Added"), "removed": _("Removed"), "changed": _("Changed")}


class ItemDifference(NamedTuple):
    kind: str
    id: str


class Copy(NamedTuple):
    """An item as one release holds it."""

    line: str
    option_order: str
    split: str


@dataclass(frozen=True)
class Comparison:
    """`counts` also has "unchanged", and among those "reordered" and "moved" (to the other split)."""

    counts: Counter[str]
    differences: list[ItemDifference]


@dataclass(frozen=True)
class Detail:
    kind: str
    record: Record
    locale: Locale
    fields: list[str]
    changes: list[Change]


def compare(old: Release, new: Release) -> Comparison:
    before, after = (
        dict.fromkeys(release.held().values_list("item__public_id", flat=True)) for release in (old, new)
    )
    counts, changed = Counter(dict.fromkeys([*KINDS, "unchanged", "reordered", "moved"], 0)), []
    for public_id, was, now in _shared(old, new):
        if was == now or _as_written(was).as_dict() == _as_written(now).as_dict():
            reordered, moved = was.option_order != now.option_order, was.split != now.split
            counts.update(unchanged=1, reordered=int(reordered), moved=int(moved))
        else:
            changed.append(public_id)
    found = {
        "added": [each for each in after if each not in before],
        "removed": [each for each in before if each not in after],
        "changed": changed,
    }
    counts.update({kind: len(ids) for kind, ids in found.items()})
    return Comparison(counts, [ItemDifference(kind, each) for kind, ids in found.items() for each in ids])


def details(old: Release, new: Release, differences: Sequence[ItemDifference]) -> list[Detail]:
    ids = [difference.id for difference in differences]
    before, after = _rows(old, ids), _rows(new, ids)
    return [_detail(kind, before.get(public_id), after.get(public_id)) for kind, public_id in differences]


def _as_written(copy: Copy | ReleaseItem) -> Record:
    record, order = Record.from_dict(json.loads(copy.line)), copy.option_order
    reorder(record, [order.index(str(position)) for position in range(len(order))])
    # Which extra columns it holds is a choice of the release, and no change to an item.
    record.extra = {}
    # A large release keeps its pictures in subfolders.
    record.image = record.image.rpartition("/")[2]
    return record


def _shared(old: Release, new: Release) -> Iterator[tuple[str, Copy, Copy]]:
    both = new.held().filter(item__released__release=old, item__released__taken_down=False)
    earlier = [f"item__released__{name}" for name in Copy._fields]
    for public_id, *row in in_chunks(both.values_list("item__public_id", *earlier, *Copy._fields)):
        yield public_id, Copy(*row[: len(earlier)]), Copy(*row[len(earlier) :])


def _rows(release: Release, ids: list[str]) -> dict[str, ReleaseItem]:
    rows = release.held().filter(item__public_id__in=ids).select_related("item__locale")
    return {row.item.public_id: row for row in rows}


def _detail(kind: str, *rows: ReleaseItem | None) -> Detail:
    held = [row for row in rows if row]
    old, new = _as_written(held[0]), _as_written(held[-1])
    was, now = _flat(old), _flat(new)
    fields = [name for name in was | now if was.get(name) != now.get(name)]
    # `record_changes` covers what an author edits. These change without a new revision.
    others = [
        Change(name.replace("_", " ").capitalize(), None, diff(was[name] or "", now[name] or ""))
        for name in fields
        if name.startswith(("source_", "origin", "continent", "image")) and name != "source_id"
    ]
    keys = _key_changes(old, new) if old.has_options else []
    # A changed option is named by its letter in the later release.
    order = [int(position) for position in held[-1].option_order]
    reorder(old, order if len(held[0].option_order) == len(order) else list(map(int, held[0].option_order)))
    reorder(new, order)
    edits = record_changes(replace(old, answer_index=new.answer_index), new)
    return Detail(kind, new, held[-1].item.locale, fields, [*keys, *edits, *others])


def _key_changes(old: Record, new: Record) -> list[Change]:
    """As text, in each language: each release may have shuffled the options its own way."""
    was, now = (
        {side.suffix: side.wording.options[record.answer_index or 0] for side in record.sides()}
        for record in (old, new)
    )
    label = _("Right option") if new.format.shuffles else _("Answer")
    return [
        Change(str(label), suffix, [("delete", was[suffix]), ("insert", text)])
        for suffix, text in now.items()
        if was.get(suffix, text) != text
    ]


def _flat(record: Record) -> dict[str, Any]:
    data = record.as_dict()
    source = data.pop("source") or {}
    return data | {f"source_{name}": source.get(name) for name in SOURCE_FIELDS}
