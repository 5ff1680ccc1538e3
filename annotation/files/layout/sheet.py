"""A table and its layout, turned into rows and notes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from annotation.checks import Finding
from annotation.checks.translation import gettext as _
from annotation.core.records import ENGLISH, MACHINE_TRANSLATION, Record, Wording, is_english, nfc
from annotation.files.errors import Refusal, excerpt
from annotation.files.layout.damage import Damage
from annotation.files.layout.details import add_details, known_origin, require_storable
from annotation.files.layout.detection import headings_of
from annotation.files.layout.exported_columns import ExportedColumns
from annotation.files.layout.header_row import header_texts, is_export
from annotation.files.layout.headings import NATIVE
from annotation.files.layout.item_lines import ItemLines
from annotation.files.layout.key_columns import Keys
from annotation.files.layout.list_cells import is_list
from annotation.files.layout.option_columns import answer_and_wrong_options, read_options
from annotation.files.layout.options import RowOptions, repeated_label
from annotation.files.layout.own_columns import extra_names, tag_code
from annotation.files.layout.question_cells import take_options
from annotation.files.layout.roles import (
    EXTRA,
    FURTHER,
    IGNORE,
    KEY_ROLES,
    LABELS,
    NEW_TAG,
    OPTION_ROLES,
    TYPED_ROLES,
    Layout,
    split_role,
    tag_role,
)
from annotation.files.layout.row_formats import RowFormats
from annotation.files.rows import ReadOptions, Row
from annotation.files.tables import Line, Mark, Table, column_letter, filled

SUFFIXES = ("", "_en")


class Sheet:
    def __init__(self, table: Table, layout: Layout, options: ReadOptions) -> None:
        self.table, self.layout, self.options = table, layout, options
        self.headers = header_texts(table, layout.header_row)
        self.headings = headings_of(table, layout)
        self.exact = is_export(self.headers) or layout.partial
        lines = ItemLines(table, layout, self.exact)
        self.lines = lines.items
        self.notes = [f"{table.place(number)}: {note}" for number, note in lines.others]
        self._suffixes = [*SUFFIXES, *layout.further]
        self._sides = self._read_sides()
        self._formats = RowFormats(
            layout,
            self.headings,
            self.lines,
            self._sides,
            options,
            is_export=is_export(self.headers),
            is_keyed=table.keyed,
        )
        self.keys = Keys(table, layout, self._formats.lines_for_keys(), self._sides, options.key_base)
        self._language = next((self.headings[column].language for column in layout.asking("")), "")
        self._only_english = not self.exact and not layout.asking("")
        self._wordings = [*layout.asking(*self._suffixes), *layout.with_further(*OPTION_ROLES)]
        self._extra = extra_names(self.headers, layout.columns(EXTRA))
        new = extra_names(self.headers, layout.columns(NEW_TAG))
        self.new_tags = {tag_code(label): label for label in new.values()}
        # Backwards, so that the first of two picture columns wins.
        self._texts = [
            (column, tag_role(tag_code(new[column]), layout.kind) if column in new else role)
            for column, role in reversed(list(enumerate(layout.roles)))
            if split_role(role)[0] not in (IGNORE, EXTRA, *OPTION_ROLES, *KEY_ROLES, *TYPED_ROLES)
        ]

    def _read_sides(self) -> list[list[RowOptions]]:
        sides = [
            read_options(
                self.lines,
                self.layout,
                self.headers,
                self.headings,
                suffix,
                self.exact,
                self.options.fewest_options,
            )
            for suffix in self._suffixes
        ]
        for side, suffix in enumerate(self._suffixes if self.layout.options_inside else ()):
            for column in self.layout.columns("question" + suffix):
                sides[side] = take_options(self.lines, column)
        if self.layout.columns("wrong_option"):
            side = 0 if self.layout.columns("question") else 1
            sides[side] = answer_and_wrong_options(
                self.lines, self.layout, self.layout.columns(*KEY_ROLES)[0]
            )
            self._note(None, _("The right answer has a column of its own, so it is option A in every item."))
        return sides

    def rows(self, defaults: dict[str, str]) -> Iterator[Row]:
        damage = Damage(self.table, self.layout, self.headers, self.headings)
        is_ours = is_export(self.headers) or "fingerprint" in self.layout.roles
        exported = ExportedColumns(self.layout, self._extra) if self.options.update and is_ours else None
        for at, line in enumerate(self.lines):
            record, further = self._record(at, line)
            self._require_allowed(record, line)
            record.answer_index, findings = (
                self.keys.read(at, self.exact) if record.has_options else (None, [])
            )
            findings += self._formats.settle_truth(at, record, [*further.values()])
            findings += [*damage.findings(line), *self._doubtful_cuts(at, line)]
            row = Row(record, self.table.file, self.table.sheet, line.number, findings, dict(defaults))
            if exported:
                row.clearable, row.rivals = exported.names, exported.rivals(line)
            if further:
                _add_translations(row, further)
            yield row
        self._note_what_was_cut()
        self._note_what_was_left()

    def _require_allowed(self, record: Record, line: Line) -> None:
        """As drafts, they could be sent all the same."""
        options = self.options
        is_new = record.kind.has_key and not (options.update or options.translations or record.original_id)
        if is_new and options.formats and record.format.code not in options.formats:
            cause = _(
                "This question's format is “%(format)s”, which the project does not take. "
                "An admin can allow it under Settings → General, “Formats for new questions”."
            )
            raise Refusal(self.table.place(line.number), cause % {"format": _(record.format.label)})

    def _doubtful_cuts(self, at: int, line: Line) -> Iterator[Finding]:
        for suffix, side in zip(self._suffixes, self._sides, strict=True):
            if side[at].removed and (label := repeated_label(side[at])):
                cells = (line.cells[column] for column in self.layout.columns("options" + suffix))
                if self.layout.options_inside or any("\n" not in cell and cell[:1] != "[" for cell in cells):
                    yield Finding("spreadsheet-damage", "options" + suffix, "label-twice", {"label": label})

    def _record(self, at: int, line: Line) -> tuple[Record, dict[str, Wording]]:
        """With its wordings in the further languages, by suffix."""
        cells = {role: nfc(text) for column, role in self._texts if (text := line.cells[column])}
        record = Record(kind=self.layout.kind)
        further = {suffix: Wording() for suffix in self._suffixes[len(SUFFIXES) :]}
        wordings = {"": record.native, "_en": record.english, **further}
        for (suffix, wording), side in zip(wordings.items(), self._sides, strict=True):
            for field in record.kind.texts:
                setattr(wording, field.attribute, cells.get(field.name + suffix, ""))
            if wording.question or any(side[at].texts):
                wording.options = list(map(nfc, side[at].texts))
        spare = self._formats.fill(at, record, wordings)
        for column, mark in self.table.marks.get(line.number, {}).items():
            if mark is Mark.TRANSLATED and column in self._wordings:
                suffix = max(filter(self.layout.roles[column].endswith, wordings), key=len)
                wordings[suffix].origin = MACHINE_TRANSLATION
        try:
            add_details(record, cells, self.exact)
            require_storable(record, line.cells)
            for suffix, wording in further.items():
                wording.origin = known_origin(cells.get("origin" + suffix, wording.origin).strip())
                require_storable(Record(native=wording, kind=record.kind, format=record.format), line.cells)
        except ValueError as error:
            raise Refusal(self.table.place(line.number), str(error)) from error
        extra = extra_names(self.headers, [*self._extra, *spare]) if spare else self._extra
        record.extra = {name: nfc(text) for column, name in extra.items() if (text := line.cells[column])}
        if "external_id" not in self.layout.roles:
            record.external_id = record.id
        if further and self._language not in ("", NATIVE):
            # Among several languages, the header knows best which one these columns are in.
            record.language = self._language
        elif not (self.exact and record.language):
            self._settle_language(record)
        return record, further

    def _settle_language(self, record: Record) -> None:
        stated = (
            record.language or ("" if self._language == NATIVE else self._language) or self.options.language
        )
        if stated and is_english(stated) and record.native and not record.english:
            record.native, record.english = Wording(), record.native
        # "en" on a row in two languages says nothing about the other one.
        record.language = "" if record.native and is_english(stated) else stated
        if self._only_english and not record.language:
            record.language = ENGLISH

    def _note(self, number: int | None, text: str) -> None:
        self.notes.append(f"{self.table.place(number)}: {text}")

    def note_odd_keys(self, rows: list[Row]) -> None:
        """Each row has its finding. This names the likely cause of them all."""
        if not rows or self.exact or self.options.translations or not self.layout.kind.has_key:
            return
        differing = sum(
            any(found.code == "answer-mismatch" for found in row.findings) for row in rows if row.findings
        )
        if all(row.record.format.shuffles and row.record.answer_index is None for row in rows):
            note = _(
                "No row gives its answer. Colour, bold and underlining are not read: "
                "add a column “answer” with the right option's letter."
            )
            self._note(None, note)
        elif differing * 2 > len(rows) and len(self.layout.asking(*self._suffixes)) > 1:
            note = _(
                "Most answers differ between the languages. If these are two tables side by side, "
                "and not translations, move one to a sheet of its own."
            )
            self._note(None, note)

    def _note_inferred_columns(self) -> None:
        inferred = [
            f"{column_letter(column)} ({_(LABELS[self.layout.roles[column]])})"
            for column in sorted([*self.layout.asking(), *self.layout.columns(*OPTION_ROLES, *KEY_ROLES)])
            if not self.headings[column].field
        ]
        if inferred and self.table.key not in self.options.mappings:
            self._note(
                None,
                _("No known header, so judged by their cells: %(columns)s")
                % {"columns": ", ".join(inferred)},
            )

    def _note_what_was_cut(self) -> None:
        rows = [row for side in self._sides for row in side]
        if removed := dict.fromkeys(label for row in rows for label in row.removed if label):
            note = _("These labels were removed from the options: %(labels)s")
            self._note(None, note % {"labels": " ".join(removed)})
        if unread := dict.fromkeys(key for row in rows for key in row.unread):
            note = _("These keys of the options were not read: %(keys)s")
            self._note(None, note % {"keys": excerpt(", ".join(unread), 200)})
        pictures = self.layout.columns("image")
        named = (filled(line.cells[at] for at in pictures) for line in self.lines if pictures)
        if any(len(set(cells)) > 1 or any(map(is_list, cells)) for cells in named):
            self._note(None, _("Where a row names several pictures, only the first is used."))

    def _note_what_was_left(self) -> None:
        self._note_inferred_columns()
        counts = Counter(self._formats.formats)
        if not (self.exact or self.layout.columns("format") or all(each.shuffles for each in counts)):
            told = ", ".join(f"{_(format.label)} ({count})" for format, count in counts.items())
            self._note(None, _("Formats, judged by the answers: %(formats)s") % {"formats": told})
        notes = {EXTRA: _("Kept as extra columns: %(columns)s"), IGNORE: _("Columns not read: %(columns)s")}
        for role, note in notes.items():
            named = [
                f"{column_letter(column)} ({excerpt(self.headers[column], 30)})"
                if self.headers[column]
                else column_letter(column)
                for column in self.layout.columns(role)
                if self.headings[column].field not in ("number", "modality")
                and any(line.cells[column].strip() for line in self.lines)
            ]
            if named:
                self._note(None, note % {"columns": ", ".join(named)})


def _add_translations(row: Row, further: dict[str, Wording]) -> None:
    """Each takes the findings about its own cells."""
    for suffix, wording in further.items():
        own = [found for found in row.findings if found.field.partition(".")[0].endswith(suffix)]
        row.findings = [found for found in row.findings if found not in own]
        if wording or own:
            findings = [replace(found, field=found.field.replace(suffix, "")) for found in own]
            row.translations.append(row.in_language(suffix.removeprefix(FURTHER), wording, findings))
    if row.translations and not row.record.sides():
        first = row.translations.pop(0)
        row.record.language, row.record.native = first.record.language, first.record.native
        row.findings += first.findings
