"""JSON and JSON Lines. Nested objects become columns with dotted names; a list stays in one cell."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from annotation.checks.translation import gettext as _
from annotation.files import limits
from annotation.files.errors import Refusal, excerpt
from annotation.files.layout.headings import Heading, parse_heading
from annotation.files.layout.list_cells import as_entries
from annotation.files.pictures import embedded
from annotation.files.tables import KEYS_ROW, Table

# JSON under a comment or a code fence is still JSON, and is refused as such.
_START = re.compile(r'\s*(?:(?:```|//|#)[^\n]*\n\s*){0,5}(\{\s*["}]|\[\s*([{\[]|\]\s*$))')
_SPACE = re.compile(r"\s*")
_dumps = json.JSONEncoder(ensure_ascii=False, default=str, skipkeys=True).encode


def is_json(text: str) -> bool:
    return _START.match(text) is not None


def read_json(text: str, table: Table) -> list[Table]:
    documents = read_documents(text, table)
    first = next(documents)
    if (second := next(documents, None)) is not None:
        return [fill_with_objects(table, chain([first, second], documents))]
    return list(_tables_in(first[1], table, depth=0))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        seen: set[str] = set()
        for key, _value in pairs:
            if key in seen:
                raise KeyError(key)
            seen.add(key)
    return result


def read_documents(text: str, table: Table) -> Iterator[tuple[int, Any]]:
    # Numbers keep their spelling: 1.50 is not 1.5.
    decoder = json.JSONDecoder(
        parse_int=str, parse_float=str, parse_constant=lambda name: None, object_pairs_hook=_object
    )
    line, start, end = 1, 0, 0
    while (following := _skip_space(text, end)) < len(text):
        line += text.count("\n", start, following) or text.count("\r", start, following)
        start = following
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = _("The JSON that starts on line %(line)d is broken: %(error)s. Mend it there.")
            raise Refusal(table.file, cause % {"line": line, "error": error}) from error
        except KeyError as error:
            cause = _("The JSON that starts on line %(line)d gives “%(key)s” twice in one object. Keep one.")
            raise Refusal(table.file, cause % {"line": line, "key": excerpt(error.args[0])}) from error
        except RecursionError as error:
            raise _too_deep(table.place(line)) from error
        yield line, value


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _too_deep(place: str) -> Refusal:
    cause = _("Values are nested more than %(limit)d deep. Flatten them.")
    return Refusal(place, cause % {"limit": limits.MAX_NESTING})


def _is_item(value: Any, depth: int = 0) -> bool:
    """Whether an object has a question of its own, perhaps under a language or "translations"."""
    if not isinstance(value := _by_language(value), dict) or depth > 2:
        return False
    for key, inner in value.items():
        heading = parse_heading(key)
        if heading.field == "question" and not isinstance(inner, list):
            return not _holds_items(inner)
        if (heading.language or key.startswith("translation")) and _is_item(inner, depth + 1):
            return True
    return False


def _holds_items(value: Any) -> bool:
    """Whether this is items by their identifiers, as in {"q1": {...}, "q2": {...}}."""
    if not isinstance(value, dict) or any(parse_heading(key).language for key in value):
        return False
    return bool(value) and all(isinstance(item, dict) and _has_question(item) for item in value.values())


def _has_question(item: dict[str, Any]) -> bool:
    return any(parse_heading(key).field == "question" or parse_heading(key).language for key in item)


def _columns_of(value: dict[str, Any]) -> list[list[Any]] | None:
    """The columns of a data frame that was written column by column."""
    inner = list(value.values())
    if len(inner) < 2 or not any(parse_heading(key).field == "question" for key in value):
        return None
    if all(isinstance(column, dict) and column.keys() == inner[0].keys() for column in inner):
        return [[column[key] for key in inner[0]] for column in inner] if "0" in inner[0] else None
    return (
        inner if all(isinstance(column, list) and len(column) == len(inner[0]) for column in inner) else None
    )


def _tables_in(value: Any, table: Table, depth: int) -> Iterator[Table]:
    if depth > limits.MAX_NESTING:
        raise _too_deep(table.place())
    if isinstance(value, list) and all(isinstance(row, list) for row in value):
        yield table.fill(
            (number, [_cell(cell, table, 1) for cell in row]) for number, row in enumerate(value, 1)
        )
    elif isinstance(value, list):
        yield fill_with_objects(table, enumerate(value, 1))
    elif columns := _columns_of(value):
        rows = (dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True))
        yield fill_with_objects(table, enumerate(rows, 1))
    elif _holds_items(value) and not _is_item(value):
        yield fill_with_objects(table, enumerate(({"id": key} | item for key, item in value.items()), 1))
    elif _is_item(value) or not any(map(_holds_rows, value.values())):
        yield fill_with_objects(table, [(1, value)])
    else:
        yield from _wrapped_tables(value, table, depth)


def _holds_rows(value: Any) -> bool:
    return isinstance(value, dict) or (
        isinstance(value, list) and any(isinstance(row, dict) for row in value)
    )


def _wrapped_tables(wrapper: dict[str, Any], table: Table, depth: int) -> Iterator[Table]:
    notes = table.notes
    # A passage, or BIG-bench's instruction, is part of every item beside it.
    shared = {
        key: value
        for key, value in wrapper.items()
        if isinstance(value, str) and parse_heading(key) == Heading("source_passage") and key != "@context"
    }
    if others := [key for key, value in wrapper.items() if not _holds_rows(value) and key not in shared]:
        note = _("%(place)s: These keys lie outside the items and were not read: %(keys)s")
        notes = [*notes, note % {"place": table.place(), "keys": excerpt(", ".join(others), 200)}]
    limits.require_at_most(len(wrapper), limits.MAX_SHEETS, "sheets", table.place())
    for key, value in wrapper.items():
        if _holds_rows(value):
            sheet = f"{table.sheet}.{excerpt(key)}" if table.sheet else excerpt(key)
            yield from _tables_in(
                _sharing(value, shared),
                replace(table, sheet=sheet, lines=[], pictures={}, notes=notes),
                depth + 1,
            )
            notes = []


def _sharing(rows: Any, shared: dict[str, str]) -> Any:
    if not shared:
        return rows
    if isinstance(rows, list):
        return [shared | row if isinstance(row, dict) else row for row in rows]
    return {key: shared | row for key, row in rows.items()} if _holds_items(rows) else shared | rows


def fill_with_objects(table: Table, objects: Iterable[tuple[int, Any]]) -> Table:
    columns: dict[str, str] = {}
    rows: list[tuple[int, list[str]]] = []
    previous = KEYS_ROW
    for line, value in objects:
        number = previous = max(line, previous + 1)
        if not isinstance(value, dict):
            cause = _("This is not an object with an item's text in it. Write each item as {...}.")
            raise Refusal(table.place(number), cause)
        flat: dict[str, str] = {}
        _flatten(value, "", flat, table, number)
        columns |= flat
        if len(columns) > limits.MAX_COLUMNS or len(rows) >= limits.MAX_ROWS:
            limits.require_at_most(len(columns), limits.MAX_COLUMNS, "columns", table.place())
            limits.require_at_most(len(rows) + 1, limits.MAX_ROWS, "rows", table.place())
        rows.append((number, [flat.get(key, "") for key in columns]))
        if not any(flat.values()):
            table.notes.append(_("%(place)s: This object is empty.") % {"place": table.place(number)})
    return table.fill([(KEYS_ROW, list(columns)), *rows])


def _flatten(value: dict[str, Any], prefix: str, flat: dict[str, str], table: Table, number: int) -> None:
    if prefix.count("\0") > limits.MAX_NESTING:
        raise _too_deep(table.place(number))
    dotted = prefix.replace("\0", ".")
    for key, inner in value.items():
        if isinstance(inner, str):
            flat[dotted + key] = inner
        elif inner is None:
            flat[dotted + key] = ""
        elif isinstance(inner, bytes) or (isinstance(inner, dict) and isinstance(inner.get("bytes"), bytes)):
            flat[dotted + key] = _keep_picture(inner, table, number)
        elif isinstance(inner, dict) and (entries := _options_in(key, inner)):
            flat[dotted + key] = _cell(entries, table, number)
        elif key != "tags" and isinstance(nested := _by_language(inner), dict):
            _flatten(nested, f"{prefix}{key}\0", flat, table, number)
        else:
            flat[dotted + key] = _cell(inner, table, number)


def _options_in(key: str, value: dict[str, Any]) -> list[dict[str, Any]] | None:
    """Options that come with their labels or scores stay together, in one cell."""
    if all(isinstance(part, list) for part in value.values()):
        return as_entries(value) if len(value) > 1 else None
    heading, parts = parse_heading(key), list(value.values())
    is_key = heading == Heading("answer") and all(isinstance(part, bool) for part in parts)
    if is_key or key.lower().endswith(("scores", "targets")):
        return as_entries(value, scored=True)
    is_one_hot = len(parts) > 1 and all(str(part) in ("0", "1") for part in parts)
    if (is_one_hot or heading.field in ("options", "answer")) and not any(
        parse_heading(name).field for name in value
    ):
        return as_entries(value)
    return None


def _by_language(value: Any) -> Any:
    """[{"language": "hi", ...}, {"language": "en", ...}] as {"hi": {...}, "en": {...}}."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        for key in ("language", "lang", "locale"):
            if all(isinstance(part, dict) and isinstance(part.get(key), str) for part in value):
                parts = {part[key]: {name: part[name] for name in part if name != key} for part in value}
                return parts if len(parts) == len(value) else value
    return value


def _keep_picture(value: Any, table: Table, number: int) -> str:
    data, name = (value, "") if isinstance(value, bytes) else (value["bytes"], str(value.get("path") or ""))
    limits.require_size(len(data), limits.MAX_PICTURE_BYTES, table.place(number))
    picture = embedded(partial(bytes, data), name)
    table.pictures.setdefault(number, []).append(picture)
    return name or picture.name


def _cell(value: Any, table: Table, number: int) -> str:
    if isinstance(value, list | tuple | dict):
        if _depth(value, limits.MAX_NESTING) > limits.MAX_NESTING:
            raise _too_deep(table.place(number))
        return _dumps(value) if value else ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    return "" if value is None else str(value)


def _depth(value: Any, most: int) -> int:
    inner = value.values() if isinstance(value, dict) else value
    nested = [part for part in inner if isinstance(part, list | tuple | dict)]
    return 1 + max(_depth(part, most - 1) for part in nested) if nested and most else 1
