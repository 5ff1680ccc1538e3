"""What a release's errata mean for its scores."""

from collections import defaultdict

from annotation.core.defects import Defect
from annotation.items.objections import open_objections
from annotation.models import Item, State
from exports.errata.entries import errata, pinned
from exports.errata.key_changes import Story, stories
from exports.models import Release, ReleaseItem


def corrections(release: Release) -> dict[str, int | None]:
    """An item with an erratum is struck out, unless a wrong key was its only fault and has been mended."""
    defects: dict[str, set[str]] = defaultdict(set)
    for entry in errata(release):
        defects[entry.item].update(entry.defects)
    found: dict[str, int | None] = dict.fromkeys(sorted(defects))
    keys = [item for item, codes in defects.items() if codes == {Defect.WRONG_KEY}]
    # A typed answer was graded against the faulty key, so its item is struck out.
    chosen = release.held().filter(item__public_id__in=keys, revision__answer_index__isnull=False)
    mendable = chosen.select_related("item__original")
    # A translation's key is mended in its original.
    pins = [pin for pin in mendable if _approval_stands(pin.item.original or pin.item)]
    originals = [pin.item.family_id for pin in pins]
    told, released = (
        stories(originals),
        dict(pinned(release).filter(item__in=originals).values_list("item", "pk")),
    )
    return found | {
        pin.item.public_id: _mended_key(pin, released[original], told[original])
        for pin, original in zip(pins, originals, strict=True)
    }


def _approval_stands(item: Item) -> bool:
    """Also while it is reopened with no defect found, so that scores do not change back and forth."""
    if item.state in (State.WITHDRAWN, State.REJECTED):
        return False
    return item.state == State.APPROVED or not any(o.event.data.get("defects") for o in open_objections(item))


def _mended_key(pin: ReleaseItem, released: int, story: Story) -> int | None:
    """Old answers fit a new key only if the question and its options are as they were, in any order."""
    was = story.versions[released]
    key = story.key_among(story.approvals[-1][1], was) if story.approvals else None
    return None if key in (None, was.key) else pin.option_order.index(str(key))
