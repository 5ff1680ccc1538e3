"""The columns that are a team's own: its tags, those that it names itself, and all the rest."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from annotation.checks.translation import gettext as _
from annotation.core.cells import EXTRA_PREFIX, TAG_PREFIX
from annotation.core.kinds import Kind
from annotation.core.records import ENGLISH, FINGERPRINT, TRANSLATION_LOCALE, nfc
from annotation.files.errors import Refusal, excerpt
from annotation.files.layout.header_row import SEARCHED_ROWS, header_texts, is_export
from annotation.files.layout.headings import parse_heading
from annotation.files.layout.roles import (
    EXTRA,
    IGNORE,
    KEY_ROLES,
    LABELS,
    REPEATABLE,
    TAG,
    TYPED_ROLES,
    UNLIMITED,
    Layout,
    is_role,
    split_role,
    tag_role,
)
from annotation.files.layout.words import name_key, words
from annotation.files.tables import Line, Table, column_letter

# A tag of such a name does not take the column.
_BEFORE_TAGS = (*KEY_ROLES, "option", "options", "label", "id", "image", "country", "language")
_OPTION = re.compile(r"option_[a-z](_en)?")
_LONGEST_CODE = 40
_OWN_FIELDS = {"externalid": "external_id", name_key(FINGERPRINT): "fingerprint"}


def keep_columns(table: Table, layout: Layout, tags: Mapping[str, str]) -> None:
    """Gives a role to each column that detection left. `tags` has the project's labels, by code."""
    headers = header_texts(table, layout.header_row)
    exact = is_export(headers)
    codes = {name_key(label): code for code, label in tags.items()} | {name_key(code): code for code in tags}
    for column, header in enumerate(headers):
        role, key = layout.roles[column], name_key(header)
        is_needed = (
            column in layout.asking()
            or role in (*TYPED_ROLES, "format")
            or split_role(role)[1]
            or parse_heading(header).field in _BEFORE_TAGS
        )
        is_free = role == IGNORE or not (exact or is_needed)
        if header.startswith(EXTRA_PREFIX):
            layout.roles[column] = EXTRA
        elif header.startswith(TAG_PREFIX) and is_role(own := TAG + header[len(TAG_PREFIX) :], layout.kind):
            layout.roles[column] = own
        elif exact and header in ("original_id", TRANSLATION_LOCALE):
            # Elsewhere, “original_id” is as likely to be the id in the source that the item was taken from.
            layout.roles[column] = header
        elif role == IGNORE and key in _OWN_FIELDS:
            _give(layout, column, _OWN_FIELDS[key])
        elif is_free and key and key in codes:
            _give(layout, column, tag_role(codes[key], layout.kind))
        elif role == IGNORE and not (exact and header in ("kind", "modality")):
            layout.roles[column] = EXTRA


def partial_layout(table: Table, kind: Kind) -> Layout | None:
    """For an update, ids and a few columns are enough. Only their headers count."""
    for line in table.lines[: 1 if table.keyed else SEARCHED_ROWS]:
        roles = [_role_by_header(cell.strip(), kind) for cell in line.cells]
        if "id" in roles or "externalid" in map(name_key, line.cells):
            return Layout(line.number, roles, kind=kind, partial=True)
    return None


def _role_by_header(header: str, kind: Kind) -> str:
    heading = parse_heading(header)
    role = heading.field + "_en" * (heading.language == ENGLISH)
    return header if is_role(header, kind) else role if is_role(role, kind) and not heading.loose else IGNORE


def _give(layout: Layout, column: int, role: str) -> None:
    """A column that held the role until now is kept as extra."""
    for other in layout.columns(role) if role not in REPEATABLE else ():
        layout.roles[other] = EXTRA
    layout.roles[column] = role


def extra_names(headers: Sequence[str], columns: Sequence[int]) -> dict[int, str]:
    """A column without a header of its own is told apart by its letter."""
    names: dict[str, int] = {}
    for column in columns:
        name, letter = nfc(headers[column]).removeprefix(EXTRA_PREFIX), column_letter(column)
        while not name or name in names:
            name = f"{name} ({letter})" if name else letter
        names[name] = column
    return {column: name for name, column in names.items()}


def tag_code(label: str) -> str:
    """The same label always gives the same code, in any script."""
    code = "_".join(words(label))
    if code.isascii() and code[:1].isalpha() and len(code) <= _LONGEST_CODE:
        return code
    return f"tag_{hashlib.sha256(code.encode()).hexdigest()[:6]}"


class NamedColumns:
    """The columns of a table that `--map` names. `headers` is empty if it has none of them."""

    def __init__(self, table: Table, fields: Mapping[str, str]) -> None:
        wanted = {_plain(header): header for header in fields}
        lines = table.lines[: 1 if table.keyed else SEARCHED_ROWS]
        self.table, self.fields = table, fields
        self.line = max(lines, key=lambda line: len(wanted.keys() & map(_plain, line.cells)), default=None)
        cells = enumerate(map(_plain, self.line.cells if self.line else ()))
        self.headers = {column: wanted[cell] for column, cell in cells if cell in wanted}

    def for_detection(self, kind: Kind, tags: Mapping[str, str]) -> Table:
        """A field's column takes that field's name. The others are blank here, so none is guessed at."""
        # A column that is headed with a field's name gives way to the one that is said to hold it.
        taken = {_plain(self.fields[header]) for header in self.headers.values()}
        cells = enumerate(self.line.cells if self.line else ())
        hidden = {column for column, cell in cells if _plain(cell) in taken} - self.headers.keys()
        for column, header in self.headers.items():
            role = self.role(header, kind, tags)
            if role in LABELS and role not in UNLIMITED and self.line:
                self.line.cells[column] = self.fields[header]
            else:
                hidden.add(column)
        lines = [
            Line(number, ["" if column in hidden else cell for column, cell in enumerate(cells)])
            for number, cells in self.table.lines
        ]
        return replace(self.table, lines=lines)

    def apply(self, layout: Layout, tags: Mapping[str, str]) -> None:
        roles = {column: self.role(header, layout.kind, tags) for column, header in self.headers.items()}
        for column in layout.columns(*KEY_ROLES) if set(roles.values()) & set(KEY_ROLES) else ():
            layout.roles[column] = EXTRA
        for column, role in roles.items():
            # Which language a column is in was worked out from its cells.
            if layout.roles[column] != f"{role}_en" and split_role(layout.roles[column])[0] != role:
                _give(layout, column, role)

    def role(self, header: str, kind: Kind, tags: Mapping[str, str]) -> str:
        field = self.fields[header]
        code = field.removeprefix(TAG).removeprefix(TAG_PREFIX)
        if option := _OPTION.fullmatch(field):
            role = "option" + (option[1] or "")
        elif code != field or (field in tags and not is_role(field, kind)):
            role = tag_role(code, kind)
        else:
            role = field if field in LABELS else parse_heading(field).field
        if not is_role(role, kind):
            cause = _(
                "“%(header)s” cannot hold “%(field)s”. Give a field such as question, option_a, answer "
                "or id, or extra, or ignore, or a tag as in tag:subject."
            )
            raise Refusal(self.table.place(), cause % {"header": excerpt(header), "field": excerpt(field)})
        return role


def _plain(header: str) -> str:
    return " ".join(nfc(header).casefold().split())
