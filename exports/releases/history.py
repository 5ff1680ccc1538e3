"""What earlier releases settle for a new one: the split of each item, and whose keys are public."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models.functions import Coalesce

from annotation.models import Project, Source
from annotation.models.chunks import in_chunks
from exports.models import DEV, TEST, Reason, Release
from exports.releases.arranging import Ties, groups_of, lot, ties_of


class Placing(NamedTuple):
    """By item id. An item that is in neither may go to either split."""

    splits: dict[str, str]
    held_back: dict[str, str]


@dataclass
class History:
    """Items, sources, passages and pictures are all known here by their ties. An item's own is `lot(id)`."""

    splits: dict[int, str] = field(default_factory=dict)
    public: set[int] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.splits or self.public)

    def place(self, items: Sequence[tuple[str, Ties]], withhold_keys: bool) -> Placing:
        known = dict.fromkeys(self.public if withhold_keys else (), DEV) | self.splits
        wanted = [{known[tie] for tie in (lot(item), *ties) if tie in known} for item, ties in items]
        placing = Placing({}, {})
        for group in groups_of([ties for _item, ties in items]):
            in_group = set().union(*(wanted[place] for place in group))
            for place in group:
                item, ties = items[place]
                # Where a group spans both splits, only those that link nothing new to it can stay.
                splits = wanted[place] if all(tie in known for tie in ties) else in_group
                if withhold_keys and TEST in splits and lot(item) in self.public:
                    placing.held_back[item] = Reason.KEY_PUBLIC.value
                elif len(splits) > 1:
                    placing.held_back[item] = Reason.BOTH_SPLITS.value
                elif splits:
                    placing.splits[item] = min(splits)
        return placing


def precedents(project: Project) -> list[Release]:
    releases = project.releases.defer("archives").order_by("pk")
    return [release for release in releases if release.sets_splits or release.first_published_at]


def summary(releases: list[Release]) -> list[tuple[Any, ...]]:
    """Differs whenever the history that they make could."""
    return [(each.pk, each.first_published_at, each.hidden_test_ended_at) for each in releases]


def read_history(releases: list[Release]) -> History:
    history, claims = History(), dict[int, tuple[int, int, str]]()
    sources = source_ties(releases[0].project) if releases else {}
    for release in releases:
        published, sets_splits = bool(release.first_published_at), release.sets_splits
        for item, source, split in release.items.values_list("item__public_id", "revision__source", "split"):
            ties = (lot(item), *sources.get(source, ()))
            if published and (split == DEV or not release.withhold_keys):
                history.public.update(ties)
            if sets_splits:
                # Releases of 0.1.0 may disagree. What was published counts most, and then the newest.
                weight = published * (2 if split == DEV else release.has_hidden_test)
                claim = (weight, release.pk, split)
                claims.update({tie: max(claim, claims.get(tie, claim)) for tie in ties})
    history.splits = {tie: split for tie, (_weight, _pk, split) in claims.items()}
    return history


def source_ties(project: Project) -> dict[int, Ties]:
    """From the sources themselves, because a release may have left their passages out."""
    sources = Source.objects.filter(locale__project=project)
    # The versions of a corrected source are one source.
    first = Coalesce("first_version__public_id", "public_id")
    rows = in_chunks(sources.values_list("pk", first, "passage", "image__sha256"))
    return {pk: ties_of(public_id, passage, image or "") for pk, public_id, passage, image in rows}
