"""Tables as JSON lines that mean the same on either database."""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, time
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, models, transaction

from annotation.models.bulk_insert import insert_tuples
from annotation.models.chunks import in_chunks

Model = type[models.Model]
# Django refills these by itself, and sessions are not worth the risk of a copy.
LEFT_OUT = ("auth", "contenttypes", "sessions")
CHUNK = 2000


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
def loading(registry: Apps) -> Iterator[None]:
    """Foreign keys are checked at the end, so tables can come in any order."""
    kept = kept_models(registry)
    with transaction.atomic(), connection.cursor() as cursor:
        # A database that has no accounts may still hold a first-admin link, or a worker's heartbeat.
        for model in kept:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        yield
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), kept):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            # Or the first people to come would meet plans made for empty tables.
            cursor.execute("ANALYZE")


def load_rows(model: Model, names: list[str], lines: Iterable[bytes]) -> None:
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields, remaining = [by_name[name] for name in names], iter(lines)
    while chunk := list(islice(remaining, CHUNK)):
        rows = [tuple(map(_for_database, fields, json.loads(line))) for line in chunk]
        insert_tuples(model, fields, rows)


def _as_text(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _for_database(field: models.Field[Any, Any], value: Any) -> Any:
    if isinstance(field, models.JSONField):
        return None if value is None and field.null else json.dumps(value)
    return field.get_db_prep_save(field.to_python(value), connection)
