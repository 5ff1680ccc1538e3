"""Noticing, from letters alone, that a model saw the options in another order than the release's."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotation.files import Refusal
from evaluation.runs.scope import Pinned
from exports.models import Release

# In standard errors. Chance alone gets this far about once in 700 times.
DOUBTFUL = 3
# And this far, once in 30,000.
CERTAIN = 4


class OtherOrder(NamedTuple):
    """By released row, where its right option stands here and where it stood there, if those differ."""

    name: str
    keys: Mapping[int, tuple[int, int]]


def other_orders(release: Release, items: Iterable[Pinned]) -> list[OtherOrder]:
    """Only moved options count. A key that was corrected is a good reason to fit the other release better."""
    keys = {item.pk: key for item in items if (key := item.record.answer_index) is not None}
    rows = release.held().values_list("pk", "revision", "option_order")
    written = {
        revision: (pk, int(order[keys[pk]]) if order else keys[pk])
        for pk, revision, order in rows
        if pk in keys
    }
    places = {_("the items as they were written or imported"): dict(written.values())}
    for other in release.project.releases.exclude(pk=release.pk).order_by("pk"):
        places[_("release %(name)s") % {"name": other.name}] = {
            pk: order.index(str(key)) if order else key
            for revision, order in other.held().values_list("revision", "option_order")
            if revision in written
            for pk, key in [written[revision]]
        }
    return [
        OtherOrder(name, {pk: (keys[pk], key) for pk, key in there.items() if key != keys[pk]})
        for name, there in places.items()
    ]


def check_order(model: str, chosen: Iterable[tuple[int, int]], orders: Iterable[OtherOrder]) -> str:
    """`chosen` pairs released rows with options. Refuses what is certain, and returns a doubt in words."""
    options, doubt = dict(chosen), ""
    for order in orders:
        rows = [(options[pk], *keys) for pk, keys in order.keys.items() if pk in options]
        here, there = (sum(row[0] == row[side] for row in rows) for side in (1, 2))
        # What a mere liking for some letters would earn there, over what it would earn here.
        letters = Counter(row[0] for row in rows)
        liking = sum(letters[other] - letters[own] for _option, own, other in rows) / max(len(rows), 1)
        error = math.sqrt(here + there)
        values = {"model": model, "order": order.name, "here": here, "there": there, "n": len(rows)}
        finding = _(
            "The letters of %(model)s fit the order of options in %(order)s better than this release's. "
            "Of %(n)d questions whose right option has moved, they get %(there)d there and %(here)d here."
        )
        if there - here - max(liking, 0) > CERTAIN * error:
            raise Refusal(finding % values + " " + _("Ask the model with this release's own files."))
        if there - here > DOUBTFUL * error:
            doubt = doubt or finding % values
    return doubt
