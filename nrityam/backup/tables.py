"""Tables as JSON lines that mean the same on either database."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time
from itertools import islice
from types import NoneType
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction

from annotation.models.bulk_insert import insert_tuples
from annotation.models.chunks import in_chunks

Model = type[models.Model]
# Django refills these by itself, and sessions are not worth the risk of a copy.
LEFT_OUT = ("auth", "contenttypes", "sessions")
# Ten times as many rows at once take half as long again to convert.
CHUNK = 200
# Fields whose values need no converting, if they have this type.
AS_THEY_ARE = {
    **dict.fromkeys(("CharField", "SlugField", "TextField"), str),
    **dict.fromkeys(
        ("BigAutoField", "BigIntegerField", "PositiveIntegerField", "PositiveSmallIntegerField"), int
    ),
    "BooleanField": bool,
}
# For each of some tables' indexes and foreign keys, the statements that drop it and make it again.
REBUILT = {
    "sqlite": """
        SELECT printf('DROP INDEX "%%w"', name), sql FROM sqlite_master
        WHERE type = 'index' AND sql IS NOT NULL AND tbl_name = %(table)s""",
    "postgresql": """
        SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
            format('ALTER TABLE %%s ADD CONSTRAINT %%I ', conrelid::regclass, conname)
                || pg_get_constraintdef(oid)
        FROM pg_constraint WHERE contype = 'f' AND conrelid = %(table)s::regclass
        UNION ALL SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
        FROM pg_index
        WHERE indrelid = %(table)s::regclass AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)""",
}


def kept_models(registry: Apps) -> list[Model]:
    """Every table of every installed app, so that a new one cannot be forgotten."""
    found = registry.get_models(include_auto_created=True)
    with_tables = (model for model in found if model._meta.managed and not model._meta.proxy)
    return sorted((model for model in with_tables if model._meta.app_label not in LEFT_OUT), key=label)


def label(model: Model) -> str:
    return model._meta.label_lower


def column_names(model: Model) -> list[str]:
    return [field.attname for field in model._meta.local_concrete_fields if not field.generated]


def dump_rows(model: Model) -> Iterator[bytes]:
    rows = model._base_manager.order_by("pk").values_list(*column_names(model))
    for row in in_chunks(rows):
        yield json.dumps(row, default=_as_text).encode() + b"\n"


@contextmanager
def loading(registry: Apps, before_commit: Callable[[], None]) -> Iterator[None]:
    """Foreign keys are checked at the end, so tables can come in any order.

    Indexes are made at the end too, which is several times as quick as keeping them up row by row.
    """
    kept = kept_models(registry)
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        rebuilt = []
        for model in kept:
            cursor.execute(REBUILT[connection.vendor], {"table": model._meta.db_table})
            rebuilt += cursor.fetchall()
        for drop, _make in rebuilt:
            cursor.execute(drop)
        # A database that has no accounts may still hold a first-admin link, or a worker's heartbeat.
        for model in kept:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        yield
        for _drop, make in rebuilt:
            cursor.execute(make)
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), kept):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            # Or the first people to come would meet plans made for empty tables.
            cursor.execute("ANALYZE")
        before_commit()


def load_rows(model: Model, names: list[str], lines: Iterable[bytes]) -> None:
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields, remaining = [by_name[name] for name in names], iter(lines)
    while chunk := list(islice(remaining, CHUNK)):
        columns = zip(*json.loads(b"[%b]" % b",".join(chunk)), strict=True)
        converted = [_for_database(field, column) for field, column in zip(fields, columns, strict=True)]
        insert_tuples(model, fields, list(zip(*converted, strict=True)))


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _for_database(field: models.Field[Any, Any], column: Sequence[Any]) -> Sequence[Any]:
    if isinstance(field, models.JSONField):
        return [None if value is None and field.null else json.dumps(value) for value in column]
    stored_as = field.target_field if isinstance(field, models.ForeignKey) else field
    plain = AS_THEY_ARE.get(stored_as.get_internal_type())
    if {*map(type, column)} <= {plain, NoneType}:
        return column
    database = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(field.to_python(value), database) for value in column]
