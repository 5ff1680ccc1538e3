"""Inserting many rows without making model instances, which would double the time of an import."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from operator import itemgetter
from typing import Any

from django.db import connection, models

Values = dict[str, Any]
# Under the limit of every SQLite that Django supports.
MAX_PARAMETERS = 999
_dumps = json.JSONEncoder(check_circular=False).encode


def insert_rows(model: type[models.Model], rows: Sequence[Values], **shared: Any) -> list[Any]:
    """Returns the primary keys, in order. Names are attribute names, such as `item_id`.

    Every row gives the same fields, as text, numbers or JSON data. Other fields take their value in `shared`,
    or else their default, which is worked out once.
    """
    if not rows:
        return []
    fields = [field for field in model._meta.concrete_fields if not isinstance(field, models.AutoField)]
    if unknown := {*rows[0], *shared} - {field.attname for field in fields}:
        raise TypeError(f"{model.__name__} has no fields {sorted(unknown)}")
    varying = [field for field in fields if field.attname in rows[0]]
    fixed = [field for field in fields if field not in varying]
    constants = [f.get_db_prep_save(shared.get(f.attname, f.get_default()), connection) for f in fixed]
    columns = [_column(field, rows) for field in varying]
    tuples = list(zip(*columns, *map(repeat, constants), strict=False))
    key = model._meta.pk
    made = insert_tuples(model, [*varying, *fixed], tuples, returning=None if key in fields else key.column)
    return [row[key.attname] for row in rows] if key in fields else made


def insert_tuples(
    model: type[models.Model],
    fields: Sequence[models.Field[Any, Any]],
    rows: Sequence[tuple[Any, ...]],
    returning: str | None = None,
) -> list[Any]:
    """`returning` names the column that the database numbers by itself."""
    insert = _insert if connection.vendor == "sqlite" else _copy
    with connection.cursor() as cursor, connection.wrap_database_errors:
        return insert(cursor, model._meta.db_table, [field.column or "" for field in fields], rows, returning)


def _insert(
    cursor: Any, table: str, columns: list[str], rows: Sequence[tuple[Any, ...]], returning: str | None
) -> list[int]:
    # The driver's own cursor: Django's would search each long statement for placeholders.
    cursor, keys = cursor.connection.cursor(), list[int]()
    size, one_row = MAX_PARAMETERS // len(columns), f"({', '.join('?' * len(columns))})"
    start = f"INSERT INTO {_target(table, columns)} VALUES "
    for at in range(0, len(rows), size):
        chunk = rows[at : at + size]
        cursor.execute(start + ", ".join([one_row] * len(chunk)), list(chain.from_iterable(chunk)))
        if returning:
            # SQLite lacks RETURNING before 3.35. With one writer, a statement's ids are consecutive.
            keys += range(cursor.lastrowid - len(chunk) + 1, cursor.lastrowid + 1)
    return keys


def _copy(
    cursor: Any, table: str, columns: list[str], rows: Sequence[tuple[Any, ...]], returning: str | None
) -> list[int]:
    keys: list[int] = []
    if returning:
        # COPY returns nothing, so the ids are drawn first.
        cursor.execute(
            "SELECT nextval((SELECT pg_get_serial_sequence(%s, %s)::regclass)) FROM generate_series(1, %s)",
            [table, returning, len(rows)],
        )
        keys = [key for (key,) in cursor.fetchall()]
        columns, rows = [returning, *columns], [(key, *row) for key, row in zip(keys, rows, strict=True)]
    with cursor.copy(f"COPY {_target(table, columns)} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)
    return keys


def _target(table: str, columns: list[str]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(table)} ({', '.join(map(quote, columns))})"


def update_rows(model: type[models.Model], rows: Sequence[Values]) -> None:
    """Each row holds its primary key and the same other fields. `bulk_update` takes fifty times as long."""
    if not rows:
        return
    quote, key = connection.ops.quote_name, model._meta.pk
    fields = [field for field in model._meta.concrete_fields if field.attname in rows[0] and field != key]
    changed = ", ".join(f"{quote(field.column or '')} = %s" for field in fields)
    statement = f"UPDATE {quote(model._meta.db_table)} SET {changed} WHERE {quote(key.column or '')} = %s"
    with connection.cursor() as cursor:
        cursor.executemany(
            statement, list(zip(*(_column(each, rows) for each in (*fields, key)), strict=True))
        )


def _json(value: Any) -> str:
    """The same text that Django writes, because SQLite compares and groups JSON as text."""
    return "[]" if value == [] else _dumps(value)


def _column(field: models.Field[Any, Any], rows: Sequence[Values]) -> Iterator[Any]:
    values = map(itemgetter(field.attname), rows)
    return map(_json, values) if isinstance(field, models.JSONField) else values
