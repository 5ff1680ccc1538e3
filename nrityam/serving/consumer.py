"""A Celery consumer that is back within a second of Redis. Celery's own pauses grow to half a minute."""

import logging
import time
from typing import Any

from celery.worker.consumer import Consumer

from nrityam.serving.background import broker_answers

logger = logging.getLogger(__name__)


class WatchfulConsumer(Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        if not broker_answers():
            logger.warning("Redis cannot be used. Until it can, jobs are taken from the database")
            while not broker_answers():
                time.sleep(1)
            logger.warning("Redis is back")
        return super().ensure_connected(conn)
