import gc

from django.apps import AppConfig
from django.conf import settings


class NrityamConfig(AppConfig):
    name = "nrityam"

    def ready(self) -> None:
        # By default, reading thousands of rows makes Python search all its objects for cycles several times.
        gc.set_threshold(50_000)
        # Only with a broker does the web process send messages. Otherwise it is spared Celery's memory.
        if settings.REDIS_URL:
            import nrityam.celery  # noqa: F401
