from django.apps import AppConfig
from django.conf import settings


class NrityamConfig(AppConfig):
    name = "nrityam"

    def ready(self) -> None:
        # Only with a broker does the web process send messages. Otherwise it is spared Celery's memory.
        if settings.REDIS_URL:
            import nrityam.celery  # noqa: F401
