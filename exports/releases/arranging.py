"""Seeded splits and key positions. Chance comes from SHA-256, so it is the same on every Python."""

import hashlib
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotation.core.answer_formats import CHOICE, Format
from annotation.core.records import Record
from exports.models import DEV

Ties = tuple[int, ...]


class Slot(NamedTuple):
    """The little that arranging needs of an item. Its translations share its slot."""

    id: str
    country: str
    pictured: bool
    key: int
    options: int
    fixed: bool
    format: Format = CHOICE

    @property
    def stratum(self) -> tuple[bool, Format]:
        """Scores are reported apart for each, so each gets its share of a dev split."""
        return self.pictured, self.format


def lot(*parts: object) -> int:
    return int.from_bytes(hashlib.sha256("\n".join(map(str, parts)).encode()).digest()[:7])


def family_of(record: Record) -> str:
    return record.original_id or record.id


def slot_for(record: Record, fixed: bool) -> Slot:
    options = len(record.sides()[0].wording.options)
    family, country = family_of(record), sys.intern(record.country)
    fixed = fixed or not record.format.shuffles
    return Slot(family, country, bool(record.image), record.answer_index or 0, options, fixed, record.format)


def dev_split(
    slots: Sequence[Slot], ties: Sequence[Ties], percent: int, seed: int, settled: Mapping[str, str]
) -> set[int]:
    """The places of the dev items: whole groups, near `percent` of each stratum of each country.

    `settled` has the splits, by id, that are not left to chance. It covers whole groups.
    """
    dev = {place for place, slot in enumerate(slots) if settled.get(slot.id) == DEV}
    if not percent:
        return dev
    wanted: dict[tuple[str, object], float] = defaultdict(float)
    for place, slot in enumerate(slots):
        wanted[slot.country, slot.stratum] += percent / 100 - (place in dev)
    free = (group for group in groups_of(ties) if slots[group[0]].id not in settled)
    groups = sorted(free, key=lambda group: lot(seed, "split", slots[group[0]].id))
    # The second round makes up, across countries, what was too little for a group in each.
    for pooled in (False, True):
        for group in (group for group in groups if group[0] not in dev):
            first = slots[group[0]]
            room = wanted[first.country, first.stratum]
            if pooled and room > 0:
                room = sum(left for (_country, stratum), left in wanted.items() if stratum == first.stratum)
            if len(group) < 2 * room:
                dev.update(group)
                for place in group:
                    wanted[slots[place].country, slots[place].stratum] -= 1
    return dev


def groups_of(ties: Sequence[Ties]) -> list[list[int]]:
    """Union-find. SciPy's would take longer to load than this takes to run."""
    parents = list(range(len(ties)))

    def root(place: int) -> int:
        while parents[place] != place:
            parents[place] = parents[parents[place]]
            place = parents[place]
        return place

    first: dict[int, int] = {}
    for place, own in enumerate(ties):
        for tie in own:
            parents[root(place)] = root(first.setdefault(tie, place))
    groups: dict[int, list[int]] = defaultdict(list)
    for place in range(len(ties)):
        groups[root(place)].append(place)
    return list(groups.values())


def balanced_keys(slots: Sequence[Slot], dev: set[int], seed: str) -> list[int]:
    """Each item's new key position: the one least used in its country, and then in the release.

    Items with as many options are balanced among themselves, or those with more would get the last letters.
    """
    fixed = [slot for slot in slots if slot.fixed and slot.format.shuffles]
    in_country = Counter((slot.country, slot.options, slot.key) for slot in fixed)
    in_all = Counter((slot.options, slot.key) for slot in fixed)
    keys = [slot.key for slot in slots]
    movable = (place for place, slot in enumerate(slots) if not slot.fixed)
    # One split after the other, so that each is even by itself too.
    for place in sorted(movable, key=lambda place: (place in dev, lot(seed, "turn", slots[place].id))):
        slot, count = slots[place], slots[place].options
        uses = [(in_country[slot.country, count, key], in_all[count, key]) for key in range(count)]
        least = [key for key, used in enumerate(uses) if used == min(uses)]
        keys[place] = least[lot(seed, "key", slot.id) % len(least)]
        in_country[slot.country, count, keys[place]] += 1
        in_all[count, keys[place]] += 1
    return keys


def option_order(slot: Slot, new_key: int, seed: str) -> list[int]:
    """Old positions in their new order. The others move too: in a sorted list, a moved key stands out."""
    if slot.fixed:
        return list(range(slot.options))
    others = (position for position in range(slot.options) if position != slot.key)
    order = sorted(others, key=lambda position: lot(seed, "option", slot.id, position))
    order.insert(new_key, slot.key)
    return order


def reorder(record: Record, order: Sequence[int]) -> None:
    if not order:
        return
    for side in record.sides():
        side.wording.options = [side.wording.options[position] for position in order]
    record.answer_index = order.index(record.answer_index or 0)
