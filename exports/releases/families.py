"""A release takes, splits and shuffles whole families: each is an original with its translations."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from exports.models import HoldReason
from exports.releases.ties import Links


class Member(NamedTuple):
    """An item that nothing holds back by itself. `family` is its original's id, or else its own."""

    id: str
    family: str
    revision: int
    languages: tuple[str, ...]


def incomplete(members: Iterable[Member], wanted: Collection[str]) -> dict[str, str]:
    """The reason, by family, for each that lacks one of these languages."""
    if not wanted:
        return {}
    lacking: dict[str, set[str]] = defaultdict(lambda: set(wanted))
    for member in members:
        lacking[member.family].difference_update(member.languages)
    return {family: HoldReason.INCOMPLETE.value for family, left in lacking.items() if left}


def family_links(members: Iterable[Member], links: Mapping[int, Links]) -> dict[str, Links]:
    """What ties one language to a split, or gives its key away, does so for them all."""
    joined: dict[str, Links] = {}
    for member in members:
        own = links[member.revision]
        joined[member.family] = joined[member.family].joined(own) if member.family in joined else own
    return joined
