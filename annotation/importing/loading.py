"""Running an import in short transactions, so that it can resume and never holds up people's work."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation import access
from annotation.checks import Finding, phrase
from annotation.files import NoQuestions, Reading, Row
from annotation.files.errors import place
from annotation.files.translations import gather_families, with_language
from annotation.importing import passages
from annotation.importing.placing import Placer
from annotation.importing.preparing import Entry, Preparer, apply_defaults
from annotation.importing.repeats import Repeats
from annotation.importing.storing import store_entries
from annotation.importing.translations import Joiner, match_originals, name_originals
from annotation.importing.updating import Updater
from annotation.jobs.running import Watcher
from annotation.models import Batch, BatchLine, Item, Locale
from annotation.models.projects import MAX_OPTIONS
from annotation.projects.configuration import lock_project
from annotation.projects.terms import Vocabulary

CHUNK_ROWS = 500
MAX_CHUNK_ROWS = 3000
Defaults = Callable[[Row], Mapping[str, str]]


@dataclass
class Loader:
    """Placing every row comes first, so a file that cannot be used stores nothing."""

    batch: Batch
    rows: list[Row]
    defaults: Defaults
    blind_user_id: int | None = None
    # The labels of the tags that are made from columns, by code.
    new_tags: Mapping[str, str] | None = None

    def __post_init__(self) -> None:
        batch = self.batch
        self.author = access.get_member(batch.author, batch.project_id)
        if batch.is_translations:
            name_originals(self.rows)
        placer = Placer(self.author, batch.locale, self.rows)
        self.rows = self.rows if batch.is_translations else gather_families(self.rows)
        self.locales: list[Locale] = []
        # By a row's position: the locales of the translations that it brings.
        self.further: dict[int, list[Locale]] = {}
        alone: list[int] = []
        taken: dict[tuple[str, str, str, str], None] = {}
        for at, row in enumerate(self.rows):
            if batch.is_translations or row.record.original_id:
                alone.append(at)
                self.locales.append(placer.place_translation(row))
                continue
            defaults = self.defaults(row)
            self.locales.append(home := placer.place(row, defaults))
            taken.update(((row.file, row.sheet, *tag), None) for tag in apply_defaults(row, defaults).items())
            if row.translations:
                self.further[at] = [placer.place_translation(each, home) for each in row.translations]
        items = _readable(batch)
        matches = match_originals(items, [self.rows[at] for at in alone], [self.locales[at] for at in alone])
        self.originals, self.joiner = dict(zip(alone, matches, strict=True)), Joiner(batch, items)
        note = _("%(sheet)s: Rows with no %(axis)s get “%(value)s”.")
        self.batch.notes += [
            *placer.notes,
            *([passages.assumption(batch)] if passages.is_open(batch, self.rows) else []),
            *(
                note % {"sheet": place(file, sheet), "axis": axis.replace("_", " "), "value": value}
                for file, sheet, axis, value in taken
            ),
        ]

    @property
    def counts(self) -> dict[str, int]:
        return {name: getattr(self.batch, name) for name in ("created", "skipped", "errors")}

    def rehearse(self, watch: Watcher) -> list[BatchLine]:
        """Count what an import would do, and store no item."""
        lines = []
        for chunk in self._chunks(watch):
            self.joiner.judge(self._judge_originals(chunk))
            lines += self._account(chunk)
        return lines

    def load(self, watch: Watcher, checkpoint: Callable[[], None] = lambda: None) -> None:
        """`checkpoint` runs inside each chunk's transaction, and can stop the import by raising."""
        vocabulary = Vocabulary(self.batch.project_id, self.new_tags)
        for chunk in self._chunks(watch):
            with transaction.atomic():
                # Imports take turns by the chunk, so two of one file still store each row once.
                lock_project(self.batch.project)
                checkpoint()
                self.repeats.catch_up()
                self.joiner.settle(self._judge_originals(chunk))
                fresh = [entry for entry in chunk if not entry.skipped]
                store_entries(self.batch, self.author, vocabulary, fresh)
                BatchLine.objects.bulk_create(self._account(chunk))
                self.batch.save(update_fields=["rows_done", *self.counts])

    def _judge_originals(self, chunk: list[Entry]) -> list[Entry]:
        """Returns the translations, whose fate depends on that of their originals."""
        for entry in chunk:
            if not (entry.translated or entry.skipped):
                self.repeats.judge(entry)
        return [entry for entry in chunk if entry.translated]

    def _chunks(self, watch: Watcher) -> Iterator[list[Entry]]:
        preparer = Preparer(self.batch.project, self.batch.passage_in_question)
        homes = {locale for at, locale in enumerate(self.locales) if at not in self.originals}
        self.repeats = Repeats(self.batch, homes, self.blind_user_id)
        total = len(self.rows)
        # Each commit rewrites much of the duplicate index, so a huge file needs fewer of them.
        size = min(max(CHUNK_ROWS, total // 30), MAX_CHUNK_ROWS)
        # A family is stored at once, and so the rows are fewer.
        size = size // (1 + max(map(len, self.further.values()), default=0)) or 1
        for start in range(self.batch.rows_done, total, size):
            stop = min(start + size, total)
            yield list(self._entries(preparer, range(start, stop)))
            watch(stop, total)

    def _entries(self, preparer: Preparer, positions: range) -> Iterator[Entry]:
        rows, locales = self.rows, self.locales
        own = [at for at in positions if at not in self.originals]
        prepared = preparer.prepare([rows[at] for at in own], [locales[at] for at in own])
        for at, entry in zip(own, prepared, strict=True):
            yield entry
            if at in self.further:
                yield from self.joiner.of_row(entry, self.further[at])
        named = [(rows[at], locales[at], self.originals[at]) for at in positions if at in self.originals]
        yield from self.joiner.of_items(named)

    def _account(self, chunk: list[Entry]) -> list[BatchLine]:
        batch, lines = self.batch, []
        for entry in chunk:
            batch.rows_done += not entry.of
            batch.skipped += entry.skipped
            batch.created += not entry.skipped
            batch.errors += entry.has_errors
            if entry.findings:
                lines.append(_line(batch, entry))
        return lines


@contextmanager
def open_loader(
    batch: Batch, readings: Iterable[Reading], defaults: Defaults, blind_user_id: int | None = None
) -> Iterator[Loader | Updater]:
    """For the command and the jobs alike. The files stay open meanwhile, for their pictures."""
    with ExitStack() as open_files:
        rows: list[Row] = []
        new_tags: dict[str, str] = {}
        for reading in readings:
            rows += open_files.enter_context(reading).rows
            batch.notes += reading.notes
            new_tags |= reading.new_tags
        if not rows:
            raise NoQuestions(" ".join(batch.notes))
        if batch.is_update:
            yield Updater(batch, rows, new_tags)
        else:
            yield Loader(batch, rows, defaults, blind_user_id, new_tags)


def _readable(batch: Batch) -> QuerySet[Item]:
    """An import without a job is a command's, and whoever runs commands runs the server."""
    if batch.job_id:
        return access.items(access.get_member(batch.created_by, batch.project_id))
    return batch.project.items.all()


def _with_remedy(finding: Finding) -> Finding:
    """In a file, another number of options is as often meant as it is a slip."""
    if (
        finding.message_id not in ("option-count", "option-range")
        or not 2 <= finding.params["count"] <= MAX_OPTIONS
    ):
        return finding
    told = phrase(finding.message_id, **finding.params)
    return Finding(finding.code, finding.field, "count-not-taken", {"finding": told})


def _line(batch: Batch, entry: Entry) -> BatchLine:
    row, record = entry.row, entry.record
    is_beside = entry.of and entry.of.row.place == row.place
    findings = entry.findings if entry.translated else list(map(_with_remedy, entry.findings))
    findings = with_language(findings, record.language) if is_beside else findings
    return BatchLine(
        batch_id=batch.pk,
        file=row.file,
        sheet=row.sheet,
        number=row.number,
        question=(record.native.question or record.english.question)[:300],
        skipped=entry.skipped,
        has_errors=entry.has_errors,
        # Only the importer and admins read a line, and an importer who answers blind is given no hint.
        findings=[finding.as_stored() | {"key_hint": finding.key_hint} for finding in findings],
        item_id=entry.item_id,
    )
