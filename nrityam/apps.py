from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db.backends.signals import connection_created


def without_jit(connection: Any, **_details: Any) -> None:
    """PostgreSQL would spend seconds compiling the queues' queries, which run in milliseconds."""
    if connection.vendor == "postgresql":
        # Not an option of the connection, which PgBouncer would refuse.
        connection.connection.execute("SET jit = off")


class NrityamConfig(AppConfig):
    name = "nrityam"

    def ready(self) -> None:
        connection_created.connect(without_jit)
        # Only with a broker does the web process send messages. Otherwise it is spared Celery's memory.
        if settings.REDIS_URL:
            import nrityam.celery  # noqa: F401
