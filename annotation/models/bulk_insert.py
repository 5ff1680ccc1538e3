"""Inserting many rows without making model instances, which would double the time of an import."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from operator import itemgetter
from typing import Any

from django.db import connection, models, transaction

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
    key, fields = model._meta.pk, model._meta.concrete_fields
    if unknown := {*rows[0], *shared} - {field.attname for field in fields}:
        raise TypeError(f"{model.__name__} has no fields {sorted(unknown)}")
    varying = [field for field in fields if field != key and field.attname in rows[0]]
    fixed = [field for field in fields if field != key and field not in varying]
    constants = [f.get_db_prep_save(shared.get(f.attname, f.get_default()), connection) for f in fixed]
    columns = [_column(field, rows) for field in varying]
    with transaction.atomic(savepoint=False):
        keys = list(_column(key, rows)) if rows[0].get(key.attname) else next_ids(model, len(rows))
        tuples = zip(keys, *columns, *map(repeat, constants), strict=False)
        insert_tuples(model, [key, *varying, *fixed], tuples)
    return keys


def next_ids(model: type[models.Model], count: int) -> list[int]:
    """Insert their rows in the same transaction, before any others: only its lock reserves them on SQLite."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [table])
            (first,) = cursor.fetchone()
            return list(range(first, first + count))
        cursor.execute(
            "SELECT nextval((SELECT pg_get_serial_sequence(%s, %s)::regclass)) FROM generate_series(1, %s)",
            [table, model._meta.pk.column, count],
        )
        return [key for (key,) in cursor.fetchall()]


def insert_tuples(
    model: type[models.Model], fields: Sequence[models.Field[Any, Any]], rows: Iterable[tuple[Any, ...]]
) -> None:
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(quote(field.column or '') for field in fields)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            # The driver's own cursor: Django's would search each long statement for placeholders.
            _insert(cursor.connection.cursor(), target, len(fields), chain.from_iterable(rows))
        else:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)


def _insert(cursor: Any, target: str, width: int, values: Iterator[Any]) -> None:
    one_row = f"({', '.join('?' * width)})"
    while some := list(islice(values, MAX_PARAMETERS // width * width)):
        cursor.execute(f"INSERT INTO {target} VALUES {', '.join([one_row] * (len(some) // width))}", some)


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
    return "[]" if value == [] else "{}" if value == {} else _dumps(value)


def _column(field: models.Field[Any, Any], rows: Sequence[Values]) -> Iterator[Any]:
    values = map(itemgetter(field.attname), rows)
    return map(_json, values) if isinstance(field, models.JSONField) else values
