"""Parquet, as rows of objects."""

from collections.abc import Iterator
from typing import Any

from annotation.checks.translation import gettext as _
from annotation.files import limits
from annotation.files.errors import Refusal, excerpt
from annotation.files.formats.documents import fill_with_objects
from annotation.files.tables import Table

# Small, because one long value in a dictionary page can be repeated on every row of a batch.
BATCH_ROWS = 64


def read_parquet(data: bytes, table: Table) -> Table:
    return fill_with_objects(table, enumerate(_objects(data, table.file), 1))


def _objects(data: bytes, file: str) -> Iterator[dict[str, Any]]:
    import pyarrow
    from pyarrow import parquet

    try:
        source = parquet.ParquetFile(pyarrow.BufferReader(data))
        metadata = source.metadata
        limits.require_at_most(metadata.num_rows, limits.MAX_ROWS, "rows", file)
        limits.require_at_most(metadata.num_columns, limits.MAX_COLUMNS, "columns", file)
        stated = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
        limits.require_size(stated, limits.MAX_UNPACKED_TABLE_BYTES, file)
        unpacked = 0
        for batch in source.iter_batches(BATCH_ROWS, use_threads=False):
            unpacked += batch.nbytes
            limits.require_size(unpacked, limits.MAX_UNPACKED_TABLE_BYTES, file)
            yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError, KeyError) as error:
        cause = _("This Parquet file is damaged (%(error)s). Write it again.")
        raise Refusal(file, cause % {"error": excerpt(str(error))}) from error
