"""What every imported list shares. A row is saved by the rule that adds one by hand, even in a dry run."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import DEFAULT_DB_ALIAS, transaction
from django.utils.translation import gettext as _
from import_export.instance_loaders import BaseInstanceLoader
from import_export.resources import Resource
from import_export.results import RowResult
from tablib import Dataset

from annotation.files import ListEntry, Refusal
from annotation.files.errors import excerpt
from annotation.importing.list_outcomes import Cell, Change, ListImport, ListOutcome
from annotation.jobs.running import Watcher
from annotation.models import Locale
from annotation.resources.columns import Column, LocaleWidget, Row

Texts = dict[str, str]


class ListResource(Resource):
    """A subclass has its columns, `get_instance`, `init_instance` and `save`."""

    # Together, these say which thing a row is about. A stored one keeps them.
    key_columns: tuple[str, ...] = ()
    picture_column = ""

    class Meta:
        using_db = DEFAULT_DB_ALIAS
        instance_loader_class = BaseInstanceLoader
        import_id_fields = ()
        # Each rule has a transaction of its own, and a bad row does not undo the others.
        use_transactions = False
        skip_unchanged = True
        store_instance = store_row_values = True
        # Its inline styles are blocked by the pages' policy, and it cuts letters from their marks.
        skip_html_diff = True

    def __init__(self, task: ListImport) -> None:
        super().__init__()
        self.task, self.actor, self.project = task, task.actor, task.project
        self.outcome = ListOutcome(dry_run=task.dry_run)
        self.listed: dict[Hashable, tuple[str, Texts]] = {}
        for name, column in self.fields.items():
            column.attribute = column.attribute or name
        self.fields["locale"].widget = LocaleWidget(self.project.locales.all())

    @classmethod
    def headers(cls) -> dict[str, Sequence[str]]:
        return {name: column.headers for name, column in cls.fields.items()}

    @classmethod
    def required_headers(cls) -> list[str]:
        return [name for name, column in cls.fields.items() if column.required]

    @classmethod
    def numeric_headers(cls) -> list[str]:
        return [name for name, column in cls.fields.items() if column.is_numeric]

    def import_entries(self, entries: Sequence[ListEntry], watch: Watcher) -> None:
        """A dry run holds SQLite's write lock until it is rolled back, so it takes a few rows at a time."""
        done = 0
        groups = defaultdict(list)
        for entry in entries:
            groups[self.group_of(entry)].append(entry)
        for group in groups.values():
            watch(done, len(entries))
            done += len(group)
            try:
                rows = [self.row_of(entry) for entry in group]
            except (ValidationError, Refusal) as error:
                self._refuse(group[0].place, error)
                continue
            dataset = Dataset(*(list(row.values()) for row in rows), headers=list(rows[0]))
            result = self.import_data(dataset, dry_run=self.task.dry_run)
            # The library keeps every exception as a row's error. A full disk is not the row's fault.
            for failure in (*result.base_errors, *(each for row in result.rows for each in row.errors)):
                raise failure.error
            for row_result in result.rows:
                self._count(row_result.row_values, row_result)

    def group_of(self, entry: ListEntry) -> str:
        """Rows that build on one another must share a dry run."""
        return entry.place

    def row_of(self, entry: ListEntry) -> Row:
        """No transaction is open yet, so slow work goes here."""
        default = self.task.locale.code if self.task.locale else ""
        return {**entry.values, "locale": entry.values["locale"] or default, "place": entry.place}

    def cell(self, row: Row, name: str) -> Any:
        return self.fields[name].clean(row)

    def locale_of(self, row: Row) -> Locale:
        if not row["locale"]:
            message = _("The row names no country. Add a country column, or choose one for the file.")
            raise ValidationError(message)
        return self.cell(row, "locale")

    def texts(self, instance: Any) -> Texts:
        return {name: column.export(instance) for name, column in self.fields.items()}

    def identity(self, instance: Any, row: Row) -> Hashable:
        return tuple(self.fields[name].export(instance) for name in self.key_columns)

    def import_field(
        self, field: Column, instance: Any, row: Row, is_m2m: bool = False, **kwargs: Any
    ) -> None:
        """An empty cell leaves what is stored."""
        kept = instance.pk and field.column_name in self.key_columns
        if (row[field.column_name] or field.required) and not kept:
            super().import_field(field, instance, row, is_m2m, **kwargs)

    def skip_row(self, instance: Any, original: Any, row: Row, import_validation_errors: Any = None) -> bool:
        if import_validation_errors:
            return False
        row["identity"], row["texts"] = self.identity(instance, row), self.texts(instance)
        if row["identity"] in self.listed:
            place, earlier = self.listed[row["identity"]]
            given = (name for name in earlier if row[name] and name not in self.key_columns)
            if any(row["texts"][name] != earlier[name] for name in given):
                raise ValidationError(
                    _("%(place)s lists this with other values. Keep one.") % {"place": place}
                )
            return True
        row["stored"] = self.texts(original) if instance.pk else {}
        return bool(instance.pk) and super().skip_row(instance, original, row)

    def save(self, instance: Any, row: Row) -> None:
        raise NotImplementedError

    def save_instance(self, instance: Any, is_create: bool, row: Row, **kwargs: Any) -> None:
        if is_create:
            self.save(instance, row)
            return
        with transaction.atomic():
            self.save(instance, row)
            # Afterwards, so that a row that the preview refused is refused for the same cause.
            self._require_previewed(row["place"], row["stored"])

    def after_import_row(self, row: Row, row_result: RowResult, **kwargs: Any) -> None:
        self.listed.setdefault(row["identity"], (row["place"], row["texts"]))

    def _require_previewed(self, place: str, stored: Mapping[str, str]) -> None:
        if self.task.previewed is None:
            return
        shown = {cell["column"]: cell["old"] for cell in self.task.previewed.get(place, [])}
        written = (name for name, column in self.fields.items() if not column.readonly)
        if any(shown.get(name, "") != stored[name] for name in written):
            raise ValidationError(_("This has changed since the preview. Upload the file again to see how."))

    def _count(self, row: Row, result: RowResult) -> None:
        if result.is_invalid():
            self._refuse(row["place"], result.validation_error)
        elif result.is_skip():
            self.outcome.unchanged += 1
        else:
            self.outcome.added += result.is_new()
            self.outcome.updated += result.is_update()
            old = row["stored"]
            cells = [
                # A new passage is only there to be recognised.
                Cell(column=name, old=old.get(name), new=text if old else excerpt(text, 300))
                for name, text in self.texts(result.instance).items()
                if text or old.get(name)
            ]
            self.outcome.changes.append(Change(place=row["place"], action=result.import_type, cells=cells))

    def _refuse(self, place: str, error: ValidationError | Refusal) -> None:
        if isinstance(error, Refusal):
            self.outcome.problems.append(f"{place}: {error}")
            return
        by_field = error.message_dict if hasattr(error, "error_dict") else {NON_FIELD_ERRORS: error.messages}
        causes = (
            f"{name}: {' '.join(texts)}".removeprefix(f"{NON_FIELD_ERRORS}: ")
            for name, texts in by_field.items()
        )
        self.outcome.problems.append(f"{place}: {' '.join(causes)}")
