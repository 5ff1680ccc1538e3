"""Finding the stored item that each row of an update names."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.core.language_tags import base_language
from annotation.core.records import ENGLISH, Record
from annotation.families.queries import TRANSLATIONS
from annotation.files import Row
from annotation.files.errors import excerpt
from annotation.models import Item, Locale, State

MOST_NAMED = 5


class Match(NamedTuple):
    """An item's primary key, or else why the row has none."""

    pk: int = 0
    refusal: str = ""
    is_translation: bool = False


class Stored(NamedTuple):
    pk: int
    public_id: str
    external_id: str
    state: str
    locale_id: int
    country: str
    language: str
    original_id: int | None

    @property
    def match(self) -> Match:
        return Match(self.pk, is_translation=bool(self.original_id))


def match_rows(items: QuerySet[Item], rows: Sequence[Row], locale: Locale | None) -> list[Match]:
    """`items` are those that may be named."""
    columns = ("pk", "public_id", "external_id", "state", "locale", "locale__country", "locale__language")
    ours: dict[str, Stored] = {}
    theirs: dict[str, list[Stored]] = defaultdict(list)
    for item in map(Stored._make, items.filter(copy_of=None).values_list(*columns, "original")):
        ours[item.public_id] = item
        if item.external_id and (locale is None or item.locale_id == locale.pk):
            theirs[item.external_id].append(item)
    matches = [
        ours[record.id].match if record.id in ours else _by_external_id(record, theirs)
        for record in (row.record for row in rows)
    ]
    naming: dict[int, list[Row]] = defaultdict(list)
    for row, match in zip(rows, matches, strict=True):
        naming[match.pk].append(row)
    return [
        _twice(naming[match.pk]) if match.pk and len(naming[match.pk]) > 1 else match for match in matches
    ]


class StoredTranslations:
    """For rows that name a translation by its original and its locale."""

    def __init__(self, items: QuerySet[Item]) -> None:
        self.live = items.filter(TRANSLATIONS).exclude(state=State.WITHDRAWN)

    @cached_property
    def ids(self) -> dict[tuple[int | None, int], int]:
        return {(original, at): pk for pk, original, at in self.live.values_list("pk", "original", "locale")}

    def match(self, row: Row, original: Match, locale: Locale) -> tuple[Row, Match]:
        """All but its words are the original's, so the row is cut down to them and its key."""
        own = row.record
        record = Record(native=own.native, answer_index=own.answer_index, kind=own.kind, extra=own.extra)
        pk = self.ids.get((original.pk, locale.pk), 0)
        missing = _("This item has no translation for %(locale)s. To add it, import it without updating.")
        refusal = "" if pk else original.refusal or missing % {"locale": locale}
        return Row(record, row.file, row.sheet, row.number, row.findings), Match(pk, refusal, True)


def _by_external_id(record: Record, theirs: dict[str, list[Stored]]) -> Match:
    if not (wanted := record.external_id or record.id):
        return Match(refusal=_("This row has no id. To add it as a new item, import it without updating."))
    fitting = sorted(theirs.get(wanted, []))
    # An import that was undone and repeated leaves two items with each id.
    fitting = [item for item in fitting if item.state != State.WITHDRAWN] or fitting
    if len(fitting) > 1:
        # A family's rows share an id, which names the original unless the row is in a translation's language.
        own = [item for item in fitting if item.original_id and _is_in_its_language(record, item)]
        fitting = own or [item for item in fitting if not item.original_id] or fitting
        fitting = [item for item in fitting if _is_where_it_says(record, item)] or fitting
    if len(fitting) == 1:
        return fitting[0].match
    if not fitting:
        return Match(refusal=_("No item has the id “%(id)s”.") % {"id": excerpt(wanted)})
    message = _("The id “%(id)s” fits %(count)d items, among them %(items)s. Give one of those ids instead.")
    named = ", ".join(item.public_id for item in fitting[:MOST_NAMED])
    return Match(refusal=message % {"id": excerpt(wanted), "count": len(fitting), "items": named})


def _is_in_its_language(record: Record, item: Stored) -> bool:
    return base_language(record.language) == base_language(item.language)


def _is_where_it_says(record: Record, item: Stored) -> bool:
    languages = ("", ENGLISH, base_language(item.language))
    return record.country in ("", item.country) and base_language(record.language) in languages


def _twice(rows: list[Row]) -> Match:
    message = _("Several rows name the item “%(id)s”: %(places)s. Keep one.")
    record, places = rows[0].record, "; ".join(row.place for row in rows[:MOST_NAMED])
    return Match(refusal=message % {"id": excerpt(record.id or record.external_id), "places": places})
