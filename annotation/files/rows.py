"""What goes into a reading, and what comes out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from annotation.checks.findings import Finding
from annotation.core.kinds import Kind
from annotation.core.records import Record, Wording
from annotation.files.errors import place
from annotation.files.pictures import Picture


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """`mappings` is by sheet key. Turn `beside` off for an upload, whose folder is not the user's.

    With a `kind`, a sheet of the other kind is refused. Without one, each sheet's headers decide.
    `tags` has the labels of the project's tags, by code. `columns` says by header what a column holds.
    With `update`, the rows are to change stored items, and need not be whole.
    With `translations`, they translate stored items, and need no key.
    The last three are a project's: its formats, the start of its range of options, and its locales' words.
    """

    language: str = ""
    key_base: int | None = None
    encoding: str = ""
    mappings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    beside: bool = True
    picture_dirs: Sequence[Path] = ()
    kind: Kind | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    update: bool = False
    translations: bool = False
    formats: Collection[str] = ()
    fewest_options: int | None = None
    truth_words: tuple[tuple[str, ...], ...] = ()


@dataclass(slots=True)
class Row:
    """`findings` are those that only the reader can know. `defaults` are guesses, not applied."""

    record: Record
    file: str = ""
    sheet: str = ""
    number: int = 0
    findings: list[Finding] = field(default_factory=list)
    defaults: dict[str, str] = field(default_factory=dict)
    picture: Picture | None = field(default=None, repr=False, compare=False)
    # Only of an export that is read for an update: the names of its columns, and for each tag that it gives
    # in two ways, both terms.
    clearable: frozenset[str] = frozenset()
    rivals: dict[str, tuple[str, str]] = field(default_factory=dict)
    # The same item in further languages. Each has one wording, on its native side.
    translations: list["Row"] = field(default_factory=list)

    @property
    def place(self) -> str:
        return place(self.file, self.sheet, self.number)

    def in_language(self, language: str, wording: Wording, findings: list[Finding]) -> "Row":
        """A translation that stands in this same row."""
        own = self.record
        record = Record(
            language=language, native=wording, kind=own.kind, format=own.format, external_id=own.external_id
        )
        return Row(record, self.file, self.sheet, self.number, findings)


@dataclass(slots=True)
class Reading:
    """A ZIP stays open for its pictures until `close`, or the end of a `with` block."""

    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    close: Callable[[], None] = field(default=lambda: None, repr=False, compare=False)
    # The labels of the tags that are to be made from columns, by code.
    new_tags: dict[str, str] = field(default_factory=dict)
    # Those of the options' `columns` that the file has.
    named: set[str] = field(default_factory=set)

    def picture(self, row: Row) -> bytes | None:
        """Raises Refusal if the picture is too large, or its part of a ZIP is damaged."""
        return row.picture.read() if row.picture else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
