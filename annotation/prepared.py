"""Queries that are compiled once and run many times.

Building and compiling a QuerySet costs ten times what the database needs to answer it, and reviewing runs
the same few dozen over and over. Everywhere else, a plain QuerySet is the right thing.
"""

import copy
import functools
from collections.abc import Callable
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, CharField, DateTimeField, Expression, QuerySet
from django.db.transaction import TransactionManagementError

Row = TypeVar("Row")
Argument = int | str | datetime
FIELDS = {int: BigIntegerField, str: CharField, datetime: DateTimeField}
LARGEST = BigIntegerField.MAX_BIGINT


class Gap(NamedTuple):
    position: int


class Placeholder(Expression):
    """One value or, for `__in`, several."""

    def __init__(self, positions: range, kind: type) -> None:
        super().__init__(output_field=FIELDS[kind]())
        self.positions = positions

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return f"({', '.join(['%s'] * len(self.positions))})", tuple(map(Gap, self.positions))


class Compiled(NamedTuple):
    rows: QuerySet[Any, Any]
    compiler: Any
    sql: str
    params: tuple[Any, ...]


class Prepared(Generic[Row]):
    """Decorates a function that returns a QuerySet. Calling it gives the rows as a list.

    The function sees placeholders for its positional arguments, which are integers, strings, times, or
    lists of integers. It sees keyword arguments as they are, and is compiled again for each value of those.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self.build = build
        self.compiled = functools.lru_cache(64)(self._compile)

    def __call__(self, *arguments: Argument | list[int], **fixed: Any) -> list[Row]:
        shape = tuple(len(each) if isinstance(each, list) else _kind(each) for each in arguments)
        if not (compiled := self.compiled(shape, **fixed)):
            return []
        if compiled.rows.query.select_for_update and not connections[DEFAULT_DB_ALIAS].in_atomic_block:
            raise TransactionManagementError(f"{self.build.__name__} locks rows, and needs a transaction.")
        values = [value for each in arguments for value in (each if isinstance(each, list) else [each])]
        params = [_adapt(values[p.position]) if isinstance(p, Gap) else p for p in compiled.params]
        # Copies, because threads share what was compiled and each has a connection of its own.
        compiler = copy.copy(compiled.compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (compiled.sql, params)
        query: Any = copy.copy(compiled.rows.query)
        query.get_compiler = lambda *_, **__: compiler
        rows: Any = type(compiled.rows)(compiled.rows.model, query)
        for name in ("_iterable_class", "_fields", "_prefetch_related_lookups"):
            setattr(rows, name, getattr(compiled.rows, name))
        return list(rows)

    def first(self, *arguments: Argument | list[int], **fixed: Any) -> Row | None:
        return next(iter(self(*arguments, **fixed)), None)

    def _compile(self, shape: tuple[int | type, ...], **fixed: Any) -> Compiled | None:
        try:
            compiled, again = (_compile(self.build(*_placeholders(shape), **fixed)) for _ in range(2))
        except EmptyResultSet:
            return None
        if compiled.params != again.params:
            raise TypeError(f"{self.build.__name__} holds a value that changes. Make it an argument.")
        return compiled


def _compile(rows: QuerySet[Any, Any]) -> Compiled:
    compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
    sql, params = compiler.as_sql()
    converters = compiler.get_converters([column[0] for column in compiler.select[: compiler.col_count]])
    compiler.get_converters = lambda _columns: converters
    return Compiled(rows, compiler, sql, tuple(params))


def _kind(value: Argument) -> type:
    for kind in FIELDS:
        if isinstance(value, kind):
            return kind
    raise TypeError(f"A prepared query cannot take {value!r}.")


def _placeholders(shape: tuple[int | type, ...]) -> list[Any]:
    made: list[Any] = []
    position = 0
    for each in shape:
        count, kind = (each, int) if isinstance(each, int) else (1, each)
        made.append(Placeholder(range(position, position + count), kind) if count else [])
        position += count
    return made


def _adapt(value: Argument) -> Any:
    if isinstance(value, datetime):
        return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(value)
    # An id from a URL can be of any size, and SQLite refuses what does not fit in 64 bits.
    return max(-LARGEST, min(value, LARGEST)) if isinstance(value, int) else str(value)
