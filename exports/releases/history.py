"""What earlier releases settle for a new one: the split of each item, and whose keys are public."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from annotation.models import Project
from exports.models import DEV, TEST, WITHOUT_PASSAGE, HoldReason, Release, ReleaseItem
from exports.releases.arranging import groups_of
from exports.releases.ties import Links, links_of


class Placing(NamedTuple):
    """By family. One that is in neither may go to either split."""

    splits: dict[str, str]
    held_back: dict[str, str]


@dataclass
class History:
    """By tie. `public` are those of questions that were published with keys. `told` give a key away."""

    splits: dict[int, str] = field(default_factory=dict)
    public: set[int] = field(default_factory=set)
    told: set[int] = field(default_factory=set)

    def place(
        self, families: Mapping[str, Links], withhold_keys: bool, asks_passages: bool = False
    ) -> Placing:
        items = list(families.items())
        known = dict.fromkeys(self.public if withhold_keys else (), DEV) | self.splits
        ties = [links.ties for _item, links in items]
        wanted = [{known[tie] for tie in own if tie in known} for own in ties]
        placing = Placing({}, {})
        for group in groups_of(ties):
            in_group = set().union(*(wanted[place] for place in group))
            new = Counter(tie for place in group for tie in set(ties[place]) if tie not in known)
            for place in group:
                item, links = items[place]
                # Where a group spans both splits, only those that link nothing new to it can stay.
                splits = in_group if any(new[tie] > 1 for tie in ties[place]) else wanted[place]
                telling = links.telling(with_passage=not asks_passages)
                if withhold_keys and TEST in splits and self.told.intersection(telling):
                    placing.held_back[item] = HoldReason.KEY_PUBLIC.value
                elif len(splits) > 1:
                    placing.held_back[item] = HoldReason.BOTH_SPLITS.value
                elif splits:
                    placing.splits[item] = min(splits)
        return placing


def precedents(project: Project) -> list[Release]:
    releases = project.releases.defer("archives").order_by("pk")
    return [release for release in releases if release.sets_splits or release.first_published_at]


def summary(releases: list[Release]) -> list[tuple[Any, ...]]:
    """Differs whenever the history that they make could."""
    return [(each.pk, each.first_published_at, each.hidden_test_ended_at) for each in releases]


def links_across(project_id: int, releases: list[Release], revisions: Iterable[int] = ()) -> dict[int, Links]:
    """Those of all that the releases hold, and of these further revisions."""
    released = ReleaseItem.objects.filter(release__in=releases).values_list("revision", flat=True)
    return links_of(project_id, {*released, *revisions})


def read_history(releases: list[Release], links: Mapping[int, Links]) -> History:
    history, claims = History(), dict[int, tuple[int, int, str]]()
    for release in releases:
        published, sets_splits = bool(release.first_published_at), release.sets_splits
        if published:
            history.told |= told_by(release, links)
        for revision, split in release.items.values_list("revision", "split"):
            ties = links[revision].ties
            if published and (split == DEV or not release.withhold_keys):
                history.public.update(ties)
            if sets_splits:
                # Releases of 0.1.0 may disagree. What was published counts most, and then the newest.
                weight = published * (2 if split == DEV else release.has_hidden_test)
                claim = (weight, release.pk, split)
                claims.update({tie: max(claim, claims.get(tie, claim)) for tie in ties})
    history.splits = {tie: split for tie, (_weight, _pk, split) in claims.items()}
    return history


def told_by(release: Release, links: Mapping[int, Links]) -> set[int]:
    """The ties by which its published variant gives keys away. A passage holds its questions' keys."""
    rows = release.items.filter(split=DEV) if release.withhold_keys else release.items.all()
    shown = rows.annotate(bare=WITHOUT_PASSAGE).values_list("revision", "bare")
    told = {tie for revision, bare in shown for tie in links[revision].telling(with_passage=not bare)}
    asked = release.items.values_list("revision", flat=True) if release.passage_in_question else []
    return told.union(*(links[revision].passage for revision in asked))
