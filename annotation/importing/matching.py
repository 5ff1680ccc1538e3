"""Finding the stored item that each row of an update names."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotation import access
from annotation.core.language_tags import base_language
from annotation.core.records import ENGLISH, Record
from annotation.files import Row
from annotation.files.errors import excerpt
from annotation.models import Locale, State

MOST_NAMED = 5


class Match(NamedTuple):
    """An item's primary key, or else why the row has none."""

    pk: int = 0
    refusal: str = ""


class Stored(NamedTuple):
    pk: int
    public_id: str
    external_id: str
    state: str
    locale_id: int
    country: str
    language: str


def match_rows(member: access.Member, rows: Sequence[Row], locale: Locale | None) -> list[Match]:
    """Only among the items that the member may read."""
    columns = ("pk", "public_id", "external_id", "state", "locale", "locale__country", "locale__language")
    ours: dict[str, Stored] = {}
    theirs: dict[str, list[Stored]] = defaultdict(list)
    for item in map(Stored._make, access.items(member).filter(copy_of=None).values_list(*columns)):
        ours[item.public_id] = item
        if item.external_id and (locale is None or item.locale_id == locale.pk):
            theirs[item.external_id].append(item)
    matches = [
        Match(ours[record.id].pk) if record.id in ours else _by_external_id(record, theirs)
        for record in (row.record for row in rows)
    ]
    naming: dict[int, list[Row]] = defaultdict(list)
    for row, match in zip(rows, matches, strict=True):
        naming[match.pk].append(row)
    return [
        _twice(naming[match.pk]) if match.pk and len(naming[match.pk]) > 1 else match for match in matches
    ]


def _by_external_id(record: Record, theirs: dict[str, list[Stored]]) -> Match:
    if not (wanted := record.external_id or record.id):
        return Match(refusal=_("This row has no id. To add it as a new item, import it without updating."))
    fitting = sorted(theirs.get(wanted, []))
    # An import that was undone and repeated leaves two items with each id.
    fitting = [item for item in fitting if item.state != State.WITHDRAWN] or fitting
    if len(fitting) > 1:
        fitting = [item for item in fitting if _is_where_it_says(record, item)] or fitting
    if len(fitting) == 1:
        return Match(fitting[0].pk)
    if not fitting:
        return Match(refusal=_("No item has the id “%(id)s”.") % {"id": excerpt(wanted)})
    message = _("The id “%(id)s” fits %(count)d items, among them %(items)s. Give one of those ids instead.")
    named = ", ".join(item.public_id for item in fitting[:MOST_NAMED])
    return Match(refusal=message % {"id": excerpt(wanted), "count": len(fitting), "items": named})


def _is_where_it_says(record: Record, item: Stored) -> bool:
    languages = ("", ENGLISH, base_language(item.language))
    return record.country in ("", item.country) and base_language(record.language) in languages


def _twice(rows: list[Row]) -> Match:
    message = _("Several rows name the item “%(id)s”: %(places)s. Keep one.")
    record, places = rows[0].record, "; ".join(row.place for row in rows[:MOST_NAMED])
    return Match(refusal=message % {"id": excerpt(record.id or record.external_id), "places": places})
