"""Reading more rows than fit in memory, while other people write.

`QuerySet.iterator()` keeps a statement open between rows. On SQLite, a write from that connection then fails
at once with "database is locked" if anyone else has written since the statement began.
"""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import connection
from django.db.models import QuerySet

Row = TypeVar("Row")
CHUNK = 500
# Each chunk runs the subqueries again, and SQLite may walk a whole index for it. So long reads take larger
# chunks, not more of them.
MOST_CHUNKS = 4
LARGEST_CHUNK = 5000


def in_chunks(rows: QuerySet[Any, Row], size: int = CHUNK) -> Iterator[Row]:
    """The rows in their order, or else by primary key. No statement is open while the caller has a row.

    One statement lists the keys first, so no row comes twice or is missed, whatever is written meanwhile.
    Each row is as its chunk finds it, and is left out if it no longer matches: see `one_moment`.
    """
    rows = rows if rows.ordered else rows.order_by("pk")
    # Of a composite key, only the first column: SQLite refuses a long list of pairs.
    key = rows.model._meta.pk_fields[0].attname
    # A join may repeat a key. All of that key's rows come in one chunk.
    keys = list(dict.fromkeys(rows.values_list(key, flat=True)))
    if len(keys) > size * MOST_CHUNKS:
        size = max(size, min(math.ceil(len(keys) / MOST_CHUNKS), _largest_chunk()))
    for start in range(0, len(keys), size):
        yield from rows.filter(**{f"{key}__in": keys[start : start + size]})


def _largest_chunk() -> int:
    if connection.vendor != "sqlite":
        return LARGEST_CHUNK
    # Each key is a parameter, and the query has some of its own. Before 3.32, SQLite takes 999.
    return min(LARGEST_CHUNK, connection.connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER) // 2)


@contextmanager
def one_moment() -> Iterator[None]:
    """Every query inside sees the same state, and no writer waits for it. Nothing inside may write.

    Inside `atomic`, that transaction decides what is seen.
    """
    if connection.in_atomic_block:
        yield
        return
    # Not `atomic`, which on SQLite would take the write lock.
    start = "BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(start)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
