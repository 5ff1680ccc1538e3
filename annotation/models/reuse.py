"""QuerySets that are built once, because building one can take longer than running it."""

import functools
import threading
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from django.db.models import DateTimeField, Expression, QuerySet, Value
from django.utils import timezone

Arguments = ParamSpec("Arguments")
Rows = TypeVar("Rows", bound=QuerySet[Any, Any])


def built_once(build: Callable[Arguments, Rows]) -> Callable[Arguments, Rows]:
    """Keeps the QuerySet for each set of arguments, and never its rows. For the time, use `Clock`."""
    # Each thread has its own, because copies of a QuerySet share their subqueries.
    cached: Callable[..., Rows] = functools.lru_cache(512)(
        lambda _thread, *args, **kwargs: build(*args, **kwargs)
    )

    @functools.wraps(build)
    def copy(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Rows:
        return cached(threading.get_ident(), *args, **kwargs).all()

    return copy


class Clock(Expression):
    """The time at which the query runs. Unlike Django's `Now`, it is by the clock that wrote the rows."""

    output_field = DateTimeField()

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return compiler.compile(Value(timezone.now(), self.output_field))
