"""Recognising rows that repeat a stored item or an earlier row."""

from typing import NamedTuple

from django.db.models import Max, QuerySet

from annotation.checks import DuplicateIndex, Finding, Phrase, duplicate_finding, phrase, signature
from annotation.checks.duplicates import OtherPassage
from annotation.core.records import Record
from annotation.files import Row
from annotation.files.errors import row_phrase
from annotation.importing.preparing import Entry
from annotation.items.duplicates import keyless
from annotation.items.records import draft_record, with_drafts
from annotation.models import Batch, Item, Locale, Phase, State
from annotation.models.chunks import in_chunks

REPEAT = "duplicate-item"


class Earlier(NamedTuple):
    """A stored item or an earlier row."""

    # An item's id, or a row, whose place is put into words only if a finding needs it.
    subject: str | Row
    image_id: int | None
    has_key: bool
    languages: int

    @property
    def label(self) -> Phrase:
        if isinstance(row := self.subject, Row):
            return row_phrase(row.file, row.sheet, row.number)
        return phrase("item", id=self.subject)

    @property
    def public_id(self) -> str:
        return "" if isinstance(self.subject, Row) else self.subject


class Repeats:
    """The items of an import's locales, in memory for as long as it runs."""

    def __init__(self, batch: Batch, locales: set[Locale], blind_user_id: int | None) -> None:
        self.batch = batch
        self.indexes: dict[int, DuplicateIndex[Earlier]] = {
            locale.pk: DuplicateIndex(batch.passage_in_question) for locale in locales
        }
        # By locale's id and row's digest: the items that were made from such a row.
        self.imported: dict[tuple[int, str], list[Earlier]] = {}
        self.blind_user_id = blind_user_id
        self.newest = 0
        self._take_in(Item.objects.filter(locale__in=locales))

    def catch_up(self) -> None:
        """Take in what others have stored meanwhile. Asking by id alone keeps this quick."""
        self._take_in(Item.objects.filter(pk__gt=self.newest).exclude(batch=self.batch))

    def judge(self, entry: Entry) -> None:
        """Add the entry's duplicate finding, and mark it as skipped if it is a plain repeat."""
        index = self.indexes[entry.locale.pk]
        ours = _earlier(entry.row, entry.image.pk if entry.image else None, entry.record)
        if match := self._same_row(entry, ours) or index.find(entry.signature):
            code, earlier = match
            entry.skipped = code == REPEAT and not isinstance(code, OtherPassage)
            if entry.skipped:
                entry.findings, entry.repeats = _skipped(ours, earlier), earlier.public_id
                return
            entry.findings.append(
                duplicate_finding(code, earlier.label, entry.record.kind, other_id=earlier.public_id)
            )
        index.add(entry.signature, ours)
        self.imported.setdefault((entry.locale.pk, entry.digest), []).append(ours)

    def _take_in(self, items: QuerySet[Item]) -> None:
        self.newest = Item.objects.aggregate(pk=Max("pk"))["pk"] or 0
        live = items.filter(pk__lte=self.newest).exclude(state=State.WITHDRAWN).exclude(phase=Phase.GOLD)
        for item in in_chunks(with_drafts(live).order_by("pk")):
            if item.locale_id in self.indexes:
                self._remember(item)

    def _remember(self, item: Item) -> None:
        record = draft_record(item)
        earlier = _earlier(item.public_id, item.source.image_id if item.source else None, record)
        # Any finding that depends on someone else's key would give it away to a future reviewer.
        hidden = self.blind_user_id not in (None, item.author_id)
        if item.state != State.REJECTED:
            self.indexes[item.locale_id].add(keyless(record) if hidden else signature(record), earlier)
        if item.row_digest and not hidden:
            self.imported.setdefault((item.locale_id, item.row_digest), []).append(earlier)

    def _same_row(self, entry: Entry, ours: Earlier) -> tuple[str, Earlier] | None:
        """Two files may give one name to different pictures, and then the rows differ."""
        for earlier in self.imported.get((entry.locale.pk, entry.digest), []):
            if not (earlier.image_id and ours.image_id) or earlier.image_id == ours.image_id:
                return REPEAT, earlier
        return None


def _earlier(subject: str | Row, image_id: int | None, record: Record) -> Earlier:
    sides = record.sides()
    is_typed = any(side.wording.accepted or side.wording.reference for side in sides)
    return Earlier(subject, image_id, is_typed or record.answer_index is not None, len(sides))


def _skipped(ours: Earlier, earlier: Earlier) -> list[Finding]:
    findings = [Finding(REPEAT, message_id="left-out", params={"other": earlier.label})]
    if ours.has_key and not earlier.has_key:
        findings.append(Finding("not-taken", message_id="key-not-taken"))
    if ours.languages > earlier.languages:
        findings.append(Finding("not-taken", message_id="language-not-taken"))
    return findings
