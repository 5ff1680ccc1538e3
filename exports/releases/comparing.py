"""What differs between two releases. Options that were only shuffled are no change."""

import hashlib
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
    before = dict(_fingerprints(old))
    counts = Counter(dict.fromkeys([*KINDS, "unchanged", "reordered", "moved"], 0))
    differences = []
    for public_id, (digest, order, split) in _fingerprints(new):
        was = before.pop(public_id, None)
        if was and was[0] == digest:
            counts.update(unchanged=1, reordered=int(was[1] != order), moved=int(was[2] != split))
        else:
            differences.append(ItemDifference("changed" if was else "added", public_id))
    differences += [ItemDifference("removed", public_id) for public_id in before]
    counts.update(difference.kind for difference in differences)
    return Comparison(counts, sorted(differences, key=lambda found: list(KINDS).index(found.kind)))


def details(old: Release, new: Release, differences: Sequence[ItemDifference]) -> list[Detail]:
    ids = [difference.id for difference in differences]
    before, after = _rows(old, ids), _rows(new, ids)
    return [_detail(kind, before.get(public_id), after.get(public_id)) for kind, public_id in differences]


def _as_written(line: str, option_order: str) -> Record:
    record = Record.from_dict(json.loads(line))
    reorder(record, [option_order.index(str(position)) for position in range(len(option_order))])
    # Which extra columns it holds is a choice of the release, and no change to an item.
    record.extra = {}
    # A large release keeps its pictures in subfolders.
    record.image = record.image.rpartition("/")[2]
    return record


def _fingerprints(release: Release) -> Iterator[tuple[str, tuple[bytes, str, str]]]:
    for line, order, split in in_chunks(release.held().values_list("line", "option_order", "split")):
        record = _as_written(line, order)
        yield record.id, (hashlib.sha256(json.dumps(record.as_dict()).encode()).digest(), order, split)


def _rows(release: Release, ids: list[str]) -> dict[str, ReleaseItem]:
    rows = release.held().filter(item__public_id__in=ids).select_related("item__locale")
    return {row.item.public_id: row for row in rows}


def _detail(kind: str, *rows: ReleaseItem | None) -> Detail:
    held = [row for row in rows if row]
    old, new = (_as_written(row.line, row.option_order) for row in (held[0], held[-1]))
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
