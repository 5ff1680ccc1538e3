"""Joining an import's translations to their originals: rows of the same import, or stored items."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.checks import AgreedTerm, Finding, check_translation, phrase, signature
from annotation.core.language_tags import base_language
from annotation.core.records import MACHINE_TRANSLATION, Record, normal_form
from annotation.core.truth_words import supply_options
from annotation.families.glossary import terms_between
from annotation.families.queries import ORIGINALS
from annotation.files import Refusal, Row, merge_findings
from annotation.files.errors import place
from annotation.files.key_agreement import require_related
from annotation.files.translations import follow
from annotation.importing.matching import Match, match_rows
from annotation.importing.preparing import Entry, row_digest
from annotation.importing.repeats import REPEAT
from annotation.items.records import draft_record, revision_record, with_drafts
from annotation.items.states import withdraw_all
from annotation.models import Batch, Item, Locale, Phase, State
from annotation.models.base import ID_PATTERN
from annotation.models.chunks import in_chunks
from annotation.models.verbs import TRANSLATION_REPLACED


def name_originals(rows: Sequence[Row]) -> None:
    """In a file of translations, a row's id is its original's."""
    with_ids = set()
    for row in rows:
        record = row.record
        if not record.original_id:
            record.original_id, record.id = record.id or record.external_id, ""
        if re.fullmatch(ID_PATTERN, record.external_id):
            record.external_id = ""
        if record.original_id:
            with_ids.add(place(row.file, row.sheet))
    if without := {place(row.file, row.sheet) for row in rows} - with_ids:
        cause = _(
            "No row has an id, and rows are never paired by their order. Add a column “id” that gives each "
            "row its original's id: the one in an export of this project, or in the file that it came from."
        )
        raise Refusal(min(without), cause)


def match_originals(items: QuerySet[Item], rows: Sequence[Row], locales: Sequence[Locale]) -> list[Match]:
    """The stored item that each row translates."""
    items = items.filter(ORIGINALS).exclude(phase=Phase.GOLD).exclude(state=State.WITHDRAWN)
    by_locale: dict[Locale, list[Row]] = defaultdict(list)
    for row, locale in zip(rows, locales, strict=True):
        by_locale[locale].append(replace(row, record=_naming_original(row.record)))
    found = {locale: iter(match_rows(items, named, None)) for locale, named in by_locale.items()}
    matches = [next(found[locale]) for locale in locales]
    if rows:
        keys = dict(in_chunks(items.values_list("pk", "draft__answer_index")))
        require_related(zip(rows, (keys.get(match.pk) for match in matches), strict=True))
    nameless = Match(refusal=_("This row has no id. Give it the id of the item that it translates."))
    return [match if row.record.original_id else nameless for row, match in zip(rows, matches, strict=True)]


def _naming_original(record: Record) -> Record:
    is_ours = re.fullmatch(ID_PATTERN, record.original_id)
    return Record(id=record.original_id, external_id=record.external_id if is_ours else "")


class Joiner:
    """`items` are those that the importer may read, since a translation shows its original's key."""

    def __init__(self, batch: Batch, items: QuerySet[Item]) -> None:
        self.batch, self.items = batch, items.filter(ORIGINALS)
        self.terms: dict[tuple[int, int], list[AgreedTerm]] = {}

    def of_row(self, entry: Entry, locales: Sequence[Locale]) -> Iterator[Entry]:
        """The translations that came with a row."""
        doubts = [found for found in entry.file_findings if found.code == "answer-mismatch"]
        for row, locale in zip(entry.row.translations, locales, strict=True):
            # Where a row's keys differ, any of its languages may have its options in another order.
            row.findings += doubts
            yield replace(self._entry(row, locale, entry.record, entry.locale), of=entry)

    def of_items(self, named: Sequence[tuple[Row, Locale, Match]]) -> Iterator[Entry]:
        originals = {item.pk: item for item in self._read(pk__in=[match.pk for *_rest, match in named])}
        for row, locale, match in named:
            if item := originals.get(match.pk):
                yield replace(self._entry(row, locale, _record(item), item.locale), original=item)
            else:
                text = match.refusal or _("This item is in an open spot check. It opens once it is checked.")
                finding = Finding("unmatched", "", "verbatim", {"text": text})
                yield Entry(row, locale, "", signature(row.record), None, [finding], [], skipped=True)

    def judge(self, entries: Sequence[Entry]) -> list[int]:
        """Marks those that are left out. Returns the requests that the others answer."""
        repeated = self._read(
            public_id__in=[each.of.repeats for each in entries if each.of and each.of.repeats]
        )
        by_id = {item.public_id: item for item in repeated}
        for entry in entries:
            if entry.of and entry.of.skipped:
                entry.original = by_id.get(entry.of.repeats)
        stored = Item.objects.filter(original__in={each.original for each in entries if each.original})
        taken = {
            (item.original_id, item.locale.language.lower()): item
            for item in stored.exclude(state=State.WITHDRAWN).select_related("draft", "locale")
        }
        seen: set[tuple[int, str]] = set()
        answered = []
        for entry in (entry for entry in entries if not entry.skipped):
            # Two locales may share a language, which a family has once.
            language = entry.locale.language.lower()
            earlier = taken.get((entry.original.pk, language)) if entry.original else None
            key = (entry.original.pk if entry.original else id(entry.of), language)
            if finding := _objection(entry, earlier, is_second=key in seen):
                entry.skipped, entry.findings = True, [finding]
            elif earlier:
                answered.append(earlier.pk)
            seen.add(key)
        return answered

    def settle(self, entries: Sequence[Entry]) -> None:
        """As `judge`, inside the transaction that stores them. An answered request is withdrawn."""
        ids = [each.original.public_id if each.original else each.of and each.of.repeats for each in entries]
        originals = Item.objects.filter(public_id__in={*ids} - {None, ""})
        for items in (originals, Item.objects.filter(original__in=originals)):
            list(items.select_for_update(no_key=True).order_by("pk").values_list("pk"))
        note = TRANSLATION_REPLACED
        withdraw_all(
            self.batch.created_by, self.batch.project_id, self.judge(entries), note, batch=self.batch.pk
        )

    def _read(self, **wanted: object) -> Iterable[Item]:
        items = with_drafts(self.items.filter(**wanted)).select_related("revision__source__image")
        return items.prefetch_related("revision__renditions")

    def _entry(self, row: Row, locale: Locale, original: Record, home: Locale) -> Entry:
        record, digest = row.record, row_digest(row.record)
        record.original_id = record.original_id or original.id
        from_file = follow(row, original)
        if (home.pk, locale.pk) not in self.terms:
            self.terms[home.pk, locale.pk] = terms_between(home, locale)
        supply_options(record, locale.truth_words)
        terms = self.terms[home.pk, locale.pk]
        checked = check_translation(record, original, terms, self.batch.passage_in_question)
        findings = merge_findings(from_file, checked)
        return Entry(row, locale, digest, signature(record), None, findings, from_file, translated=original)


def _record(item: Item) -> Record:
    return revision_record(item, item.revision) if item.revision else draft_record(item)


def _objection(entry: Entry, earlier: Item | None, *, is_second: bool) -> Finding | None:
    if earlier and not _is_untouched_request(earlier):
        return Finding(REPEAT, "", "already-translated", {"other": phrase("item", id=earlier.public_id)})
    if not entry.record.native:
        return Finding("not-taken", "", "not-translated")
    if entry.of and entry.of.skipped:
        if not entry.original:
            return Finding(REPEAT, "", "original-left-out")
        if not _says_the_same(entry.of.record, _record(entry.original)):
            return Finding("unmatched", "", "original-differs", {"id": entry.original.public_id})
    original = _record(entry.original) if entry.original else entry.translated or Record()
    is_home = entry.original and entry.original.locale_id == entry.locale.pk
    if is_second or is_home or entry.locale.language in (side.language for side in original.sides()):
        return Finding(REPEAT, "", "has-language")
    return None


def _is_untouched_request(item: Item) -> bool:
    """One that was given back may hold a person's words."""
    typed = item.draft.language_count and item.draft.text.get("origin") != MACHINE_TRANSLATION
    return item.state == State.IN_TRANSLATION and not (item.translator_id or item.revision_id or typed)


def _says_the_same(ours: Record, stored: Record) -> bool:
    """A repeat may have its options in another order, and its item may have been edited since."""
    lines = {base_language(side.language): [*map(normal_form, side.wording.lines)] for side in stored.sides()}
    shared = [side for side in ours.sides() if base_language(side.language) in lines]
    return (
        bool(shared)
        and ours.answer_index == stored.answer_index
        and all(
            [*map(normal_form, side.wording.lines)] == lines[base_language(side.language)] for side in shared
        )
    )
