"""An update: an import whose rows change the stored items that they name, by the usual rules."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, islice

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.activity.events import record_event
from annotation.core.cells import EXTRA_PREFIX, cells_of
from annotation.core.errors import Conflict
from annotation.families.queries import ORIGINALS
from annotation.files import Row
from annotation.files.translations import lead_with
from annotation.importing.comparing import as_changes, edited_cells, is_as_exported
from annotation.importing.matching import Match, StoredTranslations, match_rows
from annotation.importing.placing import Placer
from annotation.importing.translations import match_originals, name_originals
from annotation.items.amending import CHUNK, Planner, for_correcting, lock_items
from annotation.items.corrections import Correction, Effect, store_corrections
from annotation.items.drafts import can_edit
from annotation.items.records import confirmed, draft_fields, draft_record
from annotation.jobs.running import Watcher
from annotation.models import Axis, Batch, BatchLine, Draft, Item, Verb
from annotation.models.verbs import UPDATED_FROM_FILE
from annotation.projects.terms import Vocabulary

CONFLICT, NOTED = "conflict", "noted"


@dataclass(slots=True)
class Outcome:
    """What one row does. `effect` is an `Effect`, or CONFLICT, or NOTED if no reviewed field changes."""

    row: Row
    item: Item | None = None
    effect: str = Effect.UNCHANGED
    refusal: str = ""
    correction: Correction | None = None
    changes: list[dict[str, str]] = field(default_factory=list)


@dataclass
class Updater:
    """It has the methods of a `Loader`. `new_tags` has the labels of tags to be made, by code."""

    batch: Batch
    rows: list[Row]
    new_tags: Mapping[str, str]

    def __post_init__(self) -> None:
        self.member = access.get_member(self.batch.created_by, self.batch.project_id)
        # Originals come first, so that a translation is judged after it has followed its own.
        self.named = sorted(self._named(), key=lambda pair: pair[1].is_translation)
        self.planner = Planner(self.member, review=True)
        # A plan stores nothing, so a tag that is new to the project is only pretended.
        for code in {code for row in self.rows for code in row.record.tags} if self.member.is_admin else ():
            self.planner.vocabulary.axes.setdefault(code, Axis(code=code, open=True))

    def _named(self) -> Iterator[tuple[Row, Match]]:
        """Each row, and each translation in one, with its item."""
        items, batch = access.items(self.member), self.batch
        placer, stored = Placer(self.member, batch.locale, self.rows), StoredTranslations(items)
        if batch.is_translations:
            name_originals(self.rows)
            locales = [placer.place_translation(row) for row in self.rows]
            originals = match_originals(items, self.rows, locales)
            yield from map(stored.match, self.rows, originals, locales)
            return
        # In a sheet of several languages, an id names the original.
        among = items.filter(ORIGINALS) if placer.parallel else items
        matches = match_rows(among, self.rows, batch.locale)
        homes = dict(among.values_list("pk", "locale")) if placer.parallel else {}
        by_pk = {locale.pk: locale for locale in placer.locales}
        for row, match in zip(self.rows, matches, strict=True):
            yield row, match
            if (row.file, row.sheet) in placer.parallel and (home := by_pk.get(homes.get(match.pk, 0))):
                lead_with(row, home.language)
                for each in row.translations:
                    yield stored.match(each, match, placer.place_translation(each, home))

    @property
    def counts(self) -> dict[str, int]:
        return {name: getattr(self.batch, name) for name in ("created", "updated", "skipped", "errors")}

    def rehearse(self, watch: Watcher) -> list[BatchLine]:
        lines = []
        for chunk in self._chunks(watch):
            lines += self._account(
                self._outcomes(chunk, lambda ids: for_correcting(Item.objects.filter(pk__in=ids)))
            )
        return lines

    def load(self, watch: Watcher, checkpoint: Callable[[], None] = lambda: None) -> None:
        vocabulary = Vocabulary(self.batch.project_id, self.new_tags)
        reason = self.batch.options.get("reason") or UPDATED_FROM_FILE
        for chunk in self._chunks(watch):
            with transaction.atomic():
                checkpoint()
                # Judged under the items' locks, since any of them may have changed after the preview.
                outcomes = self._outcomes(chunk, partial(lock_items, self.member))
                corrections = [each.correction for each in outcomes if each.correction]
                for correction in corrections:
                    self._store_own_columns(correction, reason)
                store_corrections(self.member, vocabulary, corrections, reason)
                BatchLine.objects.bulk_create(self._account(outcomes))
                self.batch.save(update_fields=["rows_done", *self.counts])

    def _chunks(self, watch: Watcher) -> Iterator[list[tuple[Row, Match]]]:
        done = self.batch.rows_done
        for _kind, named in groupby(self.named[done:], key=lambda pair: pair[1].is_translation):
            while chunk := list(islice(named, CHUNK)):
                yield chunk
                watch(done := done + len(chunk), len(self.named))

    def _outcomes(
        self, chunk: list[tuple[Row, Match]], read: Callable[[list[int]], Iterable[Item]]
    ) -> list[Outcome]:
        """Most rows of an export are as they were, and then their items need not be read."""
        wanted = {match.pk for row, match in chunk if not is_as_exported(row)}
        items = {item.pk: item for item in read(list(wanted))}
        return [
            self._judge(row, match, items.get(match.pk))
            if match.pk in wanted or match.refusal
            else Outcome(row)
            for row, match in chunk
        ]

    def _judge(self, row: Row, match: Match, item: Item | None) -> Outcome:
        if not item:
            refusal = match.refusal or _("This item is in an open spot check. It opens once it is checked.")
            return Outcome(row, effect=Effect.REFUSED, refusal=refusal)
        try:
            return self._plan(row, item)
        except Conflict as conflict:
            return Outcome(row, item, CONFLICT, str(conflict))
        except PermissionDenied as denial:
            return Outcome(row, item, Effect.REFUSED, str(denial))
        except ValidationError as error:
            return Outcome(row, item, Effect.REFUSED, " ".join(error.messages))

    def _plan(self, row: Row, item: Item) -> Outcome:
        stored = confirmed(item, draft_record(item))
        if not (edited := edited_cells(row, item, stored, self.planner.vocabulary, self.batch.created_at)):
            return Outcome(row, item)
        if not (self.member.browses_all or can_edit(self.member, item)):
            raise PermissionDenied(_("You can update only your own drafts. Ask an admin."))
        hidden = stored.extra and not access.shown_extra(self.member, item)
        if hidden and any(name.startswith(EXTRA_PREFIX) for name in edited):
            raise PermissionDenied(_("This item's extra columns are hidden from you. Leave them out."))
        correction = self.planner.plan(item, as_changes(stored, edited))
        was = cells_of(stored)
        if correction.refusal:
            return Outcome(
                row, item, Effect.REFUSED, correction.why_refused, changes=_changes(was, was | edited)
            )
        extra = stored.extra | {
            name.removeprefix(EXTRA_PREFIX): text
            for name, text in edited.items()
            if name.startswith(EXTRA_PREFIX)
        }
        correction.new = replace(
            correction.new,
            external_id=edited.get("external_id", stored.external_id),
            extra={header: text for header, text in extra.items() if text},
        )
        if not (changes := _changes(was, cells_of(correction.new))):
            return Outcome(row, item)
        effect = NOTED if correction.effect == Effect.UNCHANGED else correction.effect
        return Outcome(row, item, effect, correction=correction, changes=changes)

    def _store_own_columns(self, correction: Correction, reason: str) -> None:
        """Nobody reviews an item's id or its extra columns, so they make no revision."""
        item, old, new = correction.item, correction.old, correction.new
        if (old.external_id, old.extra) != (new.external_id, new.extra):
            item.external_id, item.draft.extra = new.external_id, new.extra
            # Any other effect counts the new version itself.
            item.version += correction.effect == Effect.UNCHANGED
            item.save(update_fields=["external_id", "version"])
            Draft.objects.filter(item=item).update(extra=new.extra, search=draft_fields(new)["search"])
            record_event(self.member.user, item, Verb.COLUMNS_UPDATED, note=reason)

    def _account(self, outcomes: list[Outcome]) -> list[BatchLine]:
        batch = self.batch
        told = [each for each in outcomes if each.effect != Effect.UNCHANGED]
        refused = sum(bool(each.refusal) for each in told)
        batch.rows_done += len(outcomes)
        batch.skipped += len(outcomes) - len(told)
        batch.errors += refused
        batch.updated += len(told) - refused
        return [_line(batch, each) for each in told]


def _changes(old: Mapping[str, str], new: Mapping[str, str]) -> list[dict[str, str]]:
    pairs = ((name, old.get(name, ""), new.get(name, "")) for name in {**old, **new})
    return [{"field": name, "old": was, "new": now} for name, was, now in pairs if was != now]


def _line(batch: Batch, outcome: Outcome) -> BatchLine:
    row = outcome.row
    record = draft_record(outcome.item) if outcome.item else row.record
    return BatchLine(
        batch_id=batch.pk,
        file=row.file,
        sheet=row.sheet,
        number=row.number,
        question=(record.native.question or record.english.question)[:300],
        has_errors=bool(outcome.refusal),
        refusal=outcome.refusal,
        effect=outcome.effect,
        changes=outcome.changes,
        item=outcome.item,
    )
