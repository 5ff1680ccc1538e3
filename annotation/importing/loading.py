"""Running an import in short transactions, so that it can resume and never holds up people's work."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from annotation import access
from annotation.files import NoQuestions, Reading, Row
from annotation.files.errors import place
from annotation.importing.placing import Placer
from annotation.importing.preparing import Entry, Preparer, apply_defaults
from annotation.importing.repeats import Repeats
from annotation.importing.storing import store_entries
from annotation.importing.updating import Updater
from annotation.jobs.running import Watcher
from annotation.models import Batch, BatchLine, Locale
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
        self.author = access.get_member(self.batch.author, self.batch.project_id)
        placer = Placer(self.author, self.batch.locale)
        self.locales: list[Locale] = []
        taken: dict[tuple[str, str, str, str], None] = {}
        for row in self.rows:
            defaults = self.defaults(row)
            self.locales.append(placer.place(row, defaults))
            taken.update(((row.file, row.sheet, *tag), None) for tag in apply_defaults(row, defaults).items())
        note = _("%(sheet)s: Rows with no %(axis)s get “%(value)s”.")
        self.batch.notes += [
            *placer.notes,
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
            for entry in chunk:
                self.repeats.judge(entry)
            lines += self._account(chunk, [])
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
                for entry in chunk:
                    self.repeats.judge(entry)
                fresh = [entry for entry in chunk if not entry.skipped]
                items = store_entries(self.batch, self.author, vocabulary, fresh)
                BatchLine.objects.bulk_create(self._account(chunk, items))
                self.batch.save(update_fields=["rows_done", *self.counts])

    def _chunks(self, watch: Watcher) -> Iterator[list[Entry]]:
        preparer = Preparer(self.batch.project)
        self.repeats = Repeats(self.batch, set(self.locales), self.blind_user_id)
        total = len(self.rows)
        # Each commit rewrites much of the duplicate index, so a huge file needs fewer of them.
        size = min(max(CHUNK_ROWS, total // 30), MAX_CHUNK_ROWS)
        for start in range(self.batch.rows_done, total, size):
            stop = min(start + size, total)
            yield list(preparer.prepare(self.rows[start:stop], self.locales[start:stop]))
            watch(stop, total)

    def _account(self, chunk: list[Entry], items: list[int]) -> list[BatchLine]:
        batch, stored, lines = self.batch, iter(items), []
        for entry in chunk:
            item = None if entry.skipped else next(stored, None)
            batch.rows_done += 1
            batch.skipped += entry.skipped
            batch.created += not entry.skipped
            batch.errors += entry.has_errors
            if entry.findings:
                lines.append(_line(batch, entry, item))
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


def _line(batch: Batch, entry: Entry, item: int | None) -> BatchLine:
    row, record = entry.row, entry.record
    return BatchLine(
        batch_id=batch.pk,
        file=row.file,
        sheet=row.sheet,
        number=row.number,
        question=(record.native.question or record.english.question)[:300],
        skipped=entry.skipped,
        has_errors=entry.has_errors,
        # Only the importer and admins read a line, and an importer who answers blind is given no hint.
        findings=[finding.as_stored() | {"key_hint": finding.key_hint} for finding in entry.findings],
        item_id=item,
    )
